"""X servers of the tests' own, and a player who presses real keys there."""

import ctypes
import os
import signal
import subprocess
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest
from helpers import PYENGINE, wait_for, x_server
from PIL import ImageGrab


@pytest.fixture
def server_without_gl():
    with x_server("-extension", "GLX") as (display, _):
        yield display


@pytest.fixture
def own_server():
    with x_server() as server:
        yield server


@pytest.fixture
def display_of():
    with ExitStack() as servers:
        yield lambda *size: servers.enter_context(x_server(size=size))[0]


@pytest.fixture
def sdl():
    pytest.importorskip("sdl2dll", reason="needs the extra sdl")


class Player:
    def __init__(self, display, process):
        self.display, self.process = display, process
        search = ("search", "--onlyvisible", "--name", "--class", ".")  # xdotool cannot read the name that SDL sets
        self.window = wait_for(lambda: self.do(*search), "a window").split()[0]
        self.do("windowmove", self.window, 0, 0, "windowfocus", self.window)

    def do(self, *words):
        environment = os.environ | {"DISPLAY": self.display}
        return subprocess.run(["xdotool", *map(str, words)], env=environment, capture_output=True, text=True).stdout

    def look(self):
        return np.asarray(ImageGrab.grab((0, 0, 800, 960), xdisplay=self.display).convert("RGB"), int)

    def wait_to_see(self, color, x, y):
        wait_for(lambda: tuple(self.look()[y, x]) == color, f"{color} at ({x}, {y})")

    def close_window(self):
        """Sends what a window manager sends for the close button."""
        x11, long = ctypes.CDLL("libX11.so.6"), ctypes.c_long
        x11.XOpenDisplay.restype = ctypes.c_void_p
        display = ctypes.c_void_p(x11.XOpenDisplay(self.display.encode()))
        protocols, delete = (x11.XInternAtom(display, name, 0) for name in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW"))
        client_message, window = 33, int(self.window)
        event = (long * 24)(client_message, 0, 0, 0, window, protocols, 32, delete)
        x11.XSendEvent(display, long(window), 0, long(0), event)
        x11.XCloseDisplay(display)


def _heed_signals():
    """A job that a shell starts in the background inherits an order to ignore them."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@pytest.fixture
def play(server, tmp_path):
    """The game's standard output and error go to the file `log`."""

    @contextmanager
    def start(*arguments, status=0, **variables):
        environment = os.environ | {"DISPLAY": server, "PYENGINE_SAVES": str(tmp_path)} | variables
        line, log = [*PYENGINE, *arguments, "--platform", "handheld"], tmp_path / "log"
        options = {"cwd": tmp_path, "env": environment, "preexec_fn": _heed_signals}
        with log.open("w") as output, subprocess.Popen(line, stdout=output, stderr=output, **options) as game:
            try:
                yield game if "--headless" in arguments else Player(environment["DISPLAY"], game)
                assert game.wait(30) == status
            finally:
                game.kill()
                print(log.read_text())

    return start
