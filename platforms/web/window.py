"""A canvas, with the keys, the mouse, the pads and the on-screen controls of its page."""

import json
from types import SimpleNamespace
from typing import Any

import pyengine_page as page  # type: ignore[import-not-found]

from pyengine.core.base.arrays import Array
from pyengine.device.backends import Listener, Renderer

from ..window.held_controls import Held
from ..window.pads import PadEvents


class PageWindow:
    def __init__(self, size: tuple[int, int], listener: Listener) -> None:
        held, pads = Held(listener), PadEvents(listener)
        self._handlers: dict[str, Any] = {
            "key": held.set,
            "blur": held.let_go,
            "point": self._point,
            "moved": listener.mouse_moved,
            "wheel": listener.wheel,
            "text": listener.text,
            "plugged": listener.pad_plugged,
            "unplugged": pads.let_go,
            "button": pads.set,
            "trigger": pads.on_trigger_motion,
            "stick": lambda pad, stick, x, y: pads.on_stick_motion(pad, stick, SimpleNamespace(x=x, y=y)),
        }
        self._listener, self._take_events, self._show = listener, page.takeEvents, page.show
        self.set_fullscreen, self.capture_mouse, self.rumble = page.setFullscreen, page.captureMouse, page.rumble
        page.resize(*size)

    @property
    def fullscreen(self) -> bool:
        return bool(page.isFullscreen())

    def poll(self) -> None:
        for kind, *arguments in json.loads(self._take_events()):
            self._handlers[kind](*arguments)

    def _point(self, at: list[float] | None, pressed: bool) -> None:
        place = None if at is None else (at[0], at[1])
        self._listener.hover(place)
        self._listener.pointer(place if pressed else None)

    def present(self, picture: Renderer | Array) -> None:
        self._show(picture if isinstance(picture, Array) else picture.read())

    def close(self) -> None:
        page.captureMouse(False)


def open_window(title: str, size: tuple[int, int], scale: int, listener: Listener) -> PageWindow:
    """The page has its own title, and scales the picture to fit."""
    return PageWindow(size, listener)


def display_size() -> tuple[int, int]:
    width, height = page.displaySize()
    return width, height
