from pyengine.core.render.passes import Pass

def submitted(scene: Pass, instancing: bool) -> dict[str, int]:
    """Counts of what the pass sends to a renderer, named as in the cost model's `Work`."""

def covered(scene: Pass, sampling: dict[int, tuple[int, int, bool]]) -> dict[str, int]:
    """The same of the pixels that its triangles cover, hidden or not.

    `sampling` has, by a texture's handle, its texels, its levels and whether it is bilinear.
    """
