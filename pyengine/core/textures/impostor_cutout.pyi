from pyengine.core.base.arrays import Array
from pyengine.core.buffers import Uint8s

def cut_out(on_black: Uint8s, on_white: Uint8s) -> Array:
    """RGBA of half the size, solid where the subject covers at least half of a texel and clear elsewhere."""

def bleed(image: Uint8s) -> None:
    """Gives clear texels the colour of their neighbours, so that filtering leaves no dark rim."""
