from typing import Self, final

from pyengine.core.scene.nodes import Node

@final
class LightSource:
    def __new__(cls, node: Node) -> Self: ...
    def set(self, red: float, green: float, blue: float, range: float, cone: float) -> None:
        """A colour of 1 is as bright as full sun. A `cone` of 0 degrees shines all round."""
