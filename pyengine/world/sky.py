"""Skies, and the layers that stand between them and the land."""

import math
from collections.abc import Sequence
from functools import lru_cache

from pyengine.assets.color import Color, rgba
from pyengine.assets.lod import Backdrop
from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh
from pyengine.assets.model import Model
from pyengine.assets.textures.texture import Texture, texels_of
from pyengine.base import checks
from pyengine.core.base.arrays import Array, array_of, full, zeros
from pyengine.core.base.quaternions import Quat
from pyengine.core.base.vectors import Vec3, as_vec3
from pyengine.core.meshing.heightfield import fractal_noise
from pyengine.core.meshing.surfaces import rings
from pyengine.core.meshing.triangles import grid_triangles
from pyengine.errors import BadValueError
from pyengine.math.points import Point

_RADIUS = 100.0  # as built; a backdrop is behind everything at any size
_FACES = {  # where each looks, and its top
    "front": ((0, 0, -1), (0, 1, 0)),
    "right": ((1, 0, 0), (0, 1, 0)),
    "back": ((0, 0, 1), (0, 1, 0)),
    "left": ((-1, 0, 0), (0, 1, 0)),
    "up": ((0, 1, 0), (0, 0, 1)),
    "down": ((0, -1, 0), (0, 0, -1)),
}


class Sky:
    """Each of these makes a `Backdrop` to spawn. Skies stay centred on the camera; layers slide past.

    A layer is a ring that looks `distance` metres from `center`, so nearer ones move faster and cover the others.
    The camera must stay inside it.
    """

    @staticmethod
    def gradient(zenith: Color, horizon: Color, ground: Color | None = None) -> Backdrop:
        """Give the fog the `horizon`'s colour, and the land fades into it."""
        high, middle = rgba(zenith, "zenith"), rgba(horizon, "horizon")
        low = middle if ground is None else rgba(ground, "ground")
        between = tuple((3 * a + 2 * b) // 5 for a, b in zip(high, middle, strict=True))
        rows = {90: high, 40: high, 14: between, 1: middle, 0: middle, -12: low, -90: low}
        dome = _wall(_dome(list(rows), 12), colors=full(list(rows.values()), "uint8", 13, len(rows), 4).transposed())
        return Backdrop(Model([(dome, _material())], name="sky"))

    @staticmethod
    def panorama(texture: Texture) -> Backdrop:
        """An equirectangular picture, with -Z in its middle."""
        elevations = _steps(90, -90, 17)
        dome = _wall(_dome(elevations, 32), uvs=_uvs(checks.instance("texture", texture, Texture), 17, 33, 1))
        return Backdrop(Model([(dome, _material(texture))], name="sky"))

    @staticmethod
    def box(faces: Sequence[Texture]) -> Backdrop:
        """Front (-Z), right, back, left, up and down. The last two join the front, as in an unfolded cross."""
        if not isinstance(faces, Sequence) or len(faces) != len(_FACES):
            raise BadValueError(f"a sky box needs six textures: {', '.join(_FACES)}")
        parts = []
        for texture, (name, (ahead, up)) in zip(faces, _FACES.items(), strict=True):
            # Textures repeat, so filtering at the very edge would bring in the opposite one.
            width, height = checks.instance(f"the {name} face", texture, Texture).size
            u, v = (0.5 / side * (1 if texture.filter == "bilinear" else 0.02) for side in (width, height))
            middle, right, top = Vec3(*ahead), Vec3(*ahead).cross(up), Vec3(*up)
            corners = [[(middle + right * across + top * rise) * _RADIUS for across in (-1, 1)] for rise in (1, -1)]
            uvs = array_of([(u, v), (1 - u, v), (u, 1 - v), (1 - u, 1 - v)])
            parts.append((_wall(array_of(corners), uvs=uvs), _material(texture)))
        return Backdrop(Model(parts, name="sky"))

    @staticmethod
    def layer(
        texture: Texture,
        *,
        distance: float,
        height: float,
        base: float = 0.0,
        repeat: int = 1,
        center: Point = (0, 0, 0),
    ) -> Backdrop:
        """A picture that goes round `repeat` times, from `base` metres over `center` to `height` more."""
        base, repeat = checks.number("base", base), checks.integer("repeat", repeat, 1, 1000)
        uvs = _uvs(checks.instance("texture", texture, Texture), 2, 33, repeat)
        rows = _level_rows([base + checks.positive("height", height), base], 33)
        soft = bool(texels_of(texture)[:, :, 3].tobytes().strip(b"\x00\xff"))
        material = Material(texture=texture, lit=False, fog=False, blend="alpha" if soft else None, cutout=not soft)
        return _layer(rows, distance, center, material, uvs=uvs)

    @staticmethod
    def ridge(
        color: Color, haze: Color, *, distance: float, height: float, seed: int = 0, center: Point = (0, 0, 0)
    ) -> Backdrop:
        """Mountains of up to `height` metres that fade to `haze` at their feet."""
        noise = fractal_noise(1, 96, 11, checks.integer("seed", seed) % 2**32)[0].tolist()
        shares, height = [0.2 + 0.8 * share for share in noise + noise[:1]], checks.positive("height", height)
        rows = _level_rows([0, 0, -0.5 * height], len(shares))
        rows[0] = [height * share for share in shares]
        top, foot = rgba(color), rgba(haze, "haze")
        colors = full(foot, "uint8", *rows.shape, 4)
        colors[0] = [
            [round(a + (b - a) * math.sqrt(share)) for a, b in zip(foot, top, strict=True)] for share in shares
        ]
        return _layer(rows, distance, center, _material(), colors=colors)


def _material(texture: Texture | None = None) -> Material:
    return Material(texture=texture, lit=False, fog=False)


@lru_cache(4)
def _compass(steps: int) -> Array:
    """Level directions, turning right from +Z and back to it."""
    return array_of([tuple(Quat.from_angles(-360 * (step % steps) / steps) * (0, 0, 1)) for step in range(steps + 1)])


def _steps(first: float, last: float, count: int) -> list[float]:
    return [first + step * ((last - first) / (count - 1)) for step in range(count - 1)] + [last]


def _level_rows(heights: Sequence[float], columns: int) -> Array:
    return full(heights, "float64", columns, len(heights)).transposed().packed()


def _dome(elevations: Sequence[float], steps: int) -> Array:
    tilted = [Quat.from_angles(0, angle) * (0, 0, -1) for angle in elevations]
    radii, heights = array_of([-each.z for each in tilted]), _level_rows([each.y for each in tilted], steps + 1)
    return rings(_compass(steps), radii, heights, (0, 0, 0), _RADIUS)


def _uvs(texture: Texture, rows: int, columns: int, repeat: int) -> Array:
    inset = 0.5 / texture.size[1]  # or the top row would be blended with the bottom one
    uvs = zeros("float64", rows, columns, 2)
    uvs[:, :, 0], uvs.transposed()[:, :, 1] = _steps(0, repeat, columns), _steps(inset, 1 - inset, rows)
    return uvs


def _wall(points: Array, *, uvs: Array | None = None, colors: Array | None = None) -> Mesh:
    """From a grid of points whose rows go down and whose columns go right, seen from inside."""
    uvs, colors = (None if each is None else each.reshape(-1, each.shape[-1]) for each in (uvs, colors))
    return Mesh(points.reshape(-1, 3), grid_triangles(*points.shape[:2]), uvs, None, colors)


def _layer(rows: Array, distance: float, center: Point, material: Material, **look: Array) -> Backdrop:
    """A model of the true ring. Shrunk by its parallax, it looks and moves just as that would."""
    distance = checks.number("distance", distance, 1, 1e9)
    radii, parallax = full(distance, "float64", len(rows)), _RADIUS / (_RADIUS + distance)
    ring = rings(_compass(rows.shape[1] - 1), radii, rows, as_vec3(center, "center"), parallax)
    return Backdrop(Model([(_wall(ring, **look), material)], name="sky layer"), parallax)
