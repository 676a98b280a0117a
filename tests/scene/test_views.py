"""Levels of detail, billboards, backdrops and assemblies."""

import numpy as np
import pytest
import references
from helpers import flat, picture
from pytest import approx

import pyengine as pe
from pyengine.assets.lod import Sides

COLORS = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)]


@pytest.fixture
def game(new_game, renderer):
    return new_game(renderer=renderer)


def middle(game):
    return tuple(picture(game)[32, 48])


def spawn(game, visual, crowd, yaw=0, scale=1):
    if crowd:
        return game.spawn_many(visual, [(0, 0, 0)], yaws=yaw, scales=scale)
    return game.spawn(visual, yaw=yaw, scale=scale)


@pytest.mark.parametrize("crowd", [False, True])
def test_the_level_of_detail_follows_the_distance(game, crowd):
    near, far = (pe.Model([(pe.Mesh.cube(), flat(color))]) for color in COLORS[:2])
    spawn(game, pe.Lod([(near, 5), (far, 10)]), crowd)
    assert [middle(game) for game.camera.z in (4.9, 5.6, 9.9, 10.6)] == [COLORS[0], COLORS[1], COLORS[1], (0, 0, 0)]
    assert (game.stats.visible, game.stats.culled) == (0, 1)


@pytest.mark.parametrize("crowd", [False, True])
def test_the_side_follows_the_camera(game, crowd):
    sides = Sides(pe.Model([(pe.Mesh.quad(), flat(color, billboard="upright")) for color in COLORS]))
    spawn(game, sides, crowd, yaw=30)
    for game.camera.yaw, side in ((30, 0), (70, 0), (80, 1), (210, 2), (-50, 3), (-10, 0)):
        game.camera.position = references.orientation(game.camera.yaw) @ (0, 0, 3)
        assert (middle(game), game.stats.triangles) == (COLORS[side], 2)


@pytest.mark.parametrize(("billboard", "height"), [("screen", 1), ("upright", 0.5)])
def test_a_billboard_faces_the_camera(game, billboard, height):
    game.spawn(pe.Mesh.quad(), yaw=77, scale=(2, 1, 1), material=flat(billboard=billboard))
    game.camera.yaw, game.camera.pitch, game.camera.fov = 200, -60, 2
    game.camera.position = references.orientation(200, -60) @ (0, 0, 60)
    y, x = picture(game).any(axis=2).nonzero()
    metre = references.focal_length(game) / 60
    assert (np.ptp(x) + 1, np.ptp(y) + 1) == approx((2 * metre, height * metre), abs=1.1)


def test_a_billboard_is_not_culled_by_its_unturned_shape(game):
    game.camera.yaw = 90
    game.spawn(pe.Mesh.quad(), position=(-5, 0, 14), scale=(24, 1, 0.01), material=flat(billboard="screen"))
    assert picture(game).any()


@pytest.mark.parametrize("size", [0.05, 5000])
def test_a_backdrop_is_behind_everything_whatever_its_size(game, size):
    game.camera.position, game.camera.near, game.camera.far = (9000, 50, 0), 1, 100
    game.fog = pe.Fog("white", 200, 300)
    game.spawn(pe.Backdrop(pe.Mesh.sphere(40)), scale=size, material=flat("blue", two_sided=True))
    assert (picture(game) == (0, 0, 255)).all()
    game.spawn(pe.Mesh.quad(), position=(9000, 50, -98), scale=9, material=flat("red"))
    assert middle(game) == (255, 0, 0)


def test_nearer_backdrops_move_faster_and_lie_on_top(game):
    for parallax, color in ((0.5, (255, 0, 0)), (0.1, (0, 255, 0)), (0, (0, 0, 255))):
        game.spawn(pe.Backdrop(pe.Mesh.quad(), parallax), position=(0, 0, -20), material=flat(color))
    assert middle(game) == (255, 0, 0)
    game.camera.x = 20
    columns = [picture(game)[32, :, channel].nonzero()[0].mean() + 0.5 for channel in range(3)]
    assert columns == approx(48 - np.array([0.5, 0.1, 0]) * references.focal_length(game), abs=0.6)


def test_an_assembly_goes_as_one(game):
    class Wood:
        name = "wood"

        def assemble(self, root):
            root.game.spawn(pe.Mesh.cube(), parent=root, position=(0, 0, -3))
            root.game.spawn_many(pe.Mesh.cone(), [(1, 0, -3)], parent=root)

    before, wood = game.memory.assets, game.spawn(Wood())
    game.step()
    assert (wood.name, game.stats.visible) == ("wood", 2)
    wood.destroy()
    assert game.memory.assets == before
