import numpy as np
from numpy.typing import NDArray

def cut_out(on_black: NDArray[np.uint8], on_white: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """RGBA of half the size, solid where the subject covers at least half of a texel and clear elsewhere."""

def bleed(image: NDArray[np.uint8]) -> None:
    """Gives clear texels the colour of their neighbours, so that filtering leaves no dark rim."""
