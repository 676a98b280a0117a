"""The OpenGL 3.3 and GLES 3.0 renderer."""

from pyengine.device.backends import Renderer, Window, open_hidden_context
from pyengine.errors import PlatformError


def open_renderer(sizes: list[tuple[int, int]], window: Window | None) -> Renderer:
    """It draws in the window's context, or with no window in a hidden one of its own."""
    context = open_hidden_context() if window is None else getattr(window, "context", None)
    if context is None or context.api == "legacy":
        if window is None and context is not None:
            context.close()
        raise PlatformError("the GL renderer needs OpenGL 3.3 or GLES 3.0; use the software renderer")
    from .renderer import GlRenderer

    return GlRenderer(sizes, context, owns_context=window is None)
