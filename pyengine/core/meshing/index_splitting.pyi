import numpy as np
from numpy.typing import NDArray

def part_sizes(triangles: NDArray[np.int32], vertices: int, most: int) -> list[int]:
    """The vertices in each part, when triangles are taken in order and a part holds at most `most`."""
