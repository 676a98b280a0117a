from pyengine.core.buffers import Float64s, Uint8s

def stroke(ink: Uint8s, points: Float64s, width: float) -> None:
    """Draws a line with round joins through rows of x and y, in pixels. `ink` is one channel, and may have gaps."""
