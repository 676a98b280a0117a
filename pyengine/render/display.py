"""A game's window and renderer."""

from pyengine.device.backends import Window, open_renderer
from pyengine.render.screen_layout import Layout


class Display:
    def __init__(
        self, layout: Layout, window: Window | None, renderer: str, *, or_software: bool, samples: int
    ) -> None:
        """It takes over the window, and closes it even if the renderer fails to open."""
        self.layout, self.window = layout, window
        try:
            self.renderer = open_renderer(renderer, layout.sizes, window, or_software=or_software)
            multisample = getattr(self.renderer, "multisample", None) if window is not None and samples > 1 else None
            self.samples = samples if multisample else 1
            if multisample:
                multisample(samples)
        except BaseException:
            if window is not None:
                window.close()
            raise

    def present(self) -> None:
        if self.window is not None:
            alone = len(self.layout.sizes) == 1
            self.window.present(self.renderer if alone else self.layout.whole_picture(self.renderer.read))

    def close(self) -> None:
        try:
            self.renderer.close()
        finally:
            if self.window is not None:
                self.window.close()
