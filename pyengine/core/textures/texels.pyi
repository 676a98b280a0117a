from pyengine.core.base.arrays import Array
from pyengine.core.buffers import Float32s, Int32s, Uint8s

def from_grey(levels: Float32s, white: float, clear: float) -> Array:
    """RGBA, which is clear where the level is `clear`."""

def alphas_in(image: Uint8s) -> bytes:
    """Each alpha that it has, once, lowest first."""

def with_alpha(image: Uint8s, mask: Uint8s, table: Uint8s | bytes) -> Array:
    """A copy whose alpha is what `table` gives for that of `mask`."""

def resized(image: Uint8s, width: int, height: int, method: str) -> Array:
    """By "nearest", "bilinear" or "box". Colour is weighed by alpha, but survives where all is clear."""

def halve(image: Uint8s) -> Array:
    """The next mipmap."""

def bleed(image: Uint8s, reach: int, repeats_across: bool, repeats_down: bool) -> Array:
    """A copy in which each clear texel within `reach` of a visible one has the colour of its neighbours."""

def keeps_to_solid(image: Uint8s, uvs: Float32s, triangles: Int32s) -> bool:
    """Whether the box of each triangle's UVs holds only solid texels. False where that would take long to find."""
