"""Joins a physics engine to a game's loop: its bodies' lives, their ledger entries and their callbacks."""

from pyengine.base import checks
from pyengine.base.cleanup import Cleanup
from pyengine.core.base.arrays import Array, array_of
from pyengine.core.base.vectors import Vec3
from pyengine.core.collision.bodies import Solid, Space
from pyengine.core.race.car_dynamics import Wheels
from pyengine.errors import BadValueError
from pyengine.physics.body import Body
from pyengine.physics.chassis import numbers_of
from pyengine.physics.engine import open_engine
from pyengine.physics.rigid_body import RigidBody
from pyengine.physics.tiles import filling
from pyengine.physics.triggers import Triggers
from pyengine.scene.objects import GameObject
from pyengine.scene.resource_cache import BlockCharge
from pyengine.scene.scene import Scene, entry_of

# What a device would hold, as assumed from the libraries' structures in 32-bit floats.
_BODY_BYTES, _BODIES_A_BLOCK = 768, 64
_POINT_BYTES, _TRIANGLE_BYTES = 12, 64  # a triangle has indices, tree nodes and the angles of its edges
_GRAVITY = Vec3(0, -9.81, 0)


class _Stepping:
    """The system that steps the engine. It comes before every other, so a race films its cars where they are."""

    __slots__ = ("_is_bullet", "_solids", "_space", "advance")

    dispatch = staticmethod(Triggers.dispatch)

    def __init__(self, space: Space, solids: dict[GameObject, Solid], engine: str) -> None:
        self._space, self._solids, self.advance, self._is_bullet = space, solids, space.advance, engine == "bullet"

    @property
    def work(self) -> dict[str, int]:
        (present, cars), awake = self._space.counts, self._space.awake
        return {"solid_bodies": present, "awake_bodies": awake, "bullet_bodies": awake * self._is_bullet, "cars": cars}

    def state(self) -> bytes:
        motion = self._space.motion
        return repr([[tuple(part) for part in motion(solid)] for solid in self._solids.values()]).encode()


class Dynamics:
    """Takes a scene's bodies in place of `Triggers`, whose detector senses them still."""

    __slots__ = ("_blocks", "choice", "engine", "gravity", "scene", "solids", "space")

    def __init__(self, scene: Scene, triggers: Triggers, choice: tuple[str, str], cleanup: Cleanup) -> None:
        """`choice` is an engine and its plane. The engine lasts until `cleanup` runs."""
        self.scene, self.choice, self.engine = scene, choice, open_engine(*choice, scene.dt)
        cleanup.add(type(self.engine).close, self.engine)
        scene.cache.charge(cleanup, f"physics engine ({choice[0]})", "data", self.engine.fixed_bytes, "assumed")
        self.space = Space(self.engine, scene.dt, triggers.detector)
        triggers.advance = self.space.sense
        self.solids: dict[GameObject, Solid] = {}
        self._blocks = BlockCharge(scene.cache, "physics bodies", _BODY_BYTES, _BODIES_A_BLOCK)
        self.set_gravity(_GRAVITY)
        scene.systems = {_Stepping(self.space, self.solids, choice[0]): None, **scene.systems}

    def set_gravity(self, gravity: Vec3) -> None:
        self.space.set_gravity(gravity)
        self.gravity = gravity

    def add(self, owner: GameObject, body: Body) -> None:
        kind, car, entry = type(owner), checks.instance("body", body, Body).chassis, entry_of(owner)
        if car is not None and 0 in self.engine.axes:
            raise BadValueError('a simulated car needs physics="bullet"')
        listens = (kind.on_collision, kind.on_collision_end) != (GameObject.on_collision, GameObject.on_collision_end)
        wheels = None if car is None else Wheels(numbers_of(car), car.torque, car.gears)
        solid = Solid(owner, body, listens, wheels, filling(body, in_3d=0 not in self.engine.axes))
        if body.shape in ("hull", "mesh"):
            self.scene.cache.share(entry.cleanup, body, lambda own: self._charge_shape(own, owner.name, body))
        self._blocks.add(entry.cleanup)
        self.space.add(solid)
        self.solids[owner], entry.body = solid, RigidBody(solid, self.space, self.engine, self.scene.cache.check_thread)
        entry.cleanup.add(self._remove, owner)

    def _charge_shape(self, cleanup: Cleanup, name: str, body: Body) -> None:
        triangles = 0 if body.triangles is None else len(body.triangles)
        size = len(body.points) * _POINT_BYTES + triangles * _TRIANGLE_BYTES
        detail = f"{triangles:,} triangles" if triangles else f"{len(body.points)} corners"
        self.scene.cache.charge(cleanup, f"{name} physics shape", "data", size, detail)

    def _remove(self, owner: GameObject) -> None:
        self.space.remove(self.solids.pop(owner))

    def outlines(self, eye: Vec3) -> Array:
        return array_of(self.space.outlines(eye)).reshape(-1, 7)

    def clear(self) -> None:
        """When its scene has been emptied."""
        self.space.forget()
        self.engine.reset()
        self.set_gravity(_GRAVITY)
