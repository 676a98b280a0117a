"""A scene's bodies, which queries, triggers and characters all share, with or without a physics engine."""

from typing import TYPE_CHECKING

from pyengine.base import checks
from pyengine.base.cleanup import Cleanup
from pyengine.core.base.arrays import Array, array_of
from pyengine.core.base.vectors import Vec3
from pyengine.core.collision.colliders import Collider, Colliders
from pyengine.core.collision.shapes import Shape
from pyengine.core.collision.triggers import Detector
from pyengine.device.footprint import BODY_BYTES
from pyengine.errors import StateError
from pyengine.physics.body import Body, shape_of
from pyengine.physics.contacts import listens, tell
from pyengine.physics.rigid_body import RigidBody
from pyengine.scene.objects import GameObject
from pyengine.scene.resource_cache import BlockCharge
from pyengine.scene.scene import Scene, entry_of

if TYPE_CHECKING:
    from pyengine.physics.characters import Walking
    from pyengine.physics.dynamics import Dynamics

_BODIES_A_BLOCK = 64
_GRAVITY = Vec3(0, -9.81, 0)


class Collision:
    """It is also the last system of a tick, which tells objects when their bodies begin and cease to touch."""

    __slots__ = ("_blocks", "_walking", "advance", "colliders", "detector", "dynamics", "gravity", "scene")

    dispatch = staticmethod(tell)

    def __init__(self, scene: Scene) -> None:
        self.scene, self.gravity = scene, _GRAVITY
        self.colliders = Colliders(scene.world.nodes)
        self.detector = Detector(self.colliders, False)
        self.advance = self.detector.step
        self.dynamics: Dynamics | None = None
        self._walking: Walking | None = None
        self._blocks = BlockCharge(scene.cache, "bodies", BODY_BYTES, _BODIES_A_BLOCK)

    def use_engine(self, choice: tuple[str, str], cleanup: Cleanup) -> None:
        """`choice` is an engine and its plane. The engine lasts until `cleanup` runs."""
        if self.dynamics is None:
            if self.colliders.count:
                raise StateError("choose the physics engine before spawning a body")
            from pyengine.physics.dynamics import Dynamics

            dynamics = self.dynamics = Dynamics(self.scene, choice, cleanup)
            self.colliders, self.detector, self.advance = dynamics.colliders, dynamics.detector, dynamics.space.sense
            self._walking = None
            self.set_gravity(self.gravity)
        elif self.dynamics.choice != choice:
            raise StateError(f"a game has one physics engine, and this one has {' in '.join(self.dynamics.choice)}")

    @property
    def has_characters(self) -> bool:
        return self._walking is not None and len(self._walking.characters) > 0

    def set_gravity(self, gravity: Vec3) -> None:
        self.gravity = gravity
        if self.dynamics is not None:
            self.dynamics.space.set_gravity(gravity)
        if self._walking is not None:
            self._walking.characters.fall = gravity.y

    def add(self, owner: GameObject, body: Body) -> None:
        """Until the owner goes."""
        entry, shape = entry_of(owner), self._shape(owner, checks.instance("body", body, Body))
        self._blocks.add(entry.cleanup)
        solid = None if self.dynamics is None else self.dynamics.solid(owner, body, shape)
        collider = solid or _plain_collider(owner, body, shape)
        self.colliders.add(collider)
        entry.cleanup.add(self.colliders.remove, collider)
        if self.dynamics is not None and solid is not None:
            self.dynamics.add(owner, solid)
        if body.step is not None:
            entry.body = RigidBody(owner, body, character=self._walk().add(owner, collider, body))

    def _shape(self, owner: GameObject, body: Body) -> Shape:
        def load(own: Cleanup) -> Shape:
            shape = shape_of(body)
            self.scene.cache.charge(own, f"{owner.name} collision shape", "data", shape.nbytes, body.shape)
            return shape

        if body.shape not in ("hull", "mesh"):
            return shape_of(body)
        return self.scene.cache.share(entry_of(owner).cleanup, (Shape, body), load)

    def _walk(self) -> "Walking":
        if self._walking is None:
            from pyengine.physics.characters import Walking

            self._walking = Walking(self.scene, self.colliders, has_engine=self.dynamics is not None)
            self._walking.characters.fall = self.gravity.y
        return self._walking

    def outlines(self, eye: Vec3) -> Array:
        return array_of(self.colliders.outlines(eye), "float64").reshape(-1, 7)

    def clear(self) -> None:
        """When its scene has been emptied."""
        if self.dynamics is not None:
            self.dynamics.clear()
        self.set_gravity(_GRAVITY)


def _plain_collider(owner: GameObject, body: Body, shape: Shape) -> Collider:
    if body.chassis is not None:
        raise StateError('a car body needs a physics engine; open the game with physics="bullet"')
    may_listen = type(owner) is not GameObject or listens(owner)  # a subclass can give itself a hook at any time
    collider = Collider(owner, body, shape, may_listen)
    collider.swept = getattr(owner, "_swept", False)
    return collider
