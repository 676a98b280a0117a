"""What a texture's alpha holds, and the versions of a texture that differ only in it. Each is made once."""

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.textures.formats import FORMATS
from pyengine.assets.textures.resizing import resized
from pyengine.assets.textures.texture import Texture, derived, with_pixels


def alpha_range(texture: Texture | None) -> tuple[int, int]:
    if texture is None:
        return 255, 255
    return derived(texture, "range", lambda: (int(texture.pixels[..., 3].min()), int(texture.pixels[..., 3].max())))


def without_alpha(texture: Texture) -> Texture:
    """With the colours that its clear texels hide, which filtering and most formats would lose."""
    if alpha_range(texture)[0] == 255:
        return texture
    return derived(texture, "solid", lambda: with_pixels(texture, texture.pixels[..., :3]))


def for_cutoff(texture: Texture, least: int, format: str) -> Texture:
    """So that rounding to a format's few alphas takes no texel across `least`, the least alpha that is kept."""
    if FORMATS[format].channel_bits[3] in (0, 8) or not 0 < least <= 255:
        return texture

    def make() -> Texture | None:
        alphas = np.arange(256, dtype=np.uint8)
        stored = FORMATS[format].stored(alphas.repeat(4).reshape(1, 256, 4))[0, :, 3]
        alphas[:least][stored[:least] >= least] = stored[stored < least].max()
        alphas[least:][stored[least:] < least] = stored[stored >= least].min()
        moved = alphas[texture.pixels[..., 3]]
        return None if np.array_equal(moved, texture.pixels[..., 3]) else _with_alpha(texture, texture.pixels, moved)

    return derived(texture, (least, format), make) or texture


def masked_by(texture: Texture | None, mask: Texture, least: int | None) -> Texture:
    """Its colours, or white, with the alpha of `mask`; which is all or nothing, from `least`, if that is given."""

    def make() -> Texture:
        white = np.full((1, 1, 4), 255, np.uint8)
        colors = white if texture is None else without_alpha(texture).pixels
        size = max(colors.shape[1], mask.size[0]), max(colors.shape[0], mask.size[1])
        alpha = resized(mask.pixels, size, "nearest")[..., 3]
        if least is not None:
            alpha = np.where(alpha >= least, np.uint8(255), np.uint8(0))
        return _with_alpha(texture or mask, resized(colors, size, "nearest"), alpha)

    return derived(mask, (texture, least), make)


def _with_alpha(texture: Texture, colors: NDArray[np.uint8], alpha: NDArray[np.uint8]) -> Texture:
    return with_pixels(texture, np.dstack([colors[..., :3], alpha]))
