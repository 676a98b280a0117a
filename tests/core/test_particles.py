import math

import numpy as np
import pytest
import references
from helpers import picture, points3, small_game
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import pyengine as pe


def motion(emitter):
    """Positions and velocities."""
    columns = emitter._pool.columns.numpy()[:6, : emitter.alive].view(np.float32).astype(float)
    return columns[:3].T, columns[3:].T


@given(st.integers(1, 2500), points3, st.sampled_from([0, 0.3, 4]), st.integers(1, 20))
def test_motion_is_semi_implicit_euler(kernels, count, gravity, drag, ticks):
    with small_game() as game:
        emitter = game.emit(capacity=count, life=10, speed=7, speed_spread=1, gravity=gravity, drag=drag, radius=2)
        emitter.burst(count)
        position, velocity = motion(emitter)
        for _ in range(ticks):
            velocity = (velocity + np.array(gravity) / 60) * math.exp(-drag / 60)
            position = position + velocity / 60
        game.step(ticks, draw=False)
        assert np.allclose(motion(emitter), (position, velocity), atol=2e-4)


def test_rate_bursts_and_capacity(game):
    emitter = game.emit(capacity=50, rate=25, life=100)
    game.step(60, draw=False)
    assert emitter.alive == 25
    assert (emitter.burst(10), emitter.burst(10**12), emitter.alive) == (10, 15, 50)
    game.step(60, draw=False)
    assert emitter.alive == 50


def test_particles_live_as_long_as_they_were_told(kernels, game):
    exact, varied = game.emit(capacity=99, life=0.5), game.emit(capacity=4000, life=1, life_spread=0.5)
    exact.burst(99)
    varied.burst(4000)
    counts = []
    for _ in range(91):
        game.step(draw=False)
        counts.append((exact.alive, varied.alive))
    assert counts[28:30] == [(99, 4000), (0, 4000)]
    assert [alive for _, alive in counts] == approx(np.clip(90 - np.arange(1, 92), 0, 60) / 60 * 4000, abs=120)


def test_starting_spreads(game):
    emitter = game.emit(capacity=3000, direction=(0, 0, -1), cone=30, speed=10, speed_spread=0.2, radius=2)
    emitter.yaw = 90
    emitter.burst(3000)
    position, velocity = motion(emitter)
    speed, distance = np.linalg.norm(velocity, axis=1), np.linalg.norm(position, axis=1)
    assert (speed.min(), speed.max()) == approx((8, 12), abs=0.05)
    assert np.degrees(np.arccos(-velocity[:, 0] / speed)).max() == approx(30, abs=0.2)
    assert (distance.max(), (distance < 1).mean()) == approx((2, 1 / 8), abs=0.03)


def test_each_particle_has_its_own_weight_and_drag(kernels, game):
    falling = game.emit(capacity=2000, life=9, speed=0, gravity=(0, -10, 0), gravity_spread=0.5)
    slowing = game.emit(capacity=2000, life=9, speed=1, cone=0, drag=2, drag_spread=0.5)
    falling.burst(2000)
    slowing.burst(2000)
    game.step(60, draw=False)
    assert np.percentile(motion(falling)[1][:, 1], [0, 50, 100]) == approx([-15, -10, -5], abs=0.3)
    assert np.percentile(-np.log(motion(slowing)[1][:, 1]), [0, 50, 100]) == approx([1, 2, 3], abs=0.06)


def test_a_moving_emitter_leaves_an_even_trail_and_lends_its_speed(game):
    emitter = game.emit(capacity=999, speed=0, inherit=0.5)
    game.step(draw=False)
    emitter.rate = 60 * 400
    game.after(0, lambda: setattr(emitter, "x", 2))
    game.step(draw=False)
    position, velocity = motion(emitter)
    assert np.percentile(position[:, 0], [0, 50, 100]) == approx([1, 1.5, 2], abs=0.08)
    assert np.allclose(velocity, (60, 0, 0))


@pytest.mark.parametrize("inherit", [0, 0.25, 1, -1])
def test_a_trail_is_as_long_as_the_speed_that_is_not_inherited_makes_it(game, inherit):
    emitter = game.emit(capacity=3000, speed=0, inherit=inherit, life=9)
    game.on_update(lambda dt: setattr(emitter, "x", emitter.x + 60 * dt))
    game.step(3, draw=False)
    emitter.rate = 60 * 200
    game.step(10, draw=False)
    behind = emitter.x - motion(emitter)[0][:, 0]
    assert np.percentile(behind, [0, 25, 50, 100]) == approx(np.array([0, 2.5, 5, 10]) * (1 - inherit), abs=0.06)


@pytest.mark.parametrize("moves_first", [False, True])
def test_a_burst_that_inherits_everything_stays_on_its_emitter(game, moves_first):
    rocket = game.spawn()
    emitter = game.emit(parent=rocket, speed=0, inherit=1)
    steps = [lambda: emitter.burst(int(game.tick > 3)), lambda: setattr(rocket, "x", rocket.x + 1)]
    game.on_update(lambda dt: [step() for step in (steps[::-1] if moves_first else steps)])
    game.step(10, draw=False)
    assert emitter.alive > 4
    assert motion(emitter)[0][:, 0] == approx(rocket.x, abs=1e-4)


def test_the_first_particles_inherit_too(game):
    emitter = game.emit(speed=0, inherit=1, rate=300)
    game.on_update(lambda dt: setattr(emitter, "x", emitter.x + 1))
    game.step(10, draw=False)
    assert motion(emitter)[0][:, 0] == approx([10] * 50, abs=1e-4)


def test_size_and_colour_change_over_life(new_game, renderer):
    game = new_game(renderer=renderer)
    game.emit(position=(0, 0, -5), speed=0, size=1, end_size=3, color=(200, 0, 0), end_color=(0, 0, 100)).burst(1)
    game.step(30)
    seen = picture(game)
    assert seen[32, 48] == approx((100, 0, 50), abs=1)
    assert seen.any(axis=2).sum() ** 0.5 == approx(2 / 5 * references.focal_length(game), abs=1)


def test_spin_changes_over_life(new_game, renderer):
    game = new_game(renderer=renderer, size=(200, 200))
    game.emit(position=(0, 0, -2), speed=0, size=1, spin=20, end_spin=60).burst(1)

    def angle():  # of a square, from its fourth moment
        y, x = picture(game).any(axis=2).nonzero()
        return np.degrees(np.angle((((x - 99.5) - 1j * (y - 99.5)) ** 4).sum())) / 4

    before = angle()
    game.step(30)
    assert (angle() - before) % 90 == approx(20 * 0.5 + 40 * 0.5**2 / 2, abs=0.5)


def test_size_colour_and_spin_are_spread(game):
    sizes, shades, shapes = set(), set(), set()
    emitter = game.emit(
        position=(0, 0, -3), speed=0, life=0.01, size=1, size_spread=0.5, color="grey", color_spread=0.5
    )
    for _ in range(60):
        emitter.burst(1)
        sizes.add(picture(game).any(axis=2).sum() ** 0.5 * 3 / references.focal_length(game))
        shades.add(picture(game).max() / 128)
        game.step()
    assert (min(sizes), max(sizes), min(shades), max(shades)) == approx((0.5, 1.5) * 2, abs=0.12)
    spinner = game.emit(position=(0, 0, -3), speed=0, life=0.2, size=1.5, spin=200, spin_spread=1)
    for _ in range(8):
        spinner.burst(1)
        before = picture(game)
        game.step(2)
        shapes.add((picture(game) != before).sum() // 30)
        game.step(10)
    assert len(shapes) > 2


@pytest.mark.parametrize(("blend", "want"), [("add", 150), ("alpha", 100 * (1 - 0.5**3))])
def test_an_emitter_is_one_blended_draw(new_game, renderer, blend, want):
    game = new_game(renderer=renderer)
    game.emit(position=(0, 0, -2), speed=0, size=1, color=(100, 100, 100, 128), blend=blend).burst(3)
    assert picture(game)[32, 48] == approx([want] * 3, abs=2)
    assert (game.stats.draw_calls, game.stats.triangles, game.stats.particles) == (1, 6, 3)


def test_near_particles_cover_far_ones(game):
    emitter = game.emit(position=(0, 0, -2), speed=0, size=1, color="red", end_color="blue")
    emitter.burst(1)
    game.step(59)
    emitter.z = -4
    emitter.burst(1)
    assert picture(game)[32, 48, 2] > 240


@pytest.mark.parametrize(
    ("options", "message"),
    [({"lifee": 1}, "did you mean 'life'"), ({"capacity": 0}, "capacity"), ({"drag": math.nan}, "drag")],
)
def test_bad_options_leave_nothing_behind(game, options, message):
    before = game.memory.assets, game.state_hash()
    with pytest.raises((TypeError, pe.BadValueError), match=message):
        game.emit(**options)
    assert (game.memory.assets, game.state_hash()) == before
