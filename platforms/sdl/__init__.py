"""The window, pads and sound of a handheld, through the system's SDL 2."""

from .video import display_size, hidden_context
from .window import SdlWindow as open_window

__all__ = ["display_size", "hidden_context", "open_window"]
