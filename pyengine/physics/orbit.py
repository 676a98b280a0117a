"""The camera of a platformer."""

from collections.abc import Iterable, Sequence
from typing import Any

from pyengine.base import checks
from pyengine.base.handles import Handle
from pyengine.core.base.quaternions import Quat
from pyengine.core.base.vectors import Vec3, as_vec2
from pyengine.core.collision.following import Boom
from pyengine.core.scene.nodes import Node
from pyengine.input.controls import Controls
from pyengine.math.points import Point
from pyengine.physics.body import layer_bits
from pyengine.physics.collision import Collision
from pyengine.scene.camera import Camera
from pyengine.scene.scene import Scene
from pyengine.scene.systems import Call


def _setting(name: str, low: float, high: float, doc: str) -> property:
    def store(orbit: "Orbit", value: float) -> None:
        setattr(orbit._boom, name, checks.number(name, value, low, high))

    def load(orbit: "Orbit") -> float:
        return float(getattr(orbit._boom, name))

    return property(load, store, doc=doc)


class Orbit(Handle):
    """Made by `game.orbit`. It ends with its target or its scene, or when its camera is given another."""

    __slots__ = ("_boom", "_system")

    yaw = _setting("yaw", -1e9, 1e9, "The way that the camera faces. It starts as the target's.")
    pitch = _setting("pitch", -85, 60, "From -85, looking down, to 60.")
    distance = _setting("distance", 0, 1e5, "When nothing is in the way.")
    height = _setting("height", -1e5, 1e5, "Of the point that it looks at, above the target's origin.")
    radius = _setting("radius", 0, 1e3, "How far it stays from walls: 0.3 m at first.")
    turn_speed = _setting("turn_speed", -1e4, 1e4, "Degrees a second at full stick: 150 at first. 0 is off.")
    trailing = _setting("trailing", 0, 1, "How much it swings round behind a moving target: 0.5 at first.")

    def __init__(
        self,
        collision: Collision,
        camera: Camera,
        target: Node,
        controls: Controls,
        distance: float,
        height: float,
        pitch: float,
        layers: Iterable[int] | None,
    ) -> None:
        scene = collision.scene
        nodes = scene.own("camera", camera), scene.own("target", target)
        self._boom = Boom(collision, controls, *nodes, scene.dt, layer_bits("layers", layers))
        given = {"yaw": target.yaw % 360, "pitch": pitch, "distance": distance, "height": height}
        for name, value in (given | {"radius": 0.3, "turn_speed": 150, "trailing": 0.5}).items():
            setattr(self, name, value)
        for system in tuple(scene.late_systems):
            if isinstance(system, _Orbiting) and system.camera is camera:
                system.end()
        camera.parent, self._system = None, _Orbiting(scene, camera, self._boom)
        self._boom.snap()

    def towards(self, stick: Point) -> Vec3:
        """A stick's push as a level way in the world: up is away from the camera."""
        x, y = as_vec2(stick, "stick")
        way = Quat.from_axis_angle((0, 1, 0), self._boom.yaw) * Vec3(x, 0, -y)
        return way / max(way.length, 1)

    def stop(self) -> None:
        """Leaves the camera where it is."""
        self._system.end()


class _Orbiting:
    def __init__(self, scene: Scene, camera: Camera, boom: Boom) -> None:
        self._scene, self.camera, self.advance = scene, camera, boom.advance
        scene.late_systems[self] = None
        scene.cleanup.add(_Orbiting.end, self)

    @property
    def work(self) -> dict[str, int]:
        return {"casts": 4}  # a ball's is as dear as four rays

    def dispatch(self, events: Sequence[Any], call: Call) -> None:
        self.end()

    def state(self) -> bytes:
        return b""

    def end(self) -> None:
        self._scene.late_systems.pop(self, None)
        self._scene.cleanup.discard((_Orbiting.end, self))
