"""Skies, and the layers that stand between them and the land."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyengine.assets.color import Color, rgba
from pyengine.assets.lod import Backdrop
from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh
from pyengine.assets.model import Model
from pyengine.assets.textures.texture import Texture
from pyengine.base import checks
from pyengine.core.base.quaternions import Quat
from pyengine.core.base.vectors import as_vec3
from pyengine.core.meshing.heightfield import fractal_noise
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
        high, middle = np.array(rgba(zenith, "zenith")), np.array(rgba(horizon, "horizon"))
        low = middle if ground is None else np.array(rgba(ground, "ground"))
        rows = {90: high, 40: high, 14: (3 * high + 2 * middle) // 5, 1: middle, 0: middle, -12: low, -90: low}
        dome = _wall(_dome(list(rows), 12), colors=np.repeat(list(rows.values()), 13, axis=0))
        return Backdrop(Model([(dome, _material())], name="sky"))

    @staticmethod
    def panorama(texture: Texture) -> Backdrop:
        """An equirectangular picture, with -Z in its middle."""
        elevations = np.linspace(90, -90, 17).tolist()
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
            inset = 0.5 / np.array(checks.instance(f"the {name} face", texture, Texture).size)
            corners = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])
            across, down = (2 * corners - 1).T[..., None]
            positions = _RADIUS * (ahead + across * np.cross(ahead, up) - down * up)
            uvs = np.abs(corners - inset * (1 if texture.filter == "bilinear" else 0.02))
            parts.append((_wall(positions.reshape(2, 2, 3), uvs=uvs), _material(texture)))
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
        rows = np.repeat([[base + checks.positive("height", height)], [base]], 33, axis=1)
        soft = ((texture.pixels[..., 3] > 0) & (texture.pixels[..., 3] < 255)).any()
        material = Material(texture=texture, lit=False, fog=False, blend="alpha" if soft else None, cutout=not soft)
        return _layer(rows, distance, center, material, uvs=uvs)

    @staticmethod
    def ridge(
        color: Color, haze: Color, *, distance: float, height: float, seed: int = 0, center: Point = (0, 0, 0)
    ) -> Backdrop:
        """Mountains of up to `height` metres that fade to `haze` at their feet."""
        shares = fractal_noise(1, 96, 11, checks.integer("seed", seed) % 2**32)[0]
        shares = 0.2 + 0.8 * np.append(shares, shares[0])
        rows = checks.positive("height", height) * np.array([shares, 0 * shares, 0 * shares - 0.5])
        top, foot = np.array(rgba(color)), np.array(rgba(haze, "haze"))
        peaks = np.rint(foot + (top - foot) * np.sqrt(shares)[:, None]).astype(int)
        return _layer(
            rows, distance, center, _material(), colors=np.vstack([peaks, np.tile(foot, (2 * len(peaks), 1))])
        )


def _material(texture: Texture | None = None) -> Material:
    return Material(texture=texture, lit=False, fog=False)


@lru_cache(4)
def _compass(steps: int) -> NDArray[np.float64]:
    """Level directions, turning right from +Z and back to it."""
    return np.array([tuple(Quat.from_angles(-360 * (step % steps) / steps) * (0, 0, 1)) for step in range(steps + 1)])


def _dome(elevations: Sequence[float], steps: int) -> NDArray[np.float64]:
    tilted = np.array([tuple(Quat.from_angles(0, angle) * (0, 0, -1)) for angle in elevations])[:, None]
    points: NDArray[np.float64] = tilted * (0, 1, 0) - tilted[..., 2:] * _compass(steps)
    return _RADIUS * points


def _uvs(texture: Texture, rows: int, columns: int, repeat: int) -> NDArray[np.float64]:
    inset = 0.5 / texture.size[1]  # or the top row would be blended with the bottom one
    return np.dstack(np.meshgrid(np.linspace(0, repeat, columns), np.linspace(inset, 1 - inset, rows))).reshape(-1, 2)


def _wall(points: NDArray[np.float64], *, uvs: ArrayLike | None = None, colors: ArrayLike | None = None) -> Mesh:
    """From a grid of points whose rows go down and whose columns go right, seen from inside."""
    return Mesh(points.reshape(-1, 3), grid_triangles(*points.shape[:2]).numpy(), uvs, None, colors)


def _layer(
    rows: NDArray[np.float64], distance: float, center: Point, material: Material, **look: ArrayLike
) -> Backdrop:
    """A model of the true ring. Shrunk by its parallax, it looks and moves just as that would."""
    distance = checks.number("distance", distance, 1, 1e9)
    ring = distance * _compass(rows.shape[1] - 1) + rows[..., None] * (0, 1, 0) + tuple(as_vec3(center, "center"))
    parallax = _RADIUS / (_RADIUS + distance)
    return Backdrop(Model([(_wall(ring * parallax, **look), material)], name="sky layer"), parallax)
