"""Flat pictures that turn to the camera."""

from collections.abc import Sequence

from pyengine.assets.color import Color, rgba
from pyengine.assets.fonts.font import default_font
from pyengine.assets.fonts.spelling import Spelling
from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh
from pyengine.assets.model import Model
from pyengine.assets.textures.texture import Texture, texels_of
from pyengine.base import checks
from pyengine.core.base.arrays import Array, zeros
from pyengine.core.meshing.triangles import grid_triangles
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


def name_tag(text: str, *, color: Color = "white", outline: Color = "black", height: float = 0.5) -> Model:
    """A line of Latin-1 text, `height` metres tall, that always faces the screen. Spawn it with a parent."""
    latin_1 = Spelling(lambda letter: letter <= "\xff" and letter.isprintable())
    letters = latin_1.of(checks.instance("text", text, str)).expandtabs(4)
    if not 0 < min(len(text), len(letters)) <= _LONGEST_TAG or "\n" in letters:
        raise BadValueError(f"a name tag needs one line of 1 to {_LONGEST_TAG} letters, got {text!r}")
    height, font = checks.positive("height", height), default_font()
    used = font.width * len(letters) + 2, font.height + 2  # with the outline
    size = 1 << (used[0] - 1).bit_length(), 16  # powers of two, which no platform resamples
    ink = zeros("uint8", size[1], size[0])
    for place, letter in enumerate(letters):
        ink[1 : 1 + font.height, 1 + place * font.width : 1 + (place + 1) * font.width] = _ink_of(letter)
    image = outlined(ink, rgba(color), rgba(outline, "outline"))
    material = Material(texture=Texture(image, name=f"tag {text}"), lit=False, cutout=True, billboard="screen")
    mesh = card(height * used[0] / used[1], 0, height, (0, 0, used[0] / size[0], used[1] / size[1]))
    return Model([(mesh, material)], name=f"tag {text}")


def _ink_of(letter: str) -> Array:
    font = default_font()
    left, top, right, bottom = (round(float(edge) * font.texture.size[0]) for edge in font.glyphs[ord(letter)])
    ink: Array = texels_of(font.texture)[top:bottom, left:right, 3]
    return ink


def card(width: float, bottom: float, top: float, window: Sequence[float]) -> Mesh:
    """Facing +Z, with the part (u0, v0, u1, v1) of a texture."""
    positions = [(x, y, 0) for y in (top, bottom) for x in (-width / 2, width / 2)]
    return Mesh(positions, grid_triangles(2, 2), [(u, v) for v in window[1::2] for u in window[::2]])
