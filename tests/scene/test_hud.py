import numpy as np
import pytest
from helpers import picture

import pyengine as pe
from pyengine.assets.fonts.built_in_letters import DRAWING


@pytest.mark.parametrize("scale", [1, 3])
def test_text_is_as_drawn_and_scales_with_the_screen(new_game, renderer, scale):
    game, want = new_game(renderer=renderer, size=(100 * scale, 240 * scale)), np.zeros((240, 100))
    label = game.hud.text("old", (-2, 3), anchor="top-right", shadow=False)
    picture(game)
    label.text = "Lap é 2\n世"
    for x, y, letter in [*((56 + 6 * index, 3, letter) for index, letter in enumerate("Lap é 2")), (56, 14, "?")]:
        row, column = divmod(ord(letter) - (32 if letter.isascii() else 64), 16)
        lines = DRAWING.decode().splitlines()[11 * row :][:11]
        want[y : y + 11, x : x + 5] = [[255 * (dot == "#") for dot in line[6 * column :][:5]] for line in lines]
    assert np.array_equal(picture(game)[scale // 2 :: scale, scale // 2 :: scale, 0] > 128, want > 0)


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


def where(game, color):
    """The top left corner and the count of the pixels of a colour."""
    rows, columns = np.nonzero((picture(game) == color).all(axis=2))
    return (columns.min(), rows.min(), len(rows)) if len(rows) else None


def test_every_change_to_a_sprite_shows(game):
    sprite = game.hud.sprite(None, (1, 2), size=(3, 4), color="red")
    changes = [
        ("position", (5, 6), (5, 6, 12)),
        ("size", (2, 2), (5, 6, 4)),
        ("anchor", "center", (52, 37, 4)),
        ("visible", False, None),
        ("visible", True, (52, 37, 4)),
        ("color", (0, 0, 255, 255), None),
    ]
    assert where(game, (255, 0, 0)) == (1, 2, 12)
    for name, value, want in changes:
        setattr(sprite, name, value)
        assert (getattr(sprite, name), where(game, (255, 0, 0))) == (value, want)
    with pytest.raises(AttributeError):
        sprite.text = "sprites have none"
    sprite.destroy()
    assert where(game, (0, 0, 255)) is None
    with pytest.raises(pe.StateError, match="destroyed"):
        sprite.visible = True


def test_a_marker_follows_its_object_over_a_map(game):
    chart, red = game.hud.sprite(None, (-10, 10), size=(40, 20), anchor="top-right"), (255, 0, 0)
    carrier = game.spawn(position=(100, 0, 0), yaw=90)
    car = game.spawn(position=(0, 0, -50), parent=carrier)  # at x 50, z 0
    game.hud.marker(car, chart, area=((0, -100), (200, 100)), size=(2, 2), color=red)
    assert where(game, red) == (46 + 10 - 1, 10 + 10 - 1, 4)
    carrier.z = 5000
    assert where(game, red) == (46 + 10 - 1, 10 + 20 - 1, 4)
    for hidden in (carrier, chart):
        hidden.visible = False
        assert where(game, red) is None
        hidden.visible = True
        assert where(game, red)
    car.destroy()
    assert where(game, red) is None
    with pytest.raises(pe.BadValueError, match="opposite corners"):
        game.hud.marker(carrier, chart, area=((0, 0), (0, 1)))
