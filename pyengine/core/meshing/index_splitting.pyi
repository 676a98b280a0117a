from pyengine.core.buffers import Int32s

def part_sizes(triangles: Int32s, vertices: int, most: int) -> list[int]:
    """The vertices in each part, when triangles are taken in order and a part holds at most `most`."""
