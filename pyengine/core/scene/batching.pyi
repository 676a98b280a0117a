from typing import final

from pyengine.core.render.passes import Pass
from pyengine.core.scene.nodes import Nodes

@final
class Batcher:
    def __new__(cls, nodes: Nodes) -> Batcher: ...
    def gather(self, passes: list[Pass], limit: int, again: bool = False) -> int:
        """Marks the draws of a frame's passes, and returns the bytes that its batches take, which is at most `limit`.

        With `again` it is the same frame as in the last call.
        """
