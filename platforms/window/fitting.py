"""Where a game's screen goes in a window."""


def fit(screen: tuple[int, int], window: tuple[int, int]) -> tuple[int, int, int, int]:
    """Left, top, width and height: centred, and a whole multiple of the screen wherever one fits."""
    scale = min(window[0] / screen[0], window[1] / screen[1])
    if scale >= 1:
        scale = int(scale)
    width, height = max(round(screen[0] * scale), 1), max(round(screen[1] * scale), 1)
    return (window[0] - width) // 2, (window[1] - height) // 2, width, height
