from pyengine.core.render.passes import Pass

def submitted(scene: Pass, instancing: bool) -> dict[str, int]:
    """Counts of what the pass sends to a renderer, named as in the cost model's `Work`."""

def covered(scene: Pass, bilinear: set[int], mipmapped: set[int]) -> dict[str, int]:
    """The same of the pixels that its triangles cover, hidden or not. The sets hold handles of textures."""
