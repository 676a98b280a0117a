"""Joins a physics engine to a game's loop: its bodies' lives, their ledger entries and their callbacks."""

from collections.abc import Sequence
from typing import Any

from pyengine.base.cleanup import Holdings
from pyengine.core.collision.bodies import Solid, Space
from pyengine.core.race.car_dynamics import Wheels
from pyengine.errors import BadValueError
from pyengine.physics.body import Body, layer_bits
from pyengine.physics.engine import Engine
from pyengine.physics.tiles import filling
from pyengine.scene.objects import Contact, GameObject
from pyengine.scene.resource_cache import Residency

# What a device would hold, as assumed from the libraries' structures in 32-bit floats.
_BODY_BYTES, _BODIES_A_BLOCK = 768, 64
_POINT_BYTES, _TRIANGLE_BYTES = 12, 64  # a triangle has indices, tree nodes and the angles of its edges
# The cost model's body is an arcade vehicle. These are rough ratios to that.
_AWAKE_WORK, _CAR_WORK = 4, 20


def tell(events: Sequence[Any]) -> None:
    for begins, first, second, point, normal, impulse in events:
        if not begins:
            for told, other, way in ((first, second, normal), (second, first, -normal)):
                if told.exists:
                    told.on_collision_end(Contact(other, point, way))
        elif first.exists and second.exists:  # both hear of it, even if the first to be told destroys itself
            first.on_collision(Contact(second, point, normal, impulse))
            if second.exists:
                second.on_collision(Contact(first, point, -normal, impulse))


class Motion:
    """The system that steps the engine. It comes before every other, so a race films its cars where they are."""

    __slots__ = ("_dynamics", "advance")

    dispatch = staticmethod(tell)

    def __init__(self, dynamics: "Dynamics") -> None:
        self._dynamics, self.advance = dynamics, dynamics.space.advance

    @property
    def bodies(self) -> int:
        space = self._dynamics.space
        present, cars, _ = space.counts
        return present // 4 + _AWAKE_WORK * space.awake + _CAR_WORK * cars

    def state(self) -> bytes:
        motion = self._dynamics.space.motion
        return repr([[tuple(part) for part in motion(solid)] for solid in self._dynamics.solids.values()]).encode()


class Dynamics:
    """Stands where the built-in triggers would, last in the tick, and senses its own triggers there."""

    __slots__ = ("_blocks", "_residency", "advance", "engine", "solids", "space")

    dispatch = staticmethod(tell)

    def __init__(self, engine: Engine, residency: Residency, dt: float) -> None:
        self.engine, self.space, self._residency = engine, Space(engine, dt), residency
        self.advance = self.space.sense
        self.solids: dict[GameObject, Solid] = {}
        self._blocks: list[Holdings] = []

    @property
    def bodies(self) -> int:
        return self.space.sensing

    def add(self, owner: GameObject, body: Body) -> None:
        kind, car = type(owner), body.chassis
        if car is not None and 0 in self.engine.axes:
            raise BadValueError('a simulated car needs physics="bullet"')
        listens = (kind.on_collision, kind.on_collision_end) != (GameObject.on_collision, GameObject.on_collision_end)
        wheels = None if car is None else Wheels(car._numbers(), car.torque, car.gears)
        solid = Solid(owner, body, layer_bits("hits", body.hits), listens, wheels)
        solid.filling = filling(body, flat_too=0 not in self.engine.axes)
        if body.shape in ("hull", "mesh"):
            self._residency._share(owner._holdings, body, lambda own: self._charge_shape(own, owner.name, body))
        with Holdings() as block:
            if full := len(self.solids) == len(self._blocks) * _BODIES_A_BLOCK:
                size, detail = _BODIES_A_BLOCK * _BODY_BYTES, f"room for {_BODIES_A_BLOCK}"
                self._residency.charge(block, "physics bodies", "data", size, detail)
            self.space.add(solid)
        self._blocks += [block] * full
        self.solids[owner] = solid

    def _charge_shape(self, holdings: Holdings, name: str, body: Body) -> None:
        triangles = 0 if body.triangles is None else len(body.triangles)
        size = len(body.points) * _POINT_BYTES + triangles * _TRIANGLE_BYTES
        detail = f"{triangles:,} triangles" if triangles else f"{len(body.points)} corners"
        self._residency.charge(holdings, f"{name} physics shape", "data", size, detail)

    def remove(self, owner: GameObject) -> None:
        self.space.remove(self.solids.pop(owner))
        if len(self.solids) == (len(self._blocks) - 1) * _BODIES_A_BLOCK:
            self._blocks.pop().release()
