"""Joins a physics engine to a game's loop: its bodies' lives, and their ledger entries."""

from pyengine.base.cleanup import Cleanup
from pyengine.core.collision.bodies import Solid, Space
from pyengine.core.collision.colliders import Colliders
from pyengine.core.collision.shapes import Shape
from pyengine.core.collision.triggers import Detector
from pyengine.core.race.car_dynamics import Wheels
from pyengine.errors import BadValueError
from pyengine.physics.body import Body, altered, shape_of
from pyengine.physics.chassis import numbers_of
from pyengine.physics.contacts import listens, tell
from pyengine.physics.engine import open_engine
from pyengine.physics.rigid_body import RigidBody, Simulated
from pyengine.physics.tiles import filling
from pyengine.scene.objects import GameObject
from pyengine.scene.resource_cache import BlockCharge
from pyengine.scene.scene import Scene, entry_of

# What a device would hold, as assumed from the libraries' structures in 32-bit floats.
_BODY_BYTES, _BODIES_A_BLOCK = 768, 64
_POINT_BYTES, _TRIANGLE_BYTES = 12, 64  # a triangle has indices, tree nodes and the angles of its edges
_SLIM = 0.97  # the engine's capsule for a character is thinner, or it would shove any mass that it touched


class _Stepping:
    """The system that steps the engine. It comes before every other, so a race films its cars where they are."""

    __slots__ = ("_is_bullet", "_solids", "_space", "advance")

    dispatch = staticmethod(tell)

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
    __slots__ = ("_blocks", "choice", "colliders", "detector", "engine", "scene", "solids", "space")

    def __init__(self, scene: Scene, choice: tuple[str, str], cleanup: Cleanup) -> None:
        self.scene, self.choice, self.engine = scene, choice, open_engine(*choice, scene.dt)
        cleanup.add(type(self.engine).close, self.engine)
        scene.cache.charge(cleanup, f"physics engine ({choice[0]})", "data", self.engine.fixed_bytes, "assumed")
        self.colliders = Colliders(scene.world.nodes, self.engine.axes)
        self.detector = Detector(self.colliders, True)
        self.space = Space(self.engine, scene.dt, self.detector)
        self.solids: dict[GameObject, Solid] = {}
        self._blocks = BlockCharge(scene.cache, "physics bodies", _BODY_BYTES, _BODIES_A_BLOCK)
        scene.systems = {_Stepping(self.space, self.solids, choice[0]): None, **scene.systems}

    def solid(self, owner: GameObject, body: Body, shape: Shape) -> Solid:
        car, in_3d = body.chassis, 0 not in self.engine.axes
        if car is not None and not in_3d:
            raise BadValueError('a simulated car needs physics="bullet"')
        wheels = None if car is None else Wheels(numbers_of(car), car.torque, car.gears)
        stand_in = filling(body, in_3d=in_3d) if body.step is None else altered(body, radius=_SLIM * body.radius)
        tile = shape if stand_in is None else shape_of(stand_in)
        return Solid(owner, body, shape, listens(owner), wheels, stand_in, tile)

    def add(self, owner: GameObject, solid: Solid) -> None:
        entry, body = entry_of(owner), solid.body
        if body.shape in ("hull", "mesh"):
            self.scene.cache.share(entry.cleanup, body, lambda own: self._charge_shape(own, owner.name, body))
        self._blocks.add(entry.cleanup)
        self.space.add(solid)
        self.solids[owner], entry.body = solid, RigidBody(owner, body, Simulated(solid, self.space, self.engine))
        entry.cleanup.add(self._remove, owner)

    def _charge_shape(self, cleanup: Cleanup, name: str, body: Body) -> None:
        triangles = 0 if body.triangles is None else len(body.triangles)
        size = len(body.points) * _POINT_BYTES + triangles * _TRIANGLE_BYTES
        detail = f"{triangles:,} triangles" if triangles else f"{len(body.points)} corners"
        self.scene.cache.charge(cleanup, f"{name} physics shape", "data", size, detail)

    def _remove(self, owner: GameObject) -> None:
        self.space.remove(self.solids.pop(owner))

    def clear(self) -> None:
        """When its scene has been emptied."""
        self.space.forget()
        self.engine.reset()
