"""A floor or a wall of tiles must act as one box does."""

import numpy as np
import pytest

import pyengine as pe

SHAPES = {
    "box": lambda **options: pe.Body.box((0.6, 1, 0.6), **options),
    "sphere": lambda **options: pe.Body.sphere(0.5, **options),
    "capsule": lambda **options: pe.Body.capsule(0.3, 1, **options),
}


def lay(game, tile, length, friction=0, **options):
    body = pe.Body.box((tile, 1, 4), static=True, friction=friction)
    return [game.spawn(position=(x + tile / 2, -0.5, 0), body=body, **options) for x in np.arange(-2, length, tile)]


def slide(game, body, velocity, ticks, position=(0.5, 0.5, 0), **options):
    mover = game.spawn(position=position, body=body, **options)
    game.step(10, draw=False)
    mover.body.velocity, path = velocity, []
    for _ in range(ticks):
        game.step(draw=False)
        path.append(tuple(mover.position))
    return np.array(path)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("speed", [0.5, 4, 30])
def test_with_no_friction_a_body_keeps_its_speed_and_its_height(open_game, engine, shape, speed):
    game = open_game(engine)
    lay(game, 0.5, 2 * speed + 3)
    path = slide(game, SHAPES[shape](upright=True, friction=0), (speed, 0, 0), 120)
    assert path[-1, 0] - 0.5 == pytest.approx(2 * speed, rel=0.005)
    assert np.abs(path[:, 1] - 0.5).max() < 0.005


@pytest.mark.parametrize("shape", ["box", "sphere"])
def test_with_friction_it_goes_as_far_as_on_one_box(open_game, engine, shape):
    ends = []
    for tile in (40, 1):
        game = open_game(engine)
        lay(game, tile, 30, friction=0.2)
        ends.append(slide(game, SHAPES[shape](friction=0.2), (7, 0, 0), 150)[-1])
    assert ends[1][:2] == pytest.approx(ends[0][:2], abs=0.1)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("engine", "plane"), [("bullet", None), ("box2d", "xz")])
def test_a_body_slides_along_a_wall(open_game, engine, plane, shape):
    game = open_game(engine, plane=plane)
    game.physics.gravity = (0, 0, -10)
    for x in range(-2, 14):
        game.spawn(position=(x, 0, -0.5), body=pe.Body.box((1, 4, 1), static=True, friction=0))
    body = SHAPES[shape](upright=True, friction=0)
    assert slide(game, body, (5, 0, 0), 120, (0, 0, body.size.z / 2))[-1, 0] == pytest.approx(10, abs=0.05)


def test_a_ball_rolls_over_tiles_smaller_than_itself(open_game, engine):
    game = open_game(engine)
    lay(game, 0.1, 6)
    assert slide(game, SHAPES["sphere"](friction=0), (4, 0, 0), 60)[-1, 0] == pytest.approx(4.5, abs=0.02)


def test_on_box2d_the_tiles_may_be_one_mesh(open_game):
    game, cube = open_game("box2d"), pe.Mesh.cube()
    floor = pe.Mesh.merge([pe.Mesh(cube.positions + np.array([x, -0.5, 0]), cube.triangles) for x in range(12)])
    game.spawn(body=pe.Body.mesh(floor, friction=0))
    path = slide(game, SHAPES["box"](upright=True, friction=0), (4, 0, 0), 120, (0.5, 2, 0))
    assert path[-1, 0] == pytest.approx(8.5, abs=0.1)


def test_a_step_still_stops_it_and_a_hole_still_takes_it(open_game, engine):
    game = open_game(engine)
    tiles, box = lay(game, 1, 8), SHAPES["box"](upright=True, friction=0)
    tiles[6].y += 0.1
    assert slide(game, box, (3, 0, 0), 120)[-1, 0] == pytest.approx(3.7, abs=0.1)
    tiles[3].destroy()
    assert slide(game, box, (0.5, 0, 0), 200)[-1, 1] < -1


def test_tiles_may_come_and_go_and_each_hears_of_its_own_touch(open_game, engine):
    game, touched = open_game(engine), []

    class Tile(pe.GameObject):
        def on_collision(self, contact):
            touched.append((self.x, contact.normal.y < -0.99))
            game.spawn(position=(self.x + 3, -0.5, 0), body=tile, cls=Tile)
            game.after(0.6, self.destroy)

    tile = pe.Body.box((1, 1, 4), static=True, friction=0)
    for x in range(3):
        game.spawn(position=(x + 0.5, -0.5, 0), body=tile, cls=Tile)
    path = slide(game, SHAPES["box"](upright=True, friction=0), (4, 0, 0), 150)
    assert path[-1] == pytest.approx((10.5, 0.5, 0), abs=0.02)
    assert touched == [(x + 0.5, True) for x in range(11)]


def test_a_new_body_does_not_inherit_what_an_old_one_met(open_game, engine):
    game = open_game(engine)
    lay(game, 1, 4)
    ball = game.spawn(position=(0, 0.5, 0), body=pe.Body.sphere(0.5))
    ball.body.velocity = (2, 0, 0)
    game.step(60, draw=False)
    ball.destroy()
    ghost = game.spawn(position=(1, 0.5, 0), body=pe.Body.sphere(0.5, hits=[1]))
    game.step(60, draw=False)
    assert ghost.y < -4
