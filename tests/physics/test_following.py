"""The orbit camera, and shadows on what is solid."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyengine as pe

SOLID = pe.Body.box(1, static=True)


def floored(game):
    game.spawn(position=(0, -0.5, 0), scale=(40, 1, 40), body=SOLID)
    return game.spawn(body=pe.Body.character())


def test_the_camera_circles_its_target_and_the_stick_is_relative_to_it(new_game):
    game = new_game()
    orbit = game.orbit(floored(game), distance=5, height=1, pitch=-30)
    game.input.press(pe.Key.L)
    game.step(36)  # at 150 degrees a second
    assert tuple(game.camera.position) == pytest.approx((5 * math.cos(math.pi / 6), 3.5, 0), abs=0.01)
    assert tuple(game.camera.position + game.camera.forward * 5) == pytest.approx((0, 1, 0), abs=0.01)
    assert tuple(orbit.towards((0, 1))) == pytest.approx((-1, 0, 0), abs=1e-9)
    assert orbit.towards((1, 1)).length == pytest.approx(1)


def test_it_comes_in_at_once_for_a_wall_and_eases_back(new_game):
    game = new_game()
    game.orbit(floored(game), distance=6, pitch=0)
    wall = game.spawn(position=(0, 0, 2.5), scale=(9, 9, 1), body=SOLID)
    game.step()
    assert game.camera.z == pytest.approx(2 - 0.3)
    wall.destroy()
    game.step()
    assert 1.7 < game.camera.z < 2
    game.step(200)
    assert game.camera.z == pytest.approx(6, abs=0.01)


@given(st.randoms(use_true_random=False))
def test_it_always_sees_a_hero_who_runs_and_jumps_among_boxes(chance):
    with pe.Game(headless=True, renderer="software", size=(8, 8)) as game:
        hero = floored(game)
        for _ in range(25):
            place = pe.Vec3(chance.uniform(2.5, 9), chance.uniform(0, 3), 0)
            turn = pe.Quat.from_angles(chance.uniform(0, 360))
            game.spawn(
                position=turn * place, yaw=chance.uniform(0, 90), scale=(2, chance.uniform(0.1, 3), 2), body=SOLID
            )
        orbit = game.orbit(hero)
        for tick in range(150):
            if tick % 25 == 0:
                hero.body.walk((chance.uniform(-6, 6), 0, chance.uniform(-6, 6)))
                hero.body.jump(chance.uniform(0, 6))
                orbit.yaw, orbit.pitch = chance.uniform(0, 360), chance.uniform(-60, 40)
            game.step(draw=False)
            assert game.physics.can_see(hero, game.camera, eye=(0, 1.2, 0))
            assert game.physics.overlapping(pe.Body.sphere(0.29), game.camera.position) in ([], [hero])


def test_it_ends_with_its_target_or_for_another(new_game):
    game = new_game()
    first, second = game.spawn(), game.spawn(position=(50, 0, 0))
    game.orbit(first)
    game.orbit(second)
    game.step()
    assert game.camera.x == 50
    second.destroy()
    game.step()
    assert not game._runtime.scene.late_systems


def test_a_shadow_falls_on_what_is_below_in_the_same_tick(new_game):
    game = new_game()
    hero = floored(game)
    game.spawn(position=(5, 0, 0), scale=(2, 2, 2), body=SOLID)
    game.spawn(position=(0, 1, 0), body=pe.Body.sphere(0.3, trigger=True))
    shadow = pe.blob_shadow(hero, (1, 1))
    for x, floor in ((0, 0), (5, 1)):
        hero.position = (x, 6, 0)
        hero.body.jump(-9)
        game.step(3)
        assert tuple(shadow.world_position) == pytest.approx((x, floor + 0.06, 0))
    hero.position = (99, 6, 0)
    game.step()
    assert shadow.scale == (0, 0, 0)


def test_with_no_character_a_shadow_falls_on_solids_only_if_asked(new_game):
    game = new_game()
    game.spawn(position=(0, 2, 0), roll=20, scale=(9, 0.001, 9), body=SOLID)
    ball = game.spawn(position=(0, 5, 0), body=pe.Body.sphere(0.5, kinematic=True))
    plain, asked = pe.blob_shadow(ball, (1, 1)), pe.blob_shadow(ball, (1, 1), ground=game.physics)
    game.step()
    assert (plain.world_position.y, asked.world_position.y) == pytest.approx((0.06, 2.06), abs=1e-3)
    assert asked.up.angle_between((0, 1, 0)) == pytest.approx(20)
