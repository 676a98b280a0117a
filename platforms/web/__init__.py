"""A browser's page, as the window, the speaker and the sound decoder. `pyengine_page` is page.js's side of it."""

from .window import display_size, open_window

__all__ = ["display_size", "open_window"]
