"""The sun, worked into vertex colours once, so that drawing needs no lighting."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.color import rgba
from pyengine.assets.material import Material
from pyengine.core.baking import Sunlight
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


def sunlight(sun: Sun, casters: Iterable[Caster]) -> Sunlight:
    casters = list(casters)
    corners = np.concatenate([caster.corners() for caster in casters] or [np.zeros((1, 3))])
    direct, ambient = ([part / 255 for part in rgba(color)[:3]] for color in (sun.color, sun.ambient))
    light = Sunlight(sun.direction, direct, ambient, corners.min(axis=0).tolist(), corners.max(axis=0).tolist())
    for caster in casters:
        light.cast(*caster)
    return light


def blend_of(material: Material) -> str:
    return material.blend or ("alpha" if rgba(material.color)[3] < 255 else "opaque")


def baked(material: Material) -> Material:
    """What is left of a material once its colour and light are in the vertices."""
    return replace(material, color="white", lit=False, blend=blend_of(material))
