"""Rays, sphere casts and overlaps, against Bullet's answers and plain NumPy's."""

import math

import numpy as np
import pytest
from helpers import seeds, small_game
from hypothesis import given, settings
from levels import depth_in, random_things, rolling_land
from pytest import approx

import pyengine as pe

DOWN = (0, -1, 0)


def random_rays(rng, count):
    starts = rng.normal(size=(count, 3))
    starts *= 20 / np.linalg.norm(starts, axis=1, keepdims=True)
    return zip(starts, rng.uniform(-5, 5, (count, 3)) - starts, strict=True)


@settings(max_examples=10)
@given(seeds)
def test_rays_end_where_bullets_do(seed):
    pybullet, rng = pytest.importorskip("pybullet"), np.random.default_rng(seed)
    with small_game(physics="bullet") as game, small_game() as plain:
        things, twins = (random_things(each, np.random.default_rng(seed), 12) for each in (game, plain))
        dynamics, differ = game._runtime.collision.dynamics, 0
        owners = {solid.handle: owner for owner, solid in dynamics.solids.items()}
        for start, way in random_rays(rng, 60):
            length = 2 * np.linalg.norm(way)
            hit, twin = (each.physics.raycast(start, way, length) for each in (game, plain))
            assert (hit and (things.index(hit.other), hit.point)) == (twin and (twins.index(twin.other), twin.point))
            (row,) = pybullet.rayTest(start, start + 2 * way, physicsClientId=dynamics.engine._client)
            handle, _, share, _, normal = row
            if (hit and hit.other) is not owners.get(handle):
                differ += 1
            elif hit is not None:  # Bullet's hulls have a margin, and it stops within a tolerance of a round shape
                assert (hit.distance - share * length) * hit.normal.dot(way / length * 2) == approx(0, abs=0.02)
                differ += hit.normal.dot(normal) < 0.9
        assert differ <= 3  # at silhouettes and edges


@settings(max_examples=20)
@given(seeds)
def test_a_ball_stops_where_it_first_touches(seed):
    rng = np.random.default_rng(seed)
    with small_game() as game:
        things = random_things(game, rng, 8, hulls=False)
        for start, way in random_rays(rng, 8):
            radius, way = rng.uniform(0.05, 1), way / np.linalg.norm(way)
            hit = game.physics.sphere_cast(start, radius, way, 40)
            path = start + np.linspace(0, 40 if hit is None else hit.distance, 60)[:, None] * way
            assert depth_in(things, path, radius).max() < 1e-5
            if hit is not None:
                assert depth_in([hit.other], path[-1:], radius)[0] == approx(0, abs=1e-5)
                assert tuple(hit.point + hit.normal * radius) == approx(path[-1], abs=1e-4)


@settings(max_examples=20)
@given(seeds)
def test_overlaps_keep_up_with_things_that_move_come_and_go(seed):
    rng = np.random.default_rng(seed)
    with small_game() as game:
        things = random_things(game, rng, 15, hulls=False)
        if seed % 2:
            game.step(draw=False)
        for _ in range(8):
            things.pop(rng.integers(len(things))).destroy()
            things += random_things(game, rng, 1, hulls=False)
            for thing in things[::3]:
                thing.position += rng.normal(size=3)
            centre, radius = rng.uniform(-5, 5, 3), rng.uniform(0.5, 3)
            expected = [thing for thing in things if depth_in([thing], centre[None], radius)[0] > 0]
            assert game.physics.overlapping(pe.Body.sphere(radius), centre) == expected


def test_no_ray_slips_between_triangles(game):
    game.spawn(body=pe.Body.mesh(rolling_land(16, 16, 1)), scale=(1.3, 1, 0.7), position=(1e4, 0, 0))
    for x, z in np.ndindex(13, 13):
        assert game.physics.raycast((1e4 + 1.3 * (x - 6) / 2, 9, 0.7 * (z - 6) / 2), DOWN) is not None


@pytest.mark.parametrize("body", [pe.Body.box((4, 2, 4), static=True), pe.Body.mesh(pe.Mesh.cube())])
def test_a_ray_from_a_surface_meets_it_only_going_in(any_game, body):
    floor = any_game.spawn(position=(0, -body.size.y / 2, 0), body=body)
    hit = any_game.physics.raycast((0.1, 0, 0.2), DOWN)
    assert (hit.other, hit.distance, hit.normal) == (floor, approx(0, abs=1e-6), (0, 1, 0))
    assert any_game.physics.raycast((0.1, 0, 0.2), (0, 1, 0)) is None


def test_casts_pass_triggers_other_layers_and_what_they_ignore(any_game):
    options = [{"trigger": True}, {"static": True, "layer": 2}, {"kinematic": True}, {"static": True}]
    things = [any_game.spawn(position=(3 * i, 0, 0), body=pe.Body.box(1, **each)) for i, each in enumerate(options)]
    physics, ray = any_game.physics, ((-5, 0, 0), (1, 0, 0))
    assert physics.raycast(*ray).other is things[1]
    assert physics.raycast(*ray, layers=[0]).other is things[2]
    assert physics.raycast(*ray, layers=[0], ignore=things[2]).other is things[3]
    assert physics.raycast(*ray, 7.4) is None
    assert physics.sphere_cast((-5, 0.9, 0), 0.5, (1, 0, 0)).distance == approx(7.2)
    assert physics.overlapping(pe.Body.box((4, 1, 1)), (1.5, 0, 0)) == things[:2]


def test_a_model_is_solid_in_all_its_parts_and_follows_its_parent(game):
    parts = [(pe.Mesh.cube().transformed(pe.Mat4.translate((x, 0, 0))), pe.Material()) for x in (-2, 2)]
    parent = game.spawn()
    game.spawn(body=pe.Body.mesh(pe.Model(parts)), parent=parent)
    parent.y, parent.scale = 3, (1, 2, 1)
    heights = [(hit := game.physics.raycast((x, 9, 0), DOWN)) and hit.point.y for x in (-2, 0, 2)]
    assert heights == [approx(4), None, approx(4)]


def test_terrain_is_solid_where_it_is_drawn(game):
    terrain = pe.Terrain(pe.Heightmap(np.random.default_rng(0).uniform(0, 3, (17, 17))), size=(32, 32))
    game.physics.add_scenery(terrain=terrain)
    for x, z in np.random.default_rng(1).uniform(-15, 15, (50, 2)):
        assert game.physics.raycast((x, 50, z), DOWN).point.y == approx(terrain.height_at(x, z), abs=1e-6)


def test_a_grid_is_solid_and_its_door_opens(game):
    cells = np.ones((3, 7), int)
    cells[1, 1:6], cells[1, 3] = 0, pe.GridMap.DOOR
    grid = pe.GridMap(cells)
    with pytest.raises(pe.StateError, match="spawn the grid"):
        game.physics.add_scenery(grid=grid)
    game.spawn(grid)
    solid, ray = game.physics.add_scenery(grid=grid), ((1.5, 0.5, 1.5), (1, 0, 0))
    assert game.physics.raycast(*ray).distance == approx(2)
    assert game.physics.raycast(ray[0], DOWN).distance == approx(0.5)
    grid.slide_door((3, 1))
    game.step(60, draw=False)
    assert game.physics.raycast(*ray).distance == approx(4.5)
    solid.destroy()
    assert game.physics.raycast(*ray) is None


@pytest.mark.parametrize("points", [[(0, 0, 0)] * 3, [(0, 0, 0), (1, 0, 0), (2, 0, 0)]], ids=["a point", "a line"])
@pytest.mark.parametrize("scale", [1, 0])
def test_a_mesh_with_no_area_is_harmless(game, points, scale):
    game.spawn(body=pe.Body.mesh(pe.Mesh(points, [(0, 1, 2)])))
    game.spawn(body=pe.Body.mesh(pe.Mesh.cube()), position=(0, 9, 0), scale=scale)
    hero = game.spawn(position=(0, 1, 0), body=pe.Body.character())
    game.step(60, draw=False)
    assert game.physics.raycast((0, 1, 0), DOWN, ignore=hero) is None
    assert hero.y == approx(1 - 9.81 / 2)


@pytest.mark.parametrize("layout", ["a line along Z", "a grid", "shuffled", "a huge floor too"])
def test_a_query_looks_at_few_bodies_however_they_lie(game, layout):
    places = [(0, 0, 2 * i) if "line" in layout else (2 * (i % 64), 0, 2 * (i // 64)) for i in range(4096)]
    if layout == "shuffled":
        np.random.default_rng(0).shuffle(places)
    tile = pe.Body.box(1, static=True)
    for place in places:
        game.spawn(position=place, body=tile)
    if "floor" in layout:
        game.spawn(position=(0, -2, 0), body=pe.Body.box((1e4, 1, 1e4), static=True))
    game.step(draw=False)
    colliders = game._runtime.collision.colliders
    before = colliders.visits
    assert all(game.physics.raycast((x, 5, z), DOWN).distance == approx(4.5) for x, _, z in places[::16])
    assert (colliders.visits - before) / 256 < 6 * math.log2(4096)


def test_a_mesh_is_in_the_ledger_once(game):
    body = pe.Body.mesh(rolling_land(32, 32, 1))
    things = [game.spawn(body=body, name="land") for _ in range(3)]
    (charge,) = (each for each in game.memory.assets if "collision" in each.name)
    assert 2048 * (12 + 12 + 16) < charge.bytes < 2048 * 70
    for thing in things:
        thing.destroy()
    assert not [each for each in game.memory.assets if "collision" in each.name]
