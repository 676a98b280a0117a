import numpy as np
import pytest
import references
from helpers import flat, picture, seeds, small_game
from hypothesis import given, settings
from hypothesis import strategies as st

import pyengine as pe


def aim(camera, rng, middle):
    camera.position = middle + rng.uniform(-5, 5, 3)
    camera.yaw, camera.pitch, camera.roll = rng.uniform(-180, 180, 3)
    camera.fov, camera.near, camera.far = rng.uniform(20, 120), rng.uniform(0.1, 3), rng.uniform(10, 60)


def has_point_in_view(game, point_sets):
    points = np.asarray(point_sets)
    return references.spheres_in_view(game, points.reshape(-1, 3), 0).reshape(points.shape[:2]).any(axis=1)


@given(seeds, st.integers(1, 700), st.booleans(), st.sampled_from([0, 25_000]))
def test_a_crowd_keeps_what_its_spheres_put_in_view(kernels, seed, count, static, away):
    rng = np.random.default_rng(seed)
    with small_game() as game:
        aim(game.camera, rng, away)
        places = (away + rng.uniform(-40, 40, (count, 3))).astype("f4")
        game.spawn_many(pe.Mesh.cube(), places, static=static)
        game.step()
        radius, slack = np.sqrt(0.75), 0.01 + away * 2e-5
        least, most = (references.spheres_in_view(game, places, r).sum() for r in (radius, radius + slack))
        assert least <= game.stats.visible <= most
        assert game.stats.visible + game.stats.culled == count


@given(seeds, st.sampled_from([0, 25_000]))
@settings(max_examples=20)
def test_no_object_with_a_corner_in_view_is_dropped(kernels, seed, away):
    rng, cube = np.random.default_rng(seed), pe.Mesh.cube()
    with small_game() as game:
        aim(game.camera, rng, away)
        stretch = rng.uniform(0.3, 3, 3)
        parent, corners = game.spawn(position=(away,) * 3, scale=stretch), []  # which shears its children
        for _ in range(80):
            thing = game.spawn(cube, parent=parent, position=rng.uniform(-20, 20, 3), scale=rng.uniform(-6, 6, 3))
            thing.yaw, thing.pitch = rng.uniform(0, 360, 2)
            local = references.transform(thing.position, (thing.yaw, thing.pitch, 0), thing.scale)
            corners.append(references.moved(local, cube.positions) * stretch + away)
        game.step()
        everything = game.stats.visible
        for thing, seen in zip(parent.children, has_point_in_view(game, corners), strict=True):
            thing.visible = seen
        game.step()
        assert game.stats.visible == has_point_in_view(game, corners).sum() <= everything < 80


@given(seeds)
@settings(max_examples=15)
def test_cluster_culling_leaves_the_picture_whole(kernels, seed):
    rng, ball = np.random.default_rng(seed), pe.Mesh.sphere(64)
    with small_game() as game:
        aim(game.camera, rng, 0)
        game.camera.far = 200
        game.spawn(ball, scale=rng.uniform(40, 90, 3), yaw=rng.uniform(0, 360), material=flat(two_sided=True))
        assert (picture(game) == 255).all()
        assert 0 < game.stats.triangles < len(ball.triangles)


@pytest.mark.parametrize("static", [False, True])
def test_draw_distance(game, static):
    places = [(0, 0, -distance) for distance in (5, 19, 20.4, 22, 80)]
    game.spawn_many(pe.Mesh.cube(), places, static=static).draw_distance = 20
    for place in places:
        game.spawn(pe.Mesh.cube(), position=place).draw_distance = 20
    game.step()
    assert (game.stats.visible, game.stats.culled, game.stats.triangles) == (6, 4, 72)


def test_a_scaled_member_is_seen_from_further_off(game):
    crowd = game.spawn_many(pe.Mesh.cube(), [(30, 0, -10)], scales=1)
    assert not picture(game).any()
    crowd.scales[0], crowd.positions[0, 2] = 40, -30
    assert picture(game).any()
