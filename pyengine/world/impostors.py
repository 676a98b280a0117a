"""Pictures of a model, which stand in for it in the distance."""

import math
from collections.abc import Iterator

from pyengine.assets.lod import Sides
from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh, arrays_of
from pyengine.assets.model import Model
from pyengine.assets.textures.texture import Texture
from pyengine.base import checks
from pyengine.core.base.arrays import Array, zeros
from pyengine.core.base.quaternions import Quat
from pyengine.core.base.scalars import atan2
from pyengine.core.meshing.triangles import cylinder_around
from pyengine.core.textures.impostor_cutout import bleed, cut_out
from pyengine.errors import BadValueError
from pyengine.render.offscreen import offscreen_view
from pyengine.scene.appearance import appearance_of
from pyengine.scene.atmosphere import Atmosphere, Sun, set_atmosphere
from pyengine.world.billboards import card

_STAND_OFF = 100.0  # in heights of the picture: so far off that there is no perspective to speak of


def impostor(
    visual: Mesh | Model, *, sides: int = 8, size: int = 64, sun: Sun | None = None, material: Material | None = None
) -> Sides:
    """The last level for a `Lod`: pictures of up to `size` texels a side, from `sides` directions, in one texture.

    Pass the game's `sun`. Each side that is in view is a draw, so one side suits what is round, like a tree.
    """
    appearance, name = appearance_of(visual, material)
    model = Model(appearance.levels[0].parts, name=name)
    sides, size = checks.integer("sides", sides, 1, 64), checks.integer("size", size, 8, 512)
    radii, lows, highs = zip(*(cylinder_around(*arrays_of(mesh)[:2]) for mesh in model.meshes), strict=True)
    low = min(lows)
    extent = 2 * max(radii), max(highs) - low
    if not max(extent):
        raise BadValueError(f"{model.name or 'the model'} has no size, so there is nothing to picture")
    texel = max(extent) / (size - 2)  # a clear texel all round keeps neighbours apart
    wide, tall = (min(max(_power_of_two(math.ceil(side / texel) + 2), 8), size) for side in extent)
    bottom, top = low - texel, low + (tall - 1) * texel

    columns = _power_of_two(math.isqrt(sides - 1) + 1)
    rows = _power_of_two(-(-sides // columns))
    atlas, cards = zeros("uint8", rows * tall, columns * wide, 4), []
    used = min(math.ceil(extent[1] / texel) + 2, tall)
    for side, picture in enumerate(_photograph(model, sides, (wide, tall), sun or Sun(), bottom, top)):
        row, column = divmod(side, columns)
        atlas[row * tall : (row + 1) * tall, column * wide : (column + 1) * wide] = picture
        window = column / columns, (row + 1 - used / tall) / rows, (column + 1) / columns, (row + 1) / rows
        cards.append(card(wide * texel, bottom, bottom + used * texel, window))
    bleed(atlas)
    name = f"{model.name or 'model'} impostor"
    look = Material(texture=Texture(atlas, name=name), lit=False, cutout=True, billboard="upright")
    return Sides(Model([(mesh, look) for mesh in cards], name=name))


def _power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()


def _photograph(
    model: Model, sides: int, cell: tuple[int, int], sun: Sun, bottom: float, top: float
) -> Iterator[Array]:
    """At twice the size, on black and on white: what differs is background."""
    with offscreen_view(model, (2 * cell[0], 2 * cell[1])) as view:
        view.subject.position, view.subject.scale = (0, (top + bottom) / (bottom - top) / 2, 0), 1 / (top - bottom)
        camera = view.camera
        camera.fov = 2 * math.degrees(atan2(0.5, _STAND_OFF))
        camera.near, camera.far = _STAND_OFF / 2, _STAND_OFF * 2
        for side in range(sides):
            camera.rotation = Quat.from_angles(360 * side / sides)
            camera.position = camera.rotation * (0, 0, _STAND_OFF)
            shots = []
            for grey in (0, 255):
                set_atmosphere(view.main_pass, Atmosphere((grey, grey, grey, 255), checks.instance("sun", sun, Sun)))
                shots.append(view.draw())
            yield cut_out(*shots)
