"""The sun, worked into vertex colours once, so that drawing needs no lighting."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.color import rgba
from pyengine.assets.material import Material
from pyengine.assets.pack import prebaked
from pyengine.base import numpy_checks
from pyengine.base.allocator import return_free_memory
from pyengine.core.meshing.light_baking import Sunlight
from pyengine.scene.atmosphere import Sun

IN_PLACE = np.array([(0.0, 0.0, 0.0, 0.0, 1.0)])


class Caster(NamedTuple):
    positions: NDArray[np.float64]
    triangles: NDArray[np.int32]
    places: NDArray[np.float64]  # rows of x, y, z, yaw and scale

    def corners(self) -> NDArray[np.float64]:
        """Of a box that holds it at any yaw."""
        origins, scales = self.places[:, :3], self.places[:, 4:]
        low, high = self.positions.min(axis=0), self.positions.max(axis=0)
        if self.places[:, 3].any():
            high[::2] = np.sqrt(np.square(np.maximum(-low, high)[::2]).sum())
            low[::2] = -high[::2]
        return np.array([(origins + low * scales).min(axis=0), (origins + high * scales).max(axis=0)])


class Light:
    """A sun and what stands in it. The shadow map is drawn only for what was not baked."""

    def __init__(self, sun: Sun, casters: Iterable[Caster]) -> None:
        self._direction, self._casters = tuple(sun.direction), list(casters)
        self._direct, self._ambient = ([part / 255 for part in rgba(color)[:3]] for color in (sun.color, sun.ambient))

    def shade(
        self, positions: NDArray[np.float64], normals: NDArray[np.float32], colors: NDArray[np.uint8],
        tint: Sequence[int], spread: float, lit: bool,
    ) -> NDArray[np.uint8]:  # fmt: skip
        surface = positions, normals, colors, tint, spread, bool(lit)
        return prebaked(
            "light 1",
            lambda: (self._digest, surface),
            lambda: self._shadow_map.shade(*surface),
            lambda shaded: numpy_checks.array("colors", shaded, np.uint8, len(positions), 4),
        )

    @cached_property
    def _digest(self) -> str:
        from pyengine.assets.pack_file import Bake

        return Bake.key("sun", (self._direction, self._direct, self._ambient, self._casters))

    @cached_property
    def _shadow_map(self) -> Sunlight:
        corners = np.concatenate([caster.corners() for caster in self._casters] or [np.zeros((1, 3))])
        low, high = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
        return_free_memory()  # the map is the peak of a load, and cannot use the heap's free pages
        light = Sunlight(self._direction, self._direct, self._ambient, low, high)
        for caster in self._casters:
            light.cast(*caster)
        return light


def blend_of(material: Material) -> str:
    return material.blend or ("alpha" if rgba(material.color)[3] < 255 else "opaque")


def stays_lit(material: Material) -> bool:
    """A vertex has one colour, so where a face's two sides differ in light, only shadows are baked."""
    return material.lit and material.two_sided and material.flip_normals


def baked(material: Material) -> Material:
    """What is left of a material once its colour and light are in the vertices."""
    return replace(material, color="white", lit=stays_lit(material), blend=blend_of(material))
