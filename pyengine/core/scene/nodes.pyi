from collections.abc import Container
from typing import final

from typing_extensions import disjoint_base

from pyengine.core.base.matrices import Mat4
from pyengine.core.base.quaternions import Quat
from pyengine.core.base.vectors import Vec3, _Numbers
from pyengine.core.render.draw_state import Drawable

@disjoint_base
class Node:
    """What game objects, emitters and the camera share. Position, angles and scale are relative to the parent."""

    x: float
    y: float
    z: float
    yaw: float  # 0 faces -Z, and a positive yaw turns left
    pitch: float
    roll: float
    rotation: Quat
    visible: bool
    """False also hides its descendants."""
    draw_distance: float | None
    """It is not drawn when its bounds are further than this from the camera."""
    order_bias: float
    """Metres added to its depth, and its descendants', where that decides the order: in blending and on `ps1`."""
    parent: Node | None
    """Changing it keeps `position`, `rotation` and `scale`, which are then relative to the new parent."""
    @property
    def position(self) -> Vec3: ...
    @position.setter
    def position(self, value: _Numbers) -> None: ...
    @property
    def scale(self) -> Vec3: ...
    @scale.setter
    def scale(self, value: float | _Numbers) -> None: ...
    @property
    def world_position(self) -> Vec3: ...
    @world_position.setter
    def world_position(self, value: _Numbers) -> None: ...
    @property
    def exists(self) -> bool:
        """False once it is destroyed, when any other use raises StateError."""

    @property
    def children(self) -> tuple[Node, ...]: ...
    @property
    def world_matrix(self) -> Mat4: ...
    @property
    def forward(self) -> Vec3:
        """The way that it faces: its -Z axis in the world, of length 1."""

    @property
    def right(self) -> Vec3: ...
    @property
    def up(self) -> Vec3: ...
    def to_world(self, point: _Numbers) -> Vec3:
        """Converts a point from its own space to the world's; `to_local` converts back."""

    def to_local(self, point: _Numbers) -> Vec3: ...
    def look_at(self, target: Node | _Numbers, up: _Numbers = ...) -> None:
        """Turns its -Z towards a point in the world, or another object."""

    def teleport(self, position: _Numbers | None = None) -> None:
        """Moves it to `position`, if given, and draws this tick's move as a jump instead of interpolating it."""

@final
class Nodes:
    def attach(self, node: Node) -> None: ...
    def detach(self, node: Node) -> None:
        """Its children lose their parent."""

    def check_holds(self, node: Node) -> None:
        """Raises unless it exists, and is one of these."""

    def set_drawable(self, node: Node, drawable: Drawable | None) -> None: ...
    def hide(self, node: Node, bits: int, hidden: bool) -> None:
        """With its descendants, from the passes that have any of these bits."""

    def reveal(self, bits: int) -> None: ...
    def handle(self, slot: int) -> Node | None: ...
    @property
    def next_serial(self) -> int: ...
    def made_since(self, serial: int) -> list[Node]:
        """Those that still exist, the oldest first."""

    def state(self, by_slot: bool = ..., left_out: Container[Node] = ...) -> bytes:
        """The nodes' transforms, parents and visibility: oldest first, or in the order of their slots."""
