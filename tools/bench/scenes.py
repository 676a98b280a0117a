"""The scenes, as facts that every engine is given. All are textured, and seen by a camera that turns on the spot."""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

FOV, NEAR, FAR, EYE = 60.0, 0.5, 120.0, 3.0
FRAMES_A_TURN = 180
TEXTURE_SIDE = 128
GRAVITY, DT = 9.8, 1 / 60

# How many things a scene has at scale 1, and the side in metres of the square that they cover.
_SIZES = {
    "terrain": (20_000, 200),  # triangles of one mesh
    "field": (20_000, 1000),  # cubes that never move
    "swarm": (10_000, 700),  # cubes that all move each frame, by the engine's fastest means
    "scripted": (1_000, 220),  # cubes that are each moved by a Python statement
    "particles": (100_000, 0),  # updated, and not drawn
}
NAMES = tuple(_SIZES)

Array = NDArray[np.generic]


class Player(Protocol):
    """An engine with a scene loaded."""

    def frame(self, number: int) -> None:
        """Updates, and draws to completion without presenting."""

    def picture(self) -> Array:
        """The last frame, as (height, width, channels) with the colours first."""


@dataclass(frozen=True)
class Scene:
    name: str
    size: tuple[int, int] = (400, 240)
    seed: int = 7
    scale: float = 1  # of the count. Cubes spread to keep their density, and a terrain grows finer

    @property
    def count(self) -> int:
        return max(round(_SIZES[self.name][0] * self.scale), 2)

    def places(self) -> Array:
        """Of the cubes, which have a side of 1 and stand on the ground."""
        reach = _SIZES[self.name][1] * math.sqrt(self.scale) / 2
        places = np.random.default_rng(self.seed).uniform(-reach, reach, (self.count, 3))
        places[:, 1] = 0.5
        return places.astype(np.float32)

    def terrain(self) -> tuple[Array, Array, Array]:
        """The positions, UVs and triangles of a bowl of low hills."""
        cells, reach = round(math.sqrt(self.count / 2)), _SIZES["terrain"][1] / 2
        z, x = np.mgrid[-reach : reach : (cells + 1) * 1j, -reach : reach : (cells + 1) * 1j].reshape(2, -1)
        y = 0.003 * (x**2 + z**2) + 1.5 * np.sin(0.15 * x) * np.cos(0.11 * z)
        grid = np.arange(len(x), dtype=np.uint32).reshape(cells + 1, -1)
        a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[:-1, 1:], grid[1:, 1:]
        positions, uvs = np.column_stack([x, y, z]), np.column_stack([x, z]) / 16
        return positions.astype(np.float32), uvs.astype(np.float32), np.dstack([a, b, c, c, b, d]).reshape(-1, 3)

    def texels(self) -> Array:
        """Opaque RGBA noise with no black in it, so that what was drawn can be told from the background."""
        colors = np.random.default_rng(self.seed).integers(60, 255, (TEXTURE_SIDE, TEXTURE_SIDE, 3), np.uint8)
        return np.pad(colors, ((0, 0), (0, 0), (0, 1)), constant_values=255)


def yaw(frame: int) -> float:
    return frame * 360 / FRAMES_A_TURN


def height(frame: int) -> float:
    """Of the cubes that move."""
    return 0.5 + 0.4 * math.sin(frame / 10)
