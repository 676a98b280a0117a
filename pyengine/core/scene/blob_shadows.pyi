from typing import final

from typing_extensions import disjoint_base

from pyengine.core.meshing.heightfield import Heightfield
from pyengine.core.road.road import Road
from pyengine.core.scene.nodes import Node

@disjoint_base
class Floors: ...

@final
class BlobShadows:
    floors: Floors | None
    """If it is set, it takes the place of every shadow's own ground."""

    def __len__(self) -> int: ...
    def add(
        self, shadow: Node, owner: Node, width: float, length: float, road: Road | None, field: Heightfield | None
    ) -> None:
        """With neither a road nor a field, the ground is at height 0."""

    def remove(self, shadow: Node) -> None: ...
    def advance(self) -> tuple[()]: ...
