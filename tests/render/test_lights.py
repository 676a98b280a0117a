"""Lights, highlights and shadows, against their formulas."""

import numpy as np
import pytest
from helpers import flat, picture

import pyengine as pe

DARK = pe.Sun(color="black", ambient="black")


def over_a_floor(new_game, renderer, cells=1, **look):
    """It sees 16 m of a far larger floor, from above. Returns the game, and the place of each pixel."""
    game = new_game(size=(160, 160), renderer=renderer)
    game.sun, game.camera.position, game.camera.pitch, game.camera.fov = DARK, (0, 8, 0), -90, 90
    game.spawn(pe.Mesh.plane(cells), scale=300, yaw=17, position=(40, 0, 0), material=pe.Material(**look))
    z, x = (np.mgrid[:160, :160] - 79.5) / 10
    return game, np.stack([x, 0 * x, z], axis=2)


def lambert(places, light):
    way = np.array(light.world_position) - places
    distance = np.linalg.norm(way, axis=2)
    share = np.clip(1 - (distance / light.range) ** 2, 0, 1) ** 2 * way[..., 1] / distance
    if light.cone:
        outer, inner = np.cos(np.radians([light.cone / 2, light.cone * 0.3]))
        share *= np.clip((-way @ np.array(light.forward) / distance - outer) / (inner - outer), 0, 1)
    return share[..., None] * light.color[:3] * light.brightness


@pytest.mark.parametrize("cells", [1, 100])
def test_a_point_and_a_spot_add_up(new_game, renderer, cells):
    game, places = over_a_floor(new_game, renderer, cells)
    point = game.add_light(position=(-2, 2, 1), color=(255, 128, 0), range=6)
    spot = game.add_light(color="blue", cone=60, pitch=-60, range=12, parent=game.spawn(position=(3, 4, 2), yaw=20))
    error = np.abs(picture(game) - lambert(places, point) - lambert(places, spot))
    assert error.mean() < (0.3 if renderer == "gl" else 1.5)
    assert error.max() < (2 if renderer == "gl" else 60)


def test_splitting_leaves_no_cracks_and_is_the_same_in_every_kernel(new_game, kernels):
    game, _ = over_a_floor(new_game, "software", 40)
    game.background, game.sun = "red", pe.Sun(color="black", ambient="navy")
    light = game.add_light(color="green", range=3)
    for step in range(30):
        light.position, game.camera.yaw = (step / 3 - 5, 1, step % 7 - 3), 11 * step
        assert picture(game)[..., :2].max(axis=(0, 1)).tolist() == [0, pytest.approx(101, abs=9)]


def test_a_baked_surface_takes_lights_as_a_lit_one_does(new_game, renderer):
    pictures = []
    for look in ({"color": (200, 200, 200)}, {"color": (80, 80, 80), "lit": "baked"}, {"color": "gray", "lit": False}):
        game, _ = over_a_floor(new_game, renderer, **look)
        game.sun = pe.Sun((0, -1, 0), (51, 51, 51), (51, 51, 51))
        game.add_light(position=(0, 2, 0), brightness=0.5)
        pictures.append(picture(game))
    assert np.abs(pictures[0] - pictures[1]).max() <= 1 < np.ptp(pictures[0])
    assert np.ptp(pictures[2]) == 0


@pytest.mark.parametrize(("platform", "limit"), [("handheld", 8), ("ps1", 3), ("desktop", 16)])
def test_a_view_keeps_the_nearest_lights_that_it_can_see(new_game, platform, limit):
    game = new_game(platform)
    game.sun = DARK
    game.spawn(pe.Mesh.quad(), position=(0, 0, -5), scale=2)
    near = game.add_light(position=(0, 0, -4), range=3)
    for place in [(0, 0, 3.5)] * 20 + [(0, 0, -20)] * 20:
        game.add_light(position=place, range=3)
    assert picture(game).max() > 150
    assert game._runtime.view.eyes[0].lamps == limit
    for _ in range(limit):
        game.add_light(position=(0, 0, -1), range=3)
    assert picture(game).max() == 0
    near.destroy()
    with pytest.raises(pe.StateError):
        near.range = 2


def test_a_highlight_is_where_the_sun_is_mirrored(new_game, renderer):
    game = new_game(size=(101, 101), renderer=renderer)
    game.sun, game.camera.orthographic = pe.Sun((-1, 0, 0), "white", "black"), 2
    game.spawn(pe.Mesh.sphere(48), position=(0, 0, -3), scale=2, material=pe.Material(color="black", shine=0.5))
    seen = picture(game)[..., 0]
    down, across = np.nonzero(seen > 0.8 * seen.max())
    assert (across.mean(), down.mean(), seen.max()) == pytest.approx((50 + 50.5 * 0.5**0.5, 50, 128), abs=5)
    assert seen[:, :55].max() == 0


def test_a_texture_scrolls_with_the_time_of_play(new_game, renderer):
    game, stripes = new_game(size=(8, 8), renderer=renderer), np.arange(8).reshape(1, 8) * 30
    game.camera.orthographic = 1
    game.spawn(pe.Mesh.quad(), position=(0, 0, -1), material=flat(texture=pe.Texture(stripes), scroll=(-0.5, 0)))
    game.step(45)
    game.paused = True
    game.step(20)
    assert picture(game)[4, :, 0].tolist() == np.roll(stripes[0], 3).tolist()


@pytest.mark.parametrize("look", [{}, {"lit": "baked", "color": (204, 204, 204)}])
def test_the_sun_casts_real_shadows_in_gl_and_blobs_stand_in_elsewhere(new_game, renderer, look):
    game, _ = over_a_floor(new_game, renderer, **look)
    game.sun = pe.Sun((0.6, -0.8, 0), (128, 128, 128), (102, 102, 102), shadows=40)
    box = game.spawn(pe.Mesh.cube(), position=(-2, 4, 0), scale=(2, 0.01, 2))
    pe.blob_shadow(game.spawn(position=(0, 0, 5)), (2, 2))
    game.step()
    seen, real = picture(game)[..., 0], renderer == "gl"
    assert seen[80, [78, 83, 97, 102]] == pytest.approx([204, *[102 if real else 204] * 2, 204], abs=2)
    assert np.ptp(seen[:50]) <= 1
    assert (seen[130, 80] > 200) == real == any(asset.name == "shadow map" for asset in game.memory.assets)
    box.visible = False
    assert picture(game)[80, 90, 0] > 200


def test_scenery_has_soft_shadows_or_real_ones(new_game, renderer):
    game = new_game(size=(160, 160), renderer=renderer)
    game.sun, game.camera.position, game.camera.pitch = pe.Sun((0.6, -0.8, 0), shadows=120), (0, 20, 0), -90
    game.camera.orthographic = 16
    scenery = pe.Scenery(pe.Terrain(pe.Heightmap(np.zeros((2, 2))), size=(400, 400), cell=50))
    post = pe.Mesh.cube().transformed(pe.Mat4.translate((0, 3, 0)) @ pe.Mat4.scale((1, 6, 1)))
    scenery.add(post, position=(1, 0, 3), blobs=True)
    scenery.add(post, position=(1, 0, -3), casts=False)
    game.spawn(scenery)
    seen = picture(game).sum(axis=2)
    assert seen[110, 108] < 0.8 * seen[110, 72]
    assert seen[50, 108] == pytest.approx(seen[110, 72], abs=4)


def test_a_game_with_shadows_has_one_state_on_both_renderers(new_game, gl):
    hashes = set()
    for renderer in ("gl", "software"):
        with new_game(renderer=renderer) as game:
            game.sun = pe.Sun(shadows=120)
            scenery = pe.Scenery(pe.Terrain(pe.Heightmap(np.zeros((2, 2))), size=(400, 400), cell=50))
            scenery.add(pe.Mesh.cube(), position=(1, 0, 3), blobs=True)
            scenery.add(pe.Mesh.cube(), position=(1, 0, -3), casts=False)
            game.spawn(scenery)
            hashes.add(game.state_hash())
    assert len(hashes) == 1
