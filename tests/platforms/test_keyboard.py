"""Real keys in both windows, on other layouts and through changes of focus."""

import os
import shutil
import subprocess
import sys

import pytest
from helpers import wait_for

GAME = """
import sys, pyengine as pe

with pe.Game(renderer="software", size=(200, 120)) as game:
    presses = []
    game.on_update(lambda dt: presses.extend(key.name for key in game.input.pressed))
    game.step()
    print("open", flush=True)
    for line in sys.stdin:
        exec(line)
        game.step(2, draw=False)
        print(*(key.name for key in game.input.hold), "/", *presses, flush=True)
        presses.clear()
"""
# X's keycodes on a PC's keyboard
W, A, S, D, Z, J, ONE, SPACE, UP, ENTER, KEYPAD_ENTER = 25, 38, 39, 40, 52, 44, 10, 65, 111, 36, 104
SHIFT, RIGHT_SHIFT, CAPS_LOCK, CTRL, ALT, ALT_GR, SUPER, TAB = 50, 62, 66, 37, 64, 108, 133, 23


class Keyboard:
    def __init__(self, display, game):
        self.environment, self.game = os.environ | {"DISPLAY": display}, game
        assert game.stdout.readline() == "open\n"
        self.window = wait_for(lambda: self.do("search", "--onlyvisible", "--maxdepth", 1, "").split(), "a window")[-1]
        self.desktop = self.do("mousemove", 1399, 1099, "getmouselocation").split("window:")[1].strip()
        self.after("windowmove", self.window, 0, 0, "windowfocus", self.window, "key", RIGHT_SHIFT)

    def do(self, *words, program="xdotool"):
        return subprocess.check_output([program, *map(str, words)], env=self.environment, text=True)

    def layout(self, *words):
        self.do("-option", "", *words, program="setxkbmap")

    def run(self, line=""):
        """Returns what is held two ticks later, and all that they saw pressed."""
        print(line, file=self.game.stdin, flush=True)
        held, pressed = self.game.stdout.readline().split("/")
        return set(held.split()), pressed.split()

    def after(self, *words):
        self.do(*words)
        return self.run()


@pytest.fixture(scope="module", params=["pyglet", "sdl"])
def one_game(request, server):
    if request.param == "sdl":
        pytest.importorskip("sdl2dll", reason="needs the extra sdl")
    if not shutil.which("setxkbmap"):
        pytest.skip("needs setxkbmap")
    environment = os.environ | {"DISPLAY": server, "PYENGINE_WINDOW": request.param}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", GAME], env=environment, text=True, **pipes) as game:
        yield Keyboard(server, game)


@pytest.fixture
def keyboard(one_game):
    one_game.layout("us")
    one_game.run("game._runtime.controls.__init__()")
    return one_game


@pytest.mark.parametrize("layout", ["fr", "de", "ru", "us -variant dvorak", "gr,us"])
def test_keys_go_by_their_place_on_a_layout_switched_in_mid_play(keyboard, layout):
    keyboard.run("game.input.bind('j', pe.Key.X); game.input.bind('1', pe.Key.Y)")
    keyboard.after("keydown", A)
    keyboard.layout(*layout.split())
    assert keyboard.after("keyup", A)[0] == set()
    assert keyboard.after("keydown", W, D, Z, J, ONE)[0] == {"STICK_UP", "STICK_RIGHT", "A", "X", "Y"}
    assert keyboard.after("keyup", W, D, Z, J, ONE)[0] == set()


@pytest.mark.parametrize("modifier", [RIGHT_SHIFT, CAPS_LOCK, CTRL, ALT, ALT_GR, SUPER])
def test_a_modifier_changes_nothing(keyboard, modifier):
    keyboard.layout("de")
    keyboard.run("game.input.bind('1', pe.Key.Y); game.input.bind('tab', pe.Key.X)")
    assert keyboard.after("keydown", S, ONE, modifier, TAB, D)[0] == {"STICK_DOWN", "Y", "X", "STICK_RIGHT"}
    assert keyboard.after("keyup", S, ONE, modifier, TAB, D, "key", modifier)[0] == set()


def test_modifiers_are_keys_too(keyboard):
    keyboard.layout("de")
    keyboard.run("game.input.bind('left_alt', pe.Key.L); game.input.bind('right_alt', pe.Key.R)")
    assert keyboard.after("keydown", SHIFT, ALT, ALT_GR)[0] == {"B", "L", "R"}
    assert keyboard.after("keyup", SHIFT, ALT, ALT_GR)[0] == set()


def test_a_tap_counts_and_a_repeat_does_not(keyboard):
    assert keyboard.after("key", SPACE) == (set(), ["A"])
    assert keyboard.after("keydown", UP) == ({"UP"}, ["UP"])
    assert keyboard.after("sleep", 0.8) == ({"UP"}, [])
    assert keyboard.after("keyup", UP) == (set(), [])


def test_either_enter_holds_start(keyboard):
    assert keyboard.after("keydown", KEYPAD_ENTER, ENTER, "keyup", ENTER) == ({"START"}, ["START"])
    assert keyboard.after("keyup", KEYPAD_ENTER)[0] == set()


def test_a_key_does_not_stick_as_the_pointer_or_the_focus_leaves_in_the_same_frame(keyboard):
    inside, outside = ("mousemove", 50, 50), ("mousemove", 900, 900)
    assert keyboard.after(*inside, "keydown", SPACE, *outside, "keyup", SPACE) == (set(), ["A"])
    keyboard.do(*inside, "keydown", SPACE, "windowfocus", keyboard.desktop, *outside, "keyup", SPACE)
    wait_for(lambda: not keyboard.run()[0], "the release", 5)
    assert keyboard.after("windowfocus", keyboard.window) == (set(), [])
    assert keyboard.after("key", SPACE) == (set(), ["A"])


def test_keys_that_are_still_down_come_back_with_the_focus_but_for_enter(keyboard):
    keyboard.after("keydown", W, SPACE)
    keyboard.do("windowfocus", keyboard.desktop, "keydown", ENTER, SHIFT, D)
    wait_for(lambda: not keyboard.run()[0], "the release", 5)
    keyboard.do("windowfocus", keyboard.window)
    wait_for(lambda: keyboard.run()[0] == {"STICK_UP", "STICK_RIGHT", "A", "B"}, "the keys", 5)
    assert keyboard.after("keyup", W, SPACE, SHIFT, ENTER, D)[0] == set()


def test_two_players_share_the_keyboard(keyboard):
    keyboard.run("players = game.player(0), game.player(1)")
    keyboard.after("keydown", UP, "keydown", D)
    keyboard.run("assert [each.stick for each in players] == [(0, 1), (1, 0)]")
    assert keyboard.after("keyup", UP, "keyup", D)[0] == set()


def test_typing_follows_the_layout(keyboard):
    keyboard.layout("fr")
    keyboard.run("name = ['']; game.on_update(lambda dt: name.append(game.input.edit(name[-1])))")
    keyboard.run("game.input.typing = True")
    assert keyboard.after("key", f"{SHIFT}+{W}", ONE + 1, J, 22, SPACE, D) == (set(), [])
    assert keyboard.run("game.input.typing = False; assert name[-1] == 'Zé d', name[-1]") == (set(), [])


def test_the_mouse_hovers_moves_scrolls_and_is_captured(keyboard):
    keyboard.run(
        "mouse, log = game.input.mouse, []; game.on_update(lambda dt: log.append((*mouse.motion, mouse.wheel)))"
    )
    totals = "tuple(map(sum, zip(*log)))"
    keyboard.after("mousemove", 50, 60, "mousemove", 51, 60)
    keyboard.run("log.clear()")
    keyboard.after("mousemove_relative", 9, 5, "click", 4, "click", 4, "click", 5)
    keyboard.run(f"assert (mouse.position, {totals}, game.input.touch) == ((60, 65), (9, 5, 1), None), log")
    keyboard.run("mouse.captured = True")
    keyboard.run("log.clear()")
    for _ in range(10):
        keyboard.after("mousemove_relative", 40, 0)
    keyboard.run(f"assert mouse.position is None and 300 < {totals}[0] <= 400, log; mouse.captured = False")
    keyboard.after("mousemove", 900, 900)
    assert keyboard.run("assert mouse.position is None") == (set(), [])
