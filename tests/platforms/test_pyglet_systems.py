"""What pyglet does on other systems, as far as it can be imitated here."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pyglet
import pytest
from pyengine.platforms import key_codes

from pyengine.input.keys import CONTROLS

KEYBOARD = {control for control in CONTROLS if not control.startswith(("pad_", "mouse_"))}
PRELUDE = """
import signal, sys, pyglet, pyengine as pe
pyglet.options.shadow_window = pyglet.options.debug_gl = False
"""
# As wglCreateContext, which takes no version.
ANY_VERSION = """
from pyglet.gl import glx, xlib
xlib.XlibContext._create_glx_context = lambda self, share: glx.glXCreateNewContext(
    self.x_display, self.config.fbconfig, glx.GLX_RGBA_TYPE, None, True
)
try:
    with pe.Game(size=(160, 120)) as game:
        game.step(2)
        print(game.renderer)
except pe.PlatformError as error:
    print(error)
"""


@pytest.fixture
def output(server, gl):
    def run(script, **variables):
        environment = os.environ | {"DISPLAY": server, "PYENGINE_WINDOW": "pyglet"} | variables
        line = [sys.executable, "-c", PRELUDE + script]
        done = subprocess.run(line, env=environment, capture_output=True, text=True, timeout=60)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run


def test_every_key_has_a_place_on_windows():
    assert set(key_codes.WINDOWS.values()) == KEYBOARD


def test_the_places_on_macos_are_those_that_pyglet_lists():
    listed = (Path(pyglet.__file__).parent / "libs/darwin/quartzkey.py").read_text()
    names = {int(code, 16): name.lower() for name, code in re.findall(r"^QZ_(\w+) *= *(0x\w+)", listed, re.MULTILINE)}
    names = {code: re.sub("return|kp_enter", "enter", name) for code, name in names.items()}
    assert {code: name for code, name in names.items() if name in KEYBOARD} == key_codes.MACOS


def test_option_is_alt_and_no_other_event_raises(output):
    script = """
with pe.Game(size=(160, 120)) as game:
    (window,), key = pyglet.app.windows, pyglet.window.key
    game.input.bind("left_alt", pe.Key.L), game.input.bind("right_alt", pe.Key.R)
    for event, *arguments in [
        ("_on_internal_scale", 2.0, 192), ("_on_internal_resize", 1, 0), ("on_move", 1, 1), ("on_hide",), ("on_show",),
        ("on_expose",), ("on_context_lost",), ("on_context_state_lost",), ("on_text", "é"), ("on_key_press", None, 0),
        ("on_key_release", None, 0), ("on_mouse_press", 1, 1, 16, 0), ("on_mouse_release", 1, 1, 16, 0),
        ("on_key_press", key.LOPTION, 0), ("on_key_press", key.ROPTION, 0), ("on_key_release", key.LOPTION, 0),
    ]:
        window.dispatch_event(event, *arguments)
        game.step()
    print(game.input.released.name, game.input.hold.name)
"""
    assert output(script) == "L R"


def test_ctrl_c_stays_pythons_though_pyglet_takes_it_on_import(output):
    script = """
class Taker:
    def find_spec(self, name, *_):
        if name == "pyglet.app.xlib":  # as pyglet.app.cocoa does
            signal.signal(signal.SIGINT, lambda *_: sys.exit("terminated"))
            print("taken", end=" ")

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Taker())
try:
    with pe.Game(size=(160, 120)) as game:
        game.on_close(lambda: print("closed", end=" "))
        game.after(0, lambda: signal.raise_signal(signal.SIGINT))
        game.run(60)
except KeyboardInterrupt:
    print("interrupted")
"""
    assert output(script) == "taken closed interrupted"


@pytest.mark.parametrize(("version", "renderer"), [("2.1", "software"), ("3.1", "software"), ("3.3COMPAT", "gl")])
def test_a_context_is_taken_for_what_it_is(output, version, renderer):
    assert output(ANY_VERSION, MESA_GL_VERSION_OVERRIDE=version) == renderer


def test_a_driver_that_cannot_show_a_picture_is_refused(output):
    old = {"MESA_GL_VERSION_OVERRIDE": "1.4", "MESA_EXTENSION_OVERRIDE": "-GL_ARB_framebuffer_object"}
    assert "no framebuffer objects" in output(ANY_VERSION, **old)
