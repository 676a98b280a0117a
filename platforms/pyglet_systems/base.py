"""What pyglet's window needs on every system."""

from typing import Any

import pyglet
import pyglet.window


class Surface(pyglet.window.Window):  # type: ignore[misc]
    """It has none of pyglet's own shader, which old drivers refuse and the engine does not use.

    pyglet names a key by what it types. Each system's subclass sends `on_key(code, control, down)` by its place.
    """

    lost = False  # the display has gone, and nothing may be asked of it
    takes_text = False

    @classmethod
    def monitor_size(cls) -> tuple[int, int]:
        screen = pyglet.display.get_display().get_default_screen()
        return screen.width, screen.height

    def __init__(self, *size: int, **options: Any) -> None:
        super().__init__(*size, **options)
        self._enable_event_queue = False  # queued, they are a frame late, and Windows' raw input is gone by then
        self.dispatch_pending_events()

    def poll(self) -> None:
        self.dispatch_events()
        for _ in range(2):  # pads are served here, and one call may serve only the window
            pyglet.app.platform_event_loop.step(0)

    def _create_projection(self) -> None:
        pass

    def _on_internal_resize(self, width: int, height: int) -> None:
        pass

    def _on_internal_scale(self, scale: float, dpi: int) -> None:
        pass


Surface.register_event_type("on_key")
