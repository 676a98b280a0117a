from collections.abc import Callable
from types import CodeType
from typing import Any, Self, final

from pyengine.core.base.vectors import _Numbers
from pyengine.core.render.draw_state import Drawable
from pyengine.core.scene.nodes import Node, Nodes

@final
class Stamp:
    """What the objects that one line spawns alike have in common. `name` is the argument, and `title` its outcome."""

    users: int

    def __new__(
        cls, visual: object, material: object, name: object, title: str, entry: object, drawable: Drawable | None
    ) -> Self: ...
    @property
    def entry(self) -> Any: ...

@final
class Stamper:
    last: Stamp | None  # which it tries first
    count: int  # of all the scene's objects
    room: int  # that the ledger has been charged for

    def __new__(
        cls,
        nodes: Nodes,
        kind: type[Node],
        find: Callable[[Any, Any, Any, CodeType, int], Stamp | None],
    ) -> Self:
        """`find` gets the visual, the material and the name, and the code and offset of the caller's caller."""

    def spawn(
        self,
        visual: object,
        material: object,
        name: object,
        position: _Numbers,
        yaw: float,
        pitch: float,
        roll: float,
        scale: float | _Numbers,
        parent: object,
        /,
    ) -> Any:
        """None if it must be spawned the long way."""
