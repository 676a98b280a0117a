"""What a texture's alpha holds, and the versions of a texture that differ only in it. Each is made once."""

from pyengine.assets.color import WHITE
from pyengine.assets.textures.formats import FORMATS
from pyengine.assets.textures.texture import Texture, derived, texels_of, with_pixels
from pyengine.core.base.arrays import Array, full
from pyengine.core.textures.texels import alphas_in, resized, with_alpha

_EVERY_ALPHA = bytes(range(256))


def alphas_of(texture: Texture) -> bytes:
    """Each that it has, lowest first."""
    return derived(texture, "alphas", lambda: alphas_in(texels_of(texture)))


def alpha_range(texture: Texture | None) -> tuple[int, int]:
    alphas = b"\xff" if texture is None else alphas_of(texture)
    return alphas[0], alphas[-1]


def is_translucent(texture: Texture) -> bool:
    """Whether any texel is neither clear nor solid."""
    return any(0 < alpha < 255 for alpha in alphas_of(texture))


def solid_texels(texture: Texture) -> Array:
    texels = texels_of(texture)
    return texels if alpha_range(texture)[0] == 255 else with_alpha(texels, texels, b"\xff" * 256)


def without_alpha(texture: Texture) -> Texture:
    """With the colours that its clear texels hide, which filtering and most formats would lose."""
    if alpha_range(texture)[0] == 255:
        return texture
    return derived(texture, "solid", lambda: with_pixels(texture, solid_texels(texture)))


def for_cutoff(texture: Texture, least: int, format: str) -> Texture:
    """So that rounding to a format's few alphas takes no texel across `least`, the least alpha that is kept."""
    if FORMATS[format].channel_bits[3] in (0, 8) or not 0 < least <= 255:
        return texture

    def make() -> Texture | None:
        ramp = full(WHITE, "uint8", 1, 256, 4)
        ramp[0, :, 3] = range(256)
        stored = FORMATS[format].stored(ramp)[0, :, 3].tobytes()
        dropped, kept = max(each for each in stored if each < least), min(each for each in stored if each >= least)
        moved = bytearray(_EVERY_ALPHA)
        for alpha in alphas_of(texture):
            if (alpha < least) != (stored[alpha] < least):
                moved[alpha] = dropped if alpha < least else kept
        texels = texels_of(texture)
        return None if moved == _EVERY_ALPHA else with_pixels(texture, with_alpha(texels, texels, bytes(moved)))

    return derived(texture, (least, format), make) or texture


def masked_by(texture: Texture | None, mask: Texture, least: int | None) -> Texture:
    """Its colours, or white, with the alpha of `mask`; which is all or nothing, from `least`, if that is given."""

    def make() -> Texture:
        colors = full(WHITE, "uint8", 1, 1, 4) if texture is None else texels_of(texture)
        size = max(colors.shape[1], mask.size[0]), max(colors.shape[0], mask.size[1])
        table = _EVERY_ALPHA if least is None else bytes(255 * (alpha >= least) for alpha in _EVERY_ALPHA)
        texels = with_alpha(resized(colors, *size, "nearest"), resized(texels_of(mask), *size, "nearest"), table)
        return with_pixels(texture or mask, texels)

    return derived(mask, (texture, least), make)
