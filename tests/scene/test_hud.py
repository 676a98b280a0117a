import numpy as np
import pytest
from helpers import picture
from PIL import Image, ImageDraw, ImageFont

import pyengine as pe


@pytest.mark.parametrize("scale", [1, 3])
def test_text_is_pillows_and_scales_with_the_screen(new_game, renderer, scale):
    game, want = new_game(renderer=renderer, size=(100 * scale, 240 * scale)), Image.new("L", (100, 240))
    label = game.hud.text("old", (-2, 3), anchor="top-right", shadow=False)
    picture(game)
    label.text = "Lap é 2\n世"
    for x, y, letter in [*((56 + 6 * index, 3, letter) for index, letter in enumerate("Lap é 2")), (56, 14, "?")]:
        ImageDraw.Draw(want).text((x, y), letter, 255, ImageFont.load_default_imagefont())
    assert np.array_equal(picture(game)[..., 0], np.kron(want, np.ones((scale, scale))))


def test_buttons_answer_to_the_pad_and_to_touch(game):
    clicks = []
    for y, name in enumerate("abc"):
        button = game.hud.button(name, lambda name=name: clicks.append(name), (0, 20 * y), anchor="top-left")
    button.visible = False
    for key in (pe.Key.A, pe.Key.DOWN, pe.Key.A, pe.Key.DOWN, pe.Key.A):
        game.input.press(key)
        game.input.release(key)
        game.step()
    for game.input.touch in ((5, 25), (6, 26), None, (5, 45), None):
        game.step()
    assert clicks == ["a", "b", "a", "b"]


def test_the_overlay_stays_out_of_the_figures(new_game):
    game = new_game("handheld")
    game.step()
    before = repr(game.stats), game.memory.assets
    game.overlay.visible = True
    game.step()
    assert game.screenshot("lower").getbbox()
    assert (repr(game.stats), game.memory.assets) == before
