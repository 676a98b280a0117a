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


@given(seeds)
@settings(max_examples=3)
def test_many_objects_are_found_however_they_come_move_and_go(seed):
    """Enough of them, for long enough, to settle into the tree, leave it and settle again."""
    rng, cube = np.random.default_rng(seed), pe.Mesh.cube()

    def spawn(count):
        return [game.spawn(cube, position=place, scale=1e-6) for place in rng.uniform(-60, 60, (count, 3)).tolist()]

    with small_game((16, 12)) as game:
        things = spawn(2500) + [game.spawn(cube, position=(far, 0, 0)) for far in (1e9, -1e30)]
        for _ in range(5):
            aim(game.camera, rng, 0)
            game.step(int(rng.choice([1, 130])))
            shown = [thing for thing in things if thing.visible]
            places, seen = np.array([thing.position for thing in shown]), {id(e.owner) for e in game.stats.by_object()}
            least, most = (references.spheres_in_view(game, places, radius) for radius in (0, 0.01))
            found = np.array([id(thing) in seen for thing in shown])
            assert (least <= found).all()
            assert (found <= most).all()
            assert game.stats.visible == found.sum()
            rng.shuffle(things)
            for thing in things[:800]:
                thing.position, thing.visible = rng.uniform(-60, 60, 3).tolist(), rng.random() < 0.8
                thing.scale = 1e-6
            for thing in things[-300:]:
                thing.destroy()
            things[-300:] = spawn(300)


def test_a_static_crowd_large_enough_for_a_tree_shows_what_a_moving_one_does(new_game):
    places, counts = np.random.default_rng(0).uniform(-150, 150, (70_000, 3)), []
    for static in (False, True):
        game = new_game()
        game.spawn_many(pe.Mesh.cube(), places, static=static)
        aim(game.camera, np.random.default_rng(1), 0)
        game.step()
        counts.append(game.stats.visible)
    assert counts[0] == counts[1] > 0
