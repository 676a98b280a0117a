"""Text on a screen whose units are several pixels."""

import numpy as np
from helpers import picture

import pyengine as pe


def test_the_built_in_font_is_smooth_and_keeps_its_dots(new_game):
    coarse, fine = (new_game(size=(60 * scale, 240 * scale)) for scale in (1, 3))
    for game in (coarse, fine):
        game.hud.text("Zag/4 Ö", shadow=False)
    dots, strokes = picture(coarse)[..., 0], picture(fine)[..., 0]
    assert np.array_equal(strokes[1::3, 1::3] > 128, dots > 128)
    assert len(np.unique(strokes)) > len(np.unique(dots)) == 2


def test_a_fine_grid_font_shows_every_texel(new_game):
    ink = np.random.default_rng(0).integers(0, 2, (12, 12)) * 255
    font = pe.Font(np.dstack([ink * 0 + 255] * 3 + [ink]), cell=(12, 12), letters="a", size=4)
    (game := new_game(size=(30, 720))).hud.text("a", font=font, shadow=False)
    assert font.measure("aa") == (8, 4)
    assert np.array_equal(picture(game)[:12, :12, 0], ink)
