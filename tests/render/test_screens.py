"""The lower screen, stereo, the debug views and the counters."""

import numpy as np
import pytest
import references
from helpers import flat, picture, pixel_plane
from pytest import approx

import pyengine as pe


def rectangle(game, left, top, right, bottom, depth=2, **options):
    corners = pixel_plane(game, [(left, top), (right, top), (left, bottom), (right, bottom)], depth)
    return game.spawn(pe.Mesh(corners, pe.Mesh.quad().triangles), **{"material": flat()} | options)


def test_the_lower_screen_is_under_the_main_one_and_has_the_touch(new_game, renderer):
    game, clicks = new_game("handheld", renderer=renderer), []
    game.background = "red"
    game.lower.sprite(None, color="blue")
    game.hud.button("up", lambda: clicks.append("up"), anchor="top-left")
    game.lower.button("down", lambda: clicks.append("down"), anchor="top-left")
    both = np.asarray(game.screenshot("both"))
    assert (game.screenshot("lower").size, both.shape) == ((320, 240), (480, 400, 3))
    assert both[[200, 400, 400, 400], [200, 39, 40, 359]].tolist() == [[255, 0, 0], [0, 0, 0], [0, 0, 255], [0, 0, 255]]
    for point, touch in (((5, 5), None), ((45, 246), None), (None, None), ((45, 290), (5, 50))):
        game._runtime.events.pointer(point)
        game.step()
        assert game.input.touch == touch
    game.input.press(pe.Key.A)
    game.step()
    assert clicks == ["down", "up"]
    assert new_game("desktop").lower is None


@pytest.mark.parametrize("depth", [2, 4, 40])
def test_stereo_separates_what_is_not_at_the_convergence(new_game, renderer, depth):
    wide, mixed = (new_game(renderer=renderer, stereo=mode) for mode in ("side-by-side", "anaglyph"))
    for game in (wide, mixed):
        game.camera.eye_distance, game.camera.convergence = 1, 4
        rectangle(game, 40, 20, 56, 40, depth)
    left, right = np.split(picture(wide), 2, axis=1)
    apart = left[30, :, 0].nonzero()[0].mean() - right[30, :, 0].nonzero()[0].mean()
    assert apart == approx(references.focal_length(wide) * (1 / depth - 1 / 4), abs=1)
    assert np.array_equal(picture(mixed), np.dstack([left[..., 0], right[..., 1:]]))


def test_stereo_doubles_the_work_and_the_buffers(new_game):
    counts = []
    for stereo in (None, "anaglyph"):
        game = new_game("handheld", stereo=stereo)
        rectangle(game, 100, 100, 200, 200, depth=8)
        game.hud.sprite(None, size=(5, 5))
        game.step()
        counts.append((game.stats.triangles, game.stats.draw_calls, game.stats.pixels, game.memory.pools["vram"].used))
    assert np.subtract(counts[1], counts[0]).tolist() == [*counts[0][:3], 400 * 240 * 8]


def test_pixels_are_counted_exactly_for_each_object(kernels, new_game):
    game = new_game()
    rectangle(game, -50, 10, 30, 20, name="cut")
    rectangle(game, 0, 0, 20, 20, depth=5, name="hidden")
    rectangle(game, 50, 30, 57, 33, material=flat(blend="add"), name="glow")
    game.spawn_many(pe.Mesh.cube(), [(0, 0, -900), (9, 0, -900), (0, 0, 9)], scales=0.001, name="specks")
    game.hud.sprite(None, size=(3, 3))
    game.step()
    assert (game.stats.pixels, game.stats.blended_pixels, game.stats.vertices) == (730, 30, 64)
    assert {share.owner.name: share[1:] for share in game.stats.by_object()} == {
        "cut": (2, 1, 300), "hidden": (2, 1, 400), "glow": (2, 1, 21), "specks": (24, 1, 0),
    }  # fmt: skip


def test_only_what_moves_is_computed_again(game):
    things = [game.spawn() for _ in range(50)]
    game.spawn(parent=things[0])
    game.step()
    things[0].x = things[1].x = 1
    game.step()
    assert game.stats.moved == 3


def test_overdraw_is_hotter_where_layers_pile_up(new_game, renderer):
    game = new_game(renderer=renderer)
    game.background = "blue"
    for layer in range(3):
        rectangle(game, 20 * layer + 10, 0, 96, 64, depth=2 + layer, material=flat("lime"))
    game.step()
    before = repr(game.stats), game.stats.pixels
    game.debug.view = "overdraw"
    heat = picture(game)[32, [5, 20, 40, 60]]
    assert heat == approx(np.outer(range(4), heat[1]), abs=2)
    assert heat[1].any()
    assert (repr(game.stats), game.stats.pixels) == before


@pytest.mark.parametrize("transform", ["float", "fixed"])
@pytest.mark.parametrize(("view", "diagonal"), [("wireframe", True), ("bounds", False)])
def test_outlines(new_game, renderer, transform, view, diagonal):
    game = new_game(renderer=renderer, transform=transform)
    rectangle(game, 20.5, 10.5, 60.5, 50.5, depth=30, material=flat("black"))
    game.debug.view = view
    lit = picture(game).any(axis=2)
    assert lit[[10, 50], 22:59].all() and lit[12:49, [20, 60]].all()
    assert lit[12:49, 22:59].any() == diagonal
    assert not lit[:9].any()


def test_a_frozen_frustum_keeps_culling_as_it_was(game):
    game.camera.far = 30
    game.spawn(pe.Mesh.cube(), position=(0, 0, -5), material=flat("red"))
    game.spawn_many(pe.Mesh.cube(), [(0, 0, 5)], material=flat("blue"))
    game.debug.frozen = True
    game.step()
    game.camera.position, game.camera.pitch = (0, 20, 0), -90
    colors = {tuple(color) for color in picture(game).reshape(-1, 3)}
    assert colors == {(0, 0, 0), (255, 0, 0), (255, 64, 255)}
    game.debug.frozen = False
    game.step()
    assert game.stats.visible == 2


@pytest.mark.parametrize(("platform", "calls"), [("desktop", 2), ("handheld", 1), ("ps1", 21)])
def test_draw_calls_are_those_of_the_platform(new_game, platform, calls):
    game, cube = new_game(platform, renderer="software"), pe.Mesh.cube()
    for x in range(10):
        game.spawn(cube, position=(x - 5, 0, -20))
    game.spawn_many(cube, [(x - 5, 2, -20) for x in range(10)])
    game.spawn_many(pe.Mesh.sphere(12), [(x - 5, -2, -20) for x in range(10)] + [(0, 0, 20)], static=True)
    game.step()
    assert game.stats.draw_calls == sum(share.draw_calls for share in game.stats.by_object()) == calls


def test_the_hud_counts_as_triangles(game):
    game.hud.text("abc", shadow=False)
    game.step()
    assert (game.stats.triangles, game.stats.vertices, game.stats.draw_calls) == (6, 12, 1)
