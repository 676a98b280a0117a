"""Particles in NumPy at its best: a row for each coordinate, and no temporary array."""

import numpy as np

from .scenes import DT, GRAVITY, Scene


class Player:
    def __init__(self, scene: Scene) -> None:
        self._velocities = np.random.default_rng(scene.seed).normal(size=(3, scene.count)).astype(np.float32)
        self._positions, self._moves = np.zeros_like(self._velocities), np.zeros_like(self._velocities)
        self._lives = np.full(scene.count, 1e4, np.float32)

    def frame(self, number: int) -> None:
        self._velocities[1] -= GRAVITY * DT
        np.multiply(self._velocities, DT, out=self._moves)
        self._positions += self._moves
        self._lives -= DT
        if self._lives.min() <= 0:
            raise RuntimeError("a particle has died, so the scene is no longer full")
