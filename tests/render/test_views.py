"""Each view must show what a whole game of its size would."""

import numpy as np
import pytest
from helpers import busy_scene, flat, picture

import pyengine as pe

QUARTERS = [(x, y, 0.5, 0.5) for y in (0, 0.5) for x in (0, 0.5)]


def furnish(game):
    busy_scene(game, np.random.default_rng(3))
    game.hud.clear()
    game.spawn(pe.Sky.gradient("blue", "white"))
    game.spawn(pe.Lod([(pe.Mesh.sphere(8), 5), (pe.Mesh.cube(), 50)]), position=(0, 1, -5))
    game.spawn(pe.Mesh.quad(), position=(1, 0, -4), material=flat("lime", billboard="upright"))
    game.add_light(position=(0, 1, -3))


def aim(camera, number):
    camera.far = 18
    camera.position, camera.yaw, camera.fov = (number - 1.5, 0.3, 2 - number), 9 * number - 12, 50 + 9 * number


def alike(a, b, renderer):
    return np.mean(np.abs(a - b).max(axis=2) > 1) <= (0.004 if renderer == "gl" else 0)


@pytest.mark.parametrize("size", [(128, 80), (102, 66)])
@pytest.mark.parametrize("way", ["plain", "retro", "orthographic"])
def test_four_views_are_four_games(new_game, renderer, size, way):
    def open_game(size):
        furnish(game := new_game(size=size, renderer=renderer))
        if way == "retro" and renderer == "software":
            game.retro.affine = game.retro.snap = game.retro.ordering_table = True
        return game

    game, (width, height) = open_game(size), (size[0] // 2, size[1] // 2)
    views = [game.view, *(game.add_view() for _ in range(3))]
    expected, triangles = np.zeros((size[1], size[0], 3), int), 0
    for number, (view, rect) in enumerate(zip(views, QUARTERS, strict=True)):
        view.rect, alone = rect, open_game((width, height))
        for each in (view, alone):
            aim(each.camera, number)
            each.camera.orthographic = 6 if way == "orthographic" else None
            each.hud.text(f"P{number} runs over the edge", (2, 2))
        expected[number // 2 * height :, number % 2 * width :][:height, :width] = picture(alone)
        triangles += alone.stats.triangles
    assert alike(picture(game), expected, renderer)
    assert game.stats.triangles == triangles


def test_each_eye_sees_each_view(new_game):
    game, alone = (new_game(size=size, stereo="side-by-side") for size in ((64, 80), (64, 40)))
    game.view.rect, second = (0, 0, 1, 0.5), game.add_view(rect=(0, 0.5, 1, 0.5))
    for each, view in ((game, second), (alone, alone)):
        furnish(each)
        aim(view.camera, 1)
        view.hud.text("2")
    assert np.array_equal(picture(game)[40:], picture(alone))


def test_the_screens_hud_lies_over_all_and_what_no_view_covers_is_black(new_game, renderer):
    game = new_game(size=(40, 40), renderer=renderer)
    game.background = "blue"
    game.hud.sprite(None, size=(40, 4), anchor="left", color="red")
    for rect in ((0, 0, 1, 1), (0, 0, 0.5, 1), (0, 0, 1, 1)):
        game.view.rect, right = rect, [0, 0, 255 * (rect[2] == 1)]
        assert picture(game)[[0, 0, 20, 20], [0, 39, 0, 39]].tolist() == [[0, 0, 255], right, [255, 0, 0], [255, 0, 0]]


def test_a_texture_shows_a_view_in_the_same_frame(new_game, renderer):
    game, alone = new_game(size=(96, 64), renderer=renderer), new_game(size=(50, 30), renderer=renderer)
    mirror = game.add_view(size=(50, 30))
    for each, view in ((game, mirror), (alone, alone)):
        furnish(each)
        aim(view.camera, 2)
    game.hud.sprite(mirror.texture)
    assert alike(picture(game)[:30, :50], picture(alone), renderer)
    mirror.mirrored = True
    for each in (game, alone):  # particles are not turned over
        next(thing for thing in each._runtime.scene.entities if isinstance(thing, pe.Emitter)).destroy()
    assert np.mean(np.abs(picture(game)[:30, :50] - picture(alone)[:, ::-1]).max(axis=2) > 30) < 0.03
    last = picture(game)[:30, :50]
    mirror.destroy()
    game.background = "red"
    assert np.array_equal(picture(game)[:30, :50], last)


def test_a_screen_in_the_world_may_show_itself(new_game, renderer):
    game = new_game(renderer=renderer)
    game.background, feed = "lime", game.add_view(size=(32, 32))
    game.spawn(pe.Mesh.quad(), position=(0, 0, -1.5), material=flat("gray", texture=feed.texture))
    game.step(4)
    assert {0, 64, 128, 255} <= {*picture(game)[32, :, 1].tolist(), 0}


def test_a_view_on_the_lower_screen(new_game):
    game = new_game("handheld")
    game.background, below = "blue", game.add_view(rect=(0, 0, 0.5, 1), screen="lower")
    clicks = []
    below.hud.button("go", lambda: clicks.append(1), size=(20, 20))
    assert np.asarray(game.screenshot("lower"))[0, [159, 160]].tolist() == [[0, 0, 255], [0, 0, 0]]
    for point in ((160, 120), None, (80, 120)):
        game.input.touch = point
        game.step()
    assert clicks == [1]


def test_hiding_is_for_one_view_and_ends_with_it(new_game):
    game = new_game(size=(64, 32))
    game.view.rect, second = (0, 0, 0.5, 1), game.add_view(rect=(0.5, 0, 0.5, 1))
    root = game.spawn(position=(0, 0, -3))
    game.spawn(pe.Mesh.cube(), material=flat("red"), parent=root)
    crowd = game.spawn_many(pe.Mesh.cube(), [(0, 0, -6)], material=flat("blue"))

    def middles():
        return [tuple(each) for each in picture(game)[16, [16, 48]]]

    second.hide(root)
    assert middles() == [(255, 0, 0), (0, 0, 255)]
    second.hide(crowd)
    game.view.hide(root)
    assert middles() == [(0, 0, 255), (0, 0, 0)]
    game.view.show(root)
    second.destroy()
    game.add_view(rect=(0.5, 0, 0.5, 1)).hide(game.spawn())
    assert middles() == [(255, 0, 0), (255, 0, 0)]


@pytest.mark.parametrize("snap", [False, True])
def test_an_orthographic_picture_has_one_scale_and_true_depths(new_game, renderer, snap):
    game = new_game(size=(80, 40), renderer=renderer)
    game.camera.orthographic, game.fog = 4, pe.Fog("black", 0, 100)
    game.retro.snap = snap and renderer == "software"
    for x, depth in ((-2, 10), (2, 75), (1.5, 75.01)):
        game.spawn(
            pe.Mesh.quad(), position=(x + 0.01, -0.01, -depth), scale=2, material=flat("red" if x == 1.5 else "white")
        )
    seen = picture(game)
    assert np.array_equal(np.nonzero(seen[20, :, 1])[0], [*range(10, 30), *range(50, 70)])
    assert np.array_equal(np.nonzero(seen[:, 60, 1])[0], range(10, 30))
    assert seen[20, [20, 55], 1] == pytest.approx([255 * 0.9, 255 * 0.25], abs=1.5)


@pytest.mark.parametrize("height", [None, 7])
@pytest.mark.parametrize("mirrored", [False, True])
def test_rays_and_projections_agree_with_the_picture(new_game, height, mirrored):
    game = new_game(size=(640, 720))
    view = game.add_view(rect=(0.25, 0.5, 0.75, 0.5))
    view.camera.position, view.camera.yaw, view.camera.roll, view.camera.orthographic = (1, 2, 3), 20, 30, height
    view.mirrored, ball = mirrored, game.spawn(pe.Mesh.sphere(), position=(-2, 3, -1), scale=0.2, material=flat())
    game.view.hide(ball)
    down, across = np.nonzero(picture(game)[..., 0])
    drawn = view.from_screen(((across.mean() + 0.5) / 3, (down.mean() + 0.5) / 3))
    assert tuple(view.project(ball.position)) == pytest.approx(tuple(drawn), abs=0.2)
    origin, direction = view.ray(view.project(ball.position))
    assert (ball.position - origin).cross(direction).length < 1e-9
    assert view.project(view.camera.to_world((0, 0, 1))) is view.from_screen((0, 0)) is None


def test_fading_and_flashing(new_game):
    game, ends = new_game(size=(8, 8)), []
    game.background, game.paused = "white", True
    game.view.rect, _ = (0, 0, 0.5, 1), game.add_view(rect=(0.5, 0, 0.5, 1))
    game.view.fade("black", 1, on_end=lambda: ends.append(game.tick))
    game.step(30)
    assert picture(game)[0, [0, 7], 0] == pytest.approx([128, 255], abs=2)
    game.step(40)
    game.view.flash("red", 0.5)
    assert (ends, picture(game)[0, 0].tolist()) == ([60], [255, 0, 0])
    game.step(31)
    assert picture(game).min() == 255
    assert game.stats.triangles == 0


def test_views_are_charged_and_end_with_the_scene(new_game):
    game = new_game("handheld")
    before = game.memory.pools["vram"].used
    mirror, game.view.rect = game.add_view(size=(100, 60)), (0, 0, 0.5, 1)
    assert game.memory.pools["vram"].used - before == 128 * 64 * (4 + 4)
    with pytest.raises(pe.BudgetError):
        game.add_view(size=(1024, 1024))
    for rect in ((0, 0, 1.1, 1), (0, 0, 0, 1), (-0.1, 0, 1, 1), (0, 0, 400, 120)):
        with pytest.raises(pe.BadValueError, match="fractions"):
            game.add_view(rect=rect)
    assert len(game._runtime.screens.views) == 2
    game.change_scene(lambda game: None)
    assert (mirror.exists, game.view.rect, game.memory.pools["vram"].used) == (False, (0, 0, 1, 1), before)
