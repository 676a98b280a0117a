from pyengine.core.base.arrays import Array
from pyengine.core.buffers import Float32s, Float64s, Uint8s

def stroked(dots: Uint8s, scale: int, radius: float) -> Array:
    """Joins the dots of a pixel letter with a round pen, in a picture `scale` times as large."""

def ink_box(pixels: Uint8s) -> tuple[int, int, int, int]:
    """Left, top, right and bottom of what is not clear. The RGBA pixels may be a view with gaps."""

def is_colorless(pixels: Uint8s) -> bool:
    """Whether all that is not clear is white."""

def clear_background(pixels: Uint8s) -> None:
    """Clears all that has the colour of the top left corner."""

def fill_outline(curves: Float64s, scale: float, left: float, top: float, areas: Float32s, ink: Uint8s) -> None:
    """Gives each texel the share of it that lies within closed cubic Bézier curves, each four (x, y) with y up.

    `left` and `top` place the ink in texels, with y down. `areas` is scratch: zeros, with one column more.
    """
