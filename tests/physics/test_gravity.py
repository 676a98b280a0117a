import pytest

import pyengine as pe


@pytest.mark.parametrize("nudged", [True, False])
@pytest.mark.parametrize("ticks", [28, 35, 120])
def test_a_sleeper_feels_a_change_of_gravity(world, nudged, ticks):
    crate = world.spawn(position=(0, 0.5, 0), body=pe.Body.box(1))
    world.step(ticks, draw=False)
    assert crate.body.asleep or ticks < 120
    world.physics.gravity = (0, 10, 0)
    if nudged:
        crate.body.apply_impulse((0, 0.01, 0))
    world.step(60, draw=False)
    assert crate.y - 0.5 == pytest.approx(10 / 2, abs=0.15)


def test_setting_the_same_gravity_wakes_nothing(world):
    crate = world.spawn(position=(0, 0.5, 0), body=pe.Body.box(1))
    world.step(120, draw=False)
    world.physics.gravity = world.physics.gravity
    assert crate.body.asleep


def test_a_lift_that_stood_still_through_a_change_carries_its_load_level(open_game, engine):
    game = open_game(engine)
    lift = game.spawn(position=(0, -0.5, 0), body=pe.Body.box((9, 1, 9), kinematic=True))
    crate = game.spawn(position=(0, 0.5, 0), body=pe.Body.box(1))
    game.step(90, draw=False)
    game.physics.gravity = (0, -60, 0)
    for _ in range(30):
        lift.x += 0.01
        game.step(draw=False)
        assert crate.y == pytest.approx(0.5, abs=0.005)
