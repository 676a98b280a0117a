"""Tiles that are made from models act as boxes do."""

import numpy as np
import pytest

import pyengine as pe
from pyengine.physics.tiles import exposed, filling

CUBE = pe.Mesh.cube()
SQUARE = pe.Mesh([(-0.5, 0.5, -0.5), (-0.5, 0.5, 0.5), (0.5, 0.5, 0.5), (0.5, 0.5, -0.5)], [(0, 1, 2), (0, 2, 3)])
PLACES = [(x, -0.5, z) for x in range(-1, 11) for z in (-1, 0, 1)]
MOVERS = {
    "upright box": pe.Body.box((0.6, 1, 0.6), friction=0, upright=True),
    "box": pe.Body.box((0.6, 1, 0.6), friction=0),
    "ball": pe.Body.sphere(0.5, friction=0),
}


def lay(game, kind):
    if kind == "merged":
        floor = pe.Mesh.merge([pe.Mesh(CUBE.positions + np.array(place), CUBE.triangles) for place in PLACES])
        game.spawn(body=pe.Body.mesh(floor))
        return
    tile = pe.Body.hull(CUBE, static=True) if kind == "hulls" else pe.Body.mesh(CUBE if kind == "cubes" else SQUARE)
    for place in PLACES:
        game.spawn(position=place, body=tile)


@pytest.mark.parametrize("gravity", [10, 60])
@pytest.mark.parametrize("mover", MOVERS)
@pytest.mark.parametrize("kind", ["cubes", "merged", "squares", "hulls"])
def test_nothing_catches(open_game, engine, kind, mover, gravity):
    game = open_game(engine)
    game.physics.gravity = (0, -gravity, 0)
    lay(game, kind)
    thing = game.spawn(position=(0, 0.51, 0.3), body=MOVERS[mover])
    game.step(10, draw=False)
    thing.body.velocity = (4, 0, 0)
    for _ in range(120):
        game.step(draw=False)
        assert thing.y == pytest.approx(0.5, abs=0.001 * gravity + 0.005)
    assert (thing.x, thing.z) == pytest.approx((8, 0.3), abs=0.05 if gravity == 10 else 0.3)


def share_of_the_way(game, body, seed):
    """That it slides in 2 s, from a random place and at a random speed."""
    x, z, speed = np.random.default_rng(seed).uniform((0, -0.6, 2), (0.5, 0.6, 4.5))
    thing = game.spawn(position=(x, 0.51, z), body=body)
    game.step(10, draw=False)
    thing.body.velocity = (speed, 0, 0)
    game.step(120, draw=False)
    share = (thing.x - x) / (2 * speed)
    thing.destroy()
    return share


def prism(outline, *, closed=True):
    count = len(outline)
    ends = [face for i in range(1, count - 1) for face in ((0, i + 1, i), (count, count + i, count + i + 1))]
    edges = [(i, (i + 1) % count) for i in range(count)]
    sides = [face for i, j in edges for face in ((i, j, count + j), (i, count + j, count + i))]
    return pe.Mesh([(x, y, z) for z in (-0.5, 0.5) for x, y in outline], sides + ends * closed)


BEVELLED = [(-0.5, -0.4), (-0.4, -0.5), (0.4, -0.5), (0.5, -0.4), (0.5, 0.5), (-0.5, 0.5)]


@pytest.mark.parametrize("mover", ["upright box", "box"])
@pytest.mark.parametrize("box_first", [False, True])
def test_a_box_slides_over_the_inner_edges_of_a_floor_of_any_outline(open_game, engine, mover, box_first):
    game = open_game(engine)
    if box_first:  # it lends its shape to the others
        game.spawn(position=(0, -50, 0), body=MOVERS[mover])
    cubes = [pe.Mesh(CUBE.positions + np.array(place), CUBE.triangles) for place in [*PLACES, (3, -0.5, 2)]]
    game.spawn(body=pe.Body.mesh(pe.Mesh.merge(cubes)))
    assert [share_of_the_way(game, MOVERS[mover], seed) for seed in range(20)] == pytest.approx([1] * 20, abs=0.01)


@pytest.mark.parametrize("mover", MOVERS)
@pytest.mark.parametrize("beside_a_mesh", [False, True])
def test_nothing_catches_on_bevelled_tiles(open_game, engine, mover, beside_a_mesh):
    game, tile = open_game(engine), pe.Body.mesh(prism(BEVELLED))
    if beside_a_mesh:
        game.spawn(position=(0, 50, 0), body=pe.Body.mesh(prism(BEVELLED, closed=False)))
    for place in PLACES:
        game.spawn(position=place, body=tile)
    assert [share_of_the_way(game, MOVERS[mover], seed) for seed in range(6)] == pytest.approx([1] * 6, abs=0.01)


@pytest.mark.parametrize("mover", ["box", "ball"])
def test_a_slope_of_tiles_is_as_fast_as_the_formula(open_game, engine, mover):
    game, tile = open_game(engine), pe.Body.mesh(prism([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.4), (-0.5, 0.6)]))
    for x in range(-1, 14):
        game.spawn(position=(x, -0.5 - 0.2 * x, 0), body=tile)
    thing = game.spawn(position=(0, 0.52, 0), body=MOVERS[mover])
    thing.roll = -np.degrees(np.arctan(0.2))
    game.step(180, draw=False)
    assert thing.body.velocity.x == pytest.approx(3 * 9.81 * 0.2 / 1.04, rel=0.01)


def test_only_a_closed_convex_mesh_is_filled():
    dented = [*BEVELLED[:5], (0, 0.2), BEVELLED[5]]
    meshes = prism(BEVELLED), prism(BEVELLED, closed=False), prism(dented)
    assert [filling(pe.Body.mesh(mesh), in_3d=True) is not None for mesh in meshes] == [True, False, False]


def test_only_the_faces_between_cubes_are_dropped():
    floor = pe.Mesh.merge([pe.Mesh(CUBE.positions + np.array(place), CUBE.triangles) for place in PLACES])
    assert len(exposed(floor.positions.astype(float), floor.triangles)) == 2 * (2 * 12 * 3 + 2 * (12 + 3))


def test_a_mesh_of_a_cube_is_still_a_room(open_game, engine):
    game = open_game(engine)
    game.spawn(position=(0, 3, 0), scale=6, body=pe.Body.mesh(CUBE))
    ball = game.spawn(position=(0, 3, 0), body=pe.Body.sphere(0.5))
    ball.body.velocity = (5, 0, 0)
    game.step(120, draw=False)
    assert ball.y == pytest.approx(0.5, abs=0.05)
    assert 1 < ball.x < 2.55


def test_a_ray_from_inside_it_hits_its_wall(open_game, engine):
    game = open_game(engine)
    game.spawn(scale=6, body=pe.Body.mesh(CUBE))
    assert game.physics.raycast((1, 0.2, 0), (1, 0, 0)).distance == pytest.approx(2, abs=0.01)


def test_a_wall_with_two_sides_still_stands(open_game, engine):
    game = open_game(engine)
    corners = [(2, 0, -2), (2, 0, 2), (2, 2, 0), (-9, 0, 0)]
    game.spawn(body=pe.Body.mesh(pe.Mesh(corners, [(0, 1, 2), (0, 2, 1), (0, 3, 1)])))
    ball = game.spawn(position=(0, 0.5, 0), body=pe.Body.sphere(0.5))
    ball.body.velocity = (5, 0, 0)
    game.step(40, draw=False)
    assert ball.x < 1.55


@pytest.mark.parametrize("sides", [4, 6])
@pytest.mark.parametrize("x", [0, 0.3, 37])
def test_a_hull_does_not_sink_into_a_large_box(world, x, sides):
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    points = [(0.7 * np.cos(angle), y, 0.7 * np.sin(angle)) for angle in angles for y in (-0.5, 0.5)]
    hull = world.spawn(position=(x, 0.5, 0), body=pe.Body.hull(points, friction=0))
    hull.body.velocity = (4, 0, 0)
    for _ in range(120):
        world.step(draw=False)
        assert hull.y == pytest.approx(0.5, abs=0.02)
