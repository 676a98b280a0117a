"""The OpenGL 3.3 and GLES 3.0 renderer."""

from pyengine.device.backends import Renderer, Window
from pyengine.errors import PlatformError

from ..context import open_context


def open_renderer(sizes: list[tuple[int, int]], window: Window | None) -> Renderer:
    """It draws in the window's context, or with no window in a hidden one of its own."""
    shared = getattr(window, "context", None)
    if window is not None and shared is None:
        raise PlatformError("this window shows only the software renderer; the GL renderer needs pyglet's")
    surface, api = shared or open_context(None, (1, 1))
    if api == "legacy":
        if shared is None:
            surface.close()
        raise PlatformError("the GL renderer needs OpenGL 3.3 or GLES 3.0; use the software renderer")
    from .renderer import GlRenderer  # pyglet.gl can be imported only now

    return GlRenderer(sizes, surface, api, owns_surface=shared is None)
