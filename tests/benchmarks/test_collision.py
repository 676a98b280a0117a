"""Rays and characters, beside Bullet in the same run."""

from contextlib import ExitStack

import numpy as np
import pytest
from levels import rolling_land
from turns import quickest

import pyengine as pe

pybullet = pytest.importorskip("pybullet")


@pytest.fixture
def level(benchmark):
    """Opens a game on rolling land of about that many triangles, each half a square metre."""
    with ExitStack() as games:

        def opened(triangles, physics=None):
            game = games.enter_context(pe.Game(headless=True, renderer="software", physics=physics))
            cells = round((triangles / 2) ** 0.5) if benchmark.enabled else 64
            game.spawn(body=pe.Body.mesh(rolling_land(cells, cells, 1)))
            return game, cells

        yield opened


def rays_over(side):
    rng = np.random.default_rng(0)
    starts, ways = rng.uniform(-0.4, 0.4, (2000, 3)) * (side, 0, side) + (0, 5, 0), rng.normal(size=(2000, 3))
    ways[:, 1] = -0.3 - abs(ways[:, 1])
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    return [tuple(map(tuple, ray)) for ray in np.stack([starts, ways, starts + 50 * ways], axis=1).tolist()]


def test_rays(benchmark, capsys, level):
    (small, side), (large, large_side), (peer, _) = level(1e5), level(1e6), level(1e5, "bullet")
    rays, large_rays, client = rays_over(side), rays_over(large_side), peer._runtime.collision.dynamics.engine._client

    def cast(game, rays):
        raycast = game.physics.raycast
        return [raycast(start, way, 50) for start, way, _ in rays]

    def cast_in_bullet():
        return [pybullet.rayTest(start, end, physicsClientId=client) for start, _, end in rays]

    ours = [hit.distance if hit else 50 for hit in benchmark(cast, small, rays)]
    assert ours == pytest.approx([50 * row[2] for (row,) in cast_in_bullet()], abs=0.01)
    if benchmark.enabled:

        def timed(game, rays):  # a list of the answers would time the garbage collector
            raycast = game.physics.raycast
            for start, way, _ in rays:
                raycast(start, way, 50)

        def timed_in_bullet():
            for start, _, end in rays:
                pybullet.rayTest(start, end, physicsClientId=client)

        jobs = lambda: timed(small, rays), lambda: timed(large, large_rays), timed_in_bullet
        ours, tenfold, bullets = quickest(*jobs, rounds=15) / len(rays) * 1e6
        with capsys.disabled():
            print(f"\na ray {ours:.2f} us, in ten times the level {tenfold:.2f} us, in Bullet {bullets:.2f} us")


def test_a_hundred_characters(benchmark, capsys, level):
    """Bullet's are upright dynamic capsules with no friction. Only its own step is timed, against our whole tick."""
    (game, _), (peer, _), rng = level(1e5), level(1e5, "bullet"), np.random.default_rng(0)
    places = [(5 * x - 22, 1.1, 5 * z - 22) for x, z in np.ndindex(10, 10)]
    heroes = [game.spawn(position=place, body=pe.Body.character()) for place in places]
    capsule = pe.Body.capsule(0.4, 1.8, upright=True, friction=0, mass=70)
    capsules = [peer.spawn(position=(x, y + 0.9, z), body=capsule) for x, y, z in places]
    for each in (game, peer):
        each.step(50, draw=False)
    for hero, twin, turn in zip(heroes, capsules, rng.uniform(0, 7, 100), strict=True):
        twin.body.velocity = velocity = (3 * np.cos(turn), 0, 3 * np.sin(turn))
        hero.body.walk(velocity)
    step = peer._runtime.collision.dynamics.engine.step
    ticks = lambda: game.step(20, draw=False), lambda: [step() for _ in range(20)]
    ours, bullets = quickest(*ticks, rounds=15 if benchmark.enabled else 1) / 20 * 1e6
    assert sum(hero.body.grounded and hero.body.velocity.length > 2 for hero in heroes) > 90
    benchmark.pedantic(game.step, kwargs={"draw": False}, rounds=100)
    if benchmark.enabled:
        with capsys.disabled():
            print(f"\na tick of 100 characters {ours:.0f} us, in Bullet {bullets:.0f} us")
