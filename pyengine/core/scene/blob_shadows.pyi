from typing import final

from pyengine.core.meshing.heightfield import Heightfield
from pyengine.core.road.road import Road
from pyengine.core.scene.nodes import Node

@final
class BlobShadows:
    def __len__(self) -> int: ...
    def add(
        self, shadow: Node, owner: Node, width: float, length: float, road: Road | None, field: Heightfield | None
    ) -> None:
        """With neither a road nor a field, the ground is at height 0."""

    def remove(self, shadow: Node) -> None: ...
    def advance(self) -> tuple[()]: ...
