"""What a HUD button takes, the game does not see."""

import random
from itertools import pairwise

import pytest
from helpers import small_game

from pyengine import Key
from pyengine.input.controls import Snapshot
from pyengine.input.keys import SHARED

IDLE = (0, 0, 0, (0, 0), None)


def watch(game):
    seen, controls = [], game.input
    game.on_update(
        lambda dt: seen.append((controls.hold, controls.pressed, controls.released, controls.stick, controls.touch))
    )
    return seen


def menu(game):
    clicks = []
    for row, name in enumerate("ab"):
        game.hud.button(name, lambda name=name: clicks.append(name), (0, 20 * row), anchor="top-left")
    return clicks


@pytest.mark.parametrize("ticks_held", [0, 1, 3])
@pytest.mark.parametrize(
    ("control", "clicked"), [("space", ["a"]), ("enter", ["a"]), ("pad_a", ["a"]), ("down", []), ("s", [])]
)
def test_a_taken_key_stays_up_even_when_the_menu_has_gone(game, control, clicked, ticks_held):
    seen, clicks, window = watch(game), menu(game), game._runtime.events
    game.on_press(~Key(0))(lambda: seen.append("on_press"))
    window.control(control, True)
    for _ in range(ticks_held):
        game.step()
        game.hud.clear()
    window.control(control, False)
    game.step(2)
    assert (seen, clicks) == ([IDLE] * (ticks_held + 2), clicked)
    game.hud.clear()
    window.control(control, True)
    game.step()
    assert game.input.hold == game.input.pressed == game.input.bindings[control]


def test_a_click_on_a_button_is_no_touch_and_no_shot_but_one_beside_it_is(game):
    seen, clicks, window = watch(game), menu(game), game._runtime.events
    game.input.bind("mouse_left", Key.B)
    for at in ((5, 25), (6, 50), None, (5, 50)):
        window.control("mouse_left", at is not None)
        window.pointer(at)
        game.step()
    assert (clicks, seen) == (["b"], [IDLE] * 3 + [(Key.TOUCH | Key.B, Key.TOUCH | Key.B, 0, (0, 0), (5, 50))])


def test_the_stick_is_hidden_only_along_the_way_that_moved_the_focus(game):
    menu(game)
    game.input.stick = (0.1, -1)
    game.step()
    assert (game.input.stick, game.input.hold) == ((0.1, 0), 0)


def test_what_the_menu_has_no_use_for_goes_through(game):
    game.hud.button("alone", int)
    game.input.press(Key.DOWN | Key.B | Key.START)
    game.step()
    assert game.input.pressed == game.input.hold == Key.DOWN | Key.B | Key.START


def test_the_release_of_an_earlier_press_is_not_lost(game):
    game.input.press(Key.A)
    game.step()
    clicks = menu(game)
    game.input.tap(Key.A)
    game.step()
    assert (clicks, game.input.pressed, game.input.released) == (["a"], 0, Key.A)


def test_a_script_may_press_a_taken_key_again(game):
    game.hud.button("go", game.hud.clear)
    for held in (0, Key.A):
        game.input.press(Key.A)
        game.step()
        assert game.input.hold == game.input.pressed == held


@pytest.mark.parametrize(("control", "chosen"), [("enter", ["quit"]), ("p", []), ("pad_start", [])])
def test_enter_opens_a_pause_menu_and_then_clicks_while_start_goes_on_toggling(game, control, chosen):
    clicks = []
    button = game.hud.button("Quit", lambda: clicks.append("quit"))
    button.visible = False

    @game.on_press(Key.START)
    def toggle():
        game.paused = button.visible = not game.paused

    for down in (True, False, True, False):
        game._runtime.events.control(control, down)
        game.step()
    assert (clicks, game.paused) == (chosen, bool(chosen))


def test_enter_does_not_click_once_it_is_bound_to_something_else(game):
    clicks = menu(game)
    game.input.bind("enter", Key.X)
    game._runtime.events.control("enter", True)
    game.step()
    assert (clicks, game.input.pressed) == ([], Key.X)


def test_a_shared_press_clicks_and_is_seen(game):
    clicks = menu(game)
    game._runtime.controls.restore(Snapshot(Key.A.value, Key.A.value | SHARED))
    game.step()
    assert (clicks, game.input.pressed, game.input.hold) == (["a"], Key.A, Key.A)


def test_a_rebind_while_a_key_is_held_leaves_nothing_down(game):
    window = game._runtime.events
    window.control("space", True)
    game.input.bind("space", Key.X)
    window.control("space", True)  # a port's window may repeat itself
    window.control("space", False)
    assert game.input.hold == 0


def monkey_at_a_menu(seed, **options):
    """The menu comes and goes. A replay must ignore the monkey, who is at the window then too."""
    rng = random.Random(seed)
    with small_game(**options) as game:
        seen, clicks, window = watch(game), menu(game), game._runtime.events
        game.every(0.2, lambda: game.hud.clear() if game.random.random() < 0.6 else menu(game))
        for _ in range(400):
            for _ in range(rng.randrange(4)):
                window.control(rng.choice(["space", "z", "enter", "p", "down", "w"]), rng.random() < 0.5)
            if rng.random() < 0.3:
                window.pointer(rng.choice([None, (5, 5), (5, 60)]))
                window.stick(rng.choice([0, 0.1, 1]), 0)
            game.step(draw=False)
    return seen, clicks


def test_every_edge_matches_what_is_held_and_a_replay_sees_the_same(tmp_path):
    seen, clicks = monkey_at_a_menu(1, record=tmp_path / "run.json")
    for (before, *_), (hold, pressed, released, *_) in pairwise(seen):
        assert hold & ~before & ~pressed == before & ~hold & ~released == released & ~before & ~pressed == 0
    assert clicks and monkey_at_a_menu(2, replay=tmp_path / "run.json") == (seen, clicks)
