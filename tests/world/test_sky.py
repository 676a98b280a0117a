import numpy as np
import pytest
from helpers import flat, picture

import pyengine as pe
from pyengine.world import Sky


@pytest.fixture
def game(new_game, renderer):
    return new_game(renderer=renderer)


def ahead(game, yaw, pitch):
    game.camera.yaw, game.camera.pitch = yaw, pitch
    return picture(game)


def test_a_gradient_stays_centred_and_behind_everything(game):
    game.spawn(Sky.gradient("blue", "white", "red"))
    game.fog, game.camera.far = pe.Fog("black", 1, 5), 10
    assert ahead(game, 0, 90)[32, 48].tolist() == [0, 0, 255] and ahead(game, 0, -90)[32, 48].tolist() == [255, 0, 0]
    home = ahead(game, 30, 0)
    assert home[31, 48] == pytest.approx(255, abs=2)
    game.camera.position = (9000, -700, 4000)
    assert np.abs(picture(game) - home).max() <= 1
    game.spawn(pe.Mesh.cube(), position=game.camera.to_world((0, 0, -9)), material=flat("lime", fog=False))
    assert picture(game)[32, 48].tolist() == [0, 255, 0]


def test_each_face_of_a_box_is_in_place_and_upright(game):
    corners = np.array([[0, 80], [160, 240]])
    game.spawn(Sky.box([pe.Texture(np.dstack([corners, 0 * corners + 40 * k, 0 * corners])) for k in range(6)]))
    game.background = "blue"
    for k, angles in enumerate([(0, 0), (-90, 0), (180, 0), (90, 0), (0, 90), (0, -90)]):
        view = ahead(game, *angles)
        assert view[32, 48, 1] == 40 * k and (view[np.ix_([20, 44], [36, 60])][..., 0] == corners).all()
    assert not ahead(game, 45, 35)[..., 2].any()


def test_a_panorama_maps_angles_to_texels(game):
    game.spawn(
        Sky.panorama(pe.Texture(np.dstack([*np.meshgrid(np.arange(256), np.arange(256)), np.zeros((256, 256), int)])))
    )
    for yaw, pitch in ((0, 0), (-90, 30), (135, -50)):
        wanted = 256 * np.array([0.5 - yaw / 360, 0.5 - pitch / 180])
        assert ahead(game, yaw, pitch)[32, 48, :2] == pytest.approx(wanted, abs=2)


def test_layers_move_as_if_at_their_distance_with_the_nearer_on_top(game):
    for channel, distance in enumerate((1000, 4000)):
        stripe = np.zeros((1, 64, 4), int)
        stripe[0, 31:33, [channel, 3]] = 255
        game.spawn(Sky.layer(pe.Texture(stripe), distance=distance, height=distance / 4, center=(500, 0, 0)))
    game.camera.position, game.camera.far = (500, 0, 0), 50
    assert picture(game)[26, 48].tolist() == [255, 0, 0]
    game.camera.x += 400
    row, focal = picture(game)[26], 32 / np.tan(np.radians(30))
    for channel, distance in enumerate((1000, 4000)):
        assert np.flatnonzero(row[:, channel]).mean() + 0.5 == pytest.approx(48 - focal * 400 / distance, abs=1)


def test_a_ridge_rises_to_its_height(game):
    game.spawn(Sky.ridge("red", "red", distance=1000, height=300))
    game.camera.fov = 40
    tops = [32 - ahead(game, yaw, 0)[:, 48, 0].argmax() for yaw in range(0, 360, 5)]
    assert max(tops) == pytest.approx(0.3 * 32 / np.tan(np.radians(20)), abs=3) and 2 < min(tops) < 10


def test_a_box_needs_six_textures():
    with pytest.raises(pe.BadValueError, match="six"):
        Sky.box([pe.Texture([[0]])] * 5)
