import numpy as np

import pyengine as pe


def setup(game: pe.Game) -> None:
    places = np.random.default_rng(0).uniform(-60, 60, (10_000, 3))
    snow = game.spawn_many(pe.Mesh.cube(), places, scales=0.2)
    snow.draw_distance = 40

    @game.on_update
    def fall(dt: float) -> None:
        snow.positions[:, 1] -= dt
