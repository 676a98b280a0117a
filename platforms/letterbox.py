"""Where a game's screen goes in a window."""

_TITLE_BAR = 60  # pixels
_FINE = 600  # rows; from here, pixels are too small for uneven ones to show


def opening_size(screen: tuple[int, int], scale: int, monitor: tuple[int, int]) -> tuple[int, int]:
    """`screen` times `scale`, or a smaller multiple where that would not fit the monitor."""
    scale = max(min(scale, monitor[0] // screen[0], (monitor[1] - _TITLE_BAR) // screen[1]), 1)
    return screen[0] * scale, screen[1] * scale


def fit(screen: tuple[int, int], window: tuple[int, int], *, fills: bool = False) -> tuple[int, int, int, int]:
    """Left, top, width and height: centred. Unless it `fills`, a coarse screen is scaled by a whole number."""
    scale = min(window[0] / screen[0], window[1] / screen[1])
    if scale >= 1 and screen[1] < _FINE and not fills:
        scale = int(scale)
    width, height = max(round(screen[0] * scale), 1), max(round(screen[1] * scale), 1)
    return (window[0] - width) // 2, (window[1] - height) // 2, width, height


def pixel_at(x: float, y: float, screen: tuple[int, int], place: tuple[int, int, int, int]) -> tuple[int, int] | None:
    """The screen's pixel under a point of the window, from its top left; None in the margin."""
    left, top, width, height = place
    across, down = (x - left) / width, (y - top) / height
    return (int(across * screen[0]), int(down * screen[1])) if 0 <= across < 1 and 0 <= down < 1 else None
