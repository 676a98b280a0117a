"""Flat pictures that turn to the camera."""

from collections.abc import Sequence

from pyengine.assets.color import Color, Rgba, rgba
from pyengine.assets.fonts.font import PEN, default_font
from pyengine.assets.fonts.spelling import Spelling
from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh
from pyengine.assets.model import Model
from pyengine.assets.textures.texture import Texture
from pyengine.base import checks
from pyengine.core.base.arrays import Array, array_of, zeros
from pyengine.core.meshing.triangles import grid_triangles
from pyengine.core.scene.glyph_images import stroked
from pyengine.core.textures.patterns import outlined
from pyengine.errors import BadValueError

_LONGEST_TAG = 64


def billboard(texture: Texture, size: tuple[float, float], *, color: Color = "white") -> Model:
    """An upright picture of (width, height) that stands on its origin. Clear texels are cut out."""
    checks.instance("texture", texture, Texture)
    width, height = (checks.positive("size", side) for side in checks.array("size", size, "float64", 2).tolist())
    material = Material(color=color, texture=texture, lit=False, cutout=True, billboard="upright")
    inset = 0.5 * (texture.filter == "bilinear")  # or a trunk's foot would show at its top
    u, v = (inset / side for side in texture.size)
    return Model([(card(width, 0, height, (u, v, 1 - u, 1 - v)), material)], name=texture.name or "billboard")


def name_tag(
    text: str, *, color: Color = "white", outline: Color = "black", height: float = 0.5, detail: int = 1
) -> Model:
    """A line of Latin-1 text, `height` metres tall, that always faces the screen. Spawn it with a parent.

    `detail` is the texels to a dot of its letters, up to 8. With more than one, they are smooth.
    """
    latin_1 = Spelling(lambda letter: letter <= "\xff" and letter.isprintable())
    letters = latin_1.of(checks.instance("text", text, str)).expandtabs(4)
    if not 0 < min(len(text), len(letters)) <= _LONGEST_TAG or "\n" in letters:
        raise BadValueError(f"a name tag needs one line of 1 to {_LONGEST_TAG} letters, got {text!r}")
    height, font = checks.positive("height", height), default_font()
    used = font.width * len(letters) + 2, font.height + 2  # with the outline
    size = 1 << (used[0] - 1).bit_length(), 16  # powers of two, which no platform resamples
    ink = zeros("uint8", size[1], size[0])
    for place, letter in enumerate(letters):
        ink[1 : 1 + font.height, 1 + place * font.width : 1 + (place + 1) * font.width] = font.dots(letter)
    colors, name = (rgba(color), rgba(outline, "outline")), f"tag {text}"
    if checks.integer("detail", detail, 1, 8) == 1:
        texture = Texture(outlined(ink, *colors), name=name)
    else:
        texture = Texture(_smooth(ink, detail, *colors), name=name, filter="bilinear", mipmaps=True)
    material = Material(texture=texture, lit=False, cutout=True, billboard="screen")
    mesh = card(height * used[0] / used[1], 0, height, (0, 0, used[0] / size[0], used[1] / size[1]))
    return Model([(mesh, material)], name=name)


def _smooth(dots: Array, detail: int, color: Rgba, outline: Rgba) -> Array:
    """Strokes, on wider ones."""
    inner, outer = (stroked(dots, detail, radius) for radius in (PEN + 0.05, PEN + 0.9))
    shades = array_of(
        [[round(a + (b - a) * k / 255) for a, b in zip(outline, color, strict=True)] for k in range(256)], "uint8"
    )
    image = shades.take(inner.reshape(-1).copy("int32")).reshape(*inner.shape, 4)
    image[:, :, 3] = outer if outline[3] >= 128 else inner
    return image


def card(width: float, bottom: float, top: float, window: Sequence[float]) -> Mesh:
    """Facing +Z, with the part (u0, v0, u1, v1) of a texture."""
    positions = [(x, y, 0) for y in (top, bottom) for x in (-width / 2, width / 2)]
    return Mesh(positions, grid_triangles(2, 2), [(u, v) for v in window[1::2] for u in window[::2]])
