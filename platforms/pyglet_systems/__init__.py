"""The window of a desktop, through pyglet."""

from pyengine.device.backends import Listener, Window

from .context import PygletContext, open_context, window_class


def open_window(title: str, size: tuple[int, int], scale: int, listener: Listener) -> Window:
    context = open_context(title, size, scale)
    from .window import PygletWindow  # pyglet.window can be imported only now

    return PygletWindow(context, size, listener)


def display_size() -> tuple[int, int]:
    size: tuple[int, int] = window_class(visible=True).monitor_size()
    return size


def hidden_context() -> PygletContext:
    return open_context(None, (1, 1))
