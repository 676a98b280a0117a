"""Steps a scene's characters, and passes their pushes on to the physics engine."""

from collections.abc import Sequence
from typing import Any

from pyengine.core.collision.characters import Character, Characters
from pyengine.core.collision.colliders import Collider, Colliders
from pyengine.physics.body import Body
from pyengine.physics.rigid_body import mass_of
from pyengine.scene.objects import GameObject
from pyengine.scene.scene import Scene, entry_of
from pyengine.scene.systems import Call

_STRENGTH = 9.81  # newtons of push for each kilogram: as much as it weighs


class Walking:
    """It is the first of the late systems: platforms have moved by then, and cameras and shadows have not."""

    __slots__ = ("_scene", "advance", "characters")

    def __init__(self, scene: Scene, colliders: Colliders, *, has_engine: bool) -> None:
        self._scene, self.characters = scene, Characters(colliders, scene.dt, has_engine)
        self.advance = self.characters.advance

    def add(self, owner: GameObject, collider: Collider, body: Body) -> Character:
        character = Character(collider, body.step or 0, body.slope)
        if not self.characters:
            self._scene.late_systems = {self: None, **self._scene.late_systems}
        self.characters.add(character)
        entry_of(owner).cleanup.add(self._remove, character)
        return character

    def _remove(self, character: Character) -> None:
        self.characters.remove(character)
        if not self.characters:
            del self._scene.late_systems[self]

    @property
    def work(self) -> dict[str, int]:
        return {"characters": len(self.characters)}

    def dispatch(self, events: Sequence[Any], call: Call) -> None:
        """Each pushed body is brought up to the speed of the walk, as far as the character's strength allows."""
        for pusher, other, direction, speed in events:
            lacking = mass_of(other.body) * (min(speed, 1e3) - other.body.velocity.dot(direction))
            if lacking > 0:
                other.body.apply_impulse(direction * min(lacking, mass_of(pusher.body) * _STRENGTH * self._scene.dt))

    def state(self) -> bytes:
        return self.characters.state()
