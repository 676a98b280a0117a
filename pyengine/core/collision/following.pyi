from typing import Any, final

from pyengine.core.scene.blob_shadows import Floors
from pyengine.core.scene.nodes import Node

@final
class SolidFloors(Floors):
    def __init__(self, collision: Any) -> None:
        """`collision` has `colliders`."""

@final
class Boom:
    yaw: float
    pitch: float
    distance: float
    height: float
    radius: float
    turn_speed: float
    trailing: float

    def __init__(self, collision: Any, controls: Any, camera: Node, target: Node, dt: float, layers: int) -> None:
        """`controls` has `hold` and `second_stick`."""

    def snap(self) -> None: ...
    def advance(self) -> tuple[None, ...]:
        """Returns an event if the target or the camera has gone."""
