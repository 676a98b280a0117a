"""The desktop window."""

from pyengine.device.backends import Listener, Window

from ..context import open_context


def open_window(title: str, size: tuple[int, int], scale: int, listener: Listener) -> Window:
    surface, api = open_context(title, size, scale)
    from .pyglet_window import PygletWindow  # pyglet.gl can be imported only now

    return PygletWindow(surface, api, size, listener)
