"""Game objects, and how one is spawned."""

import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from pyengine.assets.material import Material
from pyengine.base import checks
from pyengine.base.frozen import frozen
from pyengine.core.base.vectors import Vec3
from pyengine.core.scene.nodes import Node
from pyengine.errors import BadValueError, StateError
from pyengine.math.points import Point
from pyengine.scene.appearance import Visual, appearance_of
from pyengine.scene.heading import nose_first
from pyengine.scene.scene import Entity, Scene, entry_of, living

if TYPE_CHECKING:
    from pyengine.base.back_references import Game, RigidBody
    from pyengine.scene.animation import Animation, Armature


@frozen
class Contact:
    """The start or the end of a touch. `normal` points from `other` towards the object that is told."""

    other: "GameObject"
    point: Vec3
    normal: Vec3
    impulse: float = 0.0  # in newton seconds; 0 for a trigger, and when a touch ends


class GameObject(Entity):
    """Something in the world. Subclass it, override the hooks you need, and pass the class to `game.spawn`.

    A subclass's `__init__` takes no arguments, and runs once the object is in the game.
    """

    __slots__ = ()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for hook in ("on_spawn", "update", "on_collision", "on_collision_end", "on_destroy", "on_placed"):
            checks.eager(getattr(cls, hook, print))
        if "on_update" in vars(cls) and cls.update is GameObject.update:
            warnings.warn(f"the engine never calls {cls.__name__}.on_update; name it update", stacklevel=2)

    def on_spawn(self) -> None:
        """Runs when it has been spawned and placed."""

    def update(self, dt: float) -> None:
        """Runs each tick. An object that does not override it costs no Python time."""

    def on_collision(self, contact: Contact) -> None:
        """Runs when its body begins to touch another."""

    def on_collision_end(self, contact: Contact) -> None:
        """Runs when a touch ends; with no engine, only one with `trigger=True`. The other may have been destroyed."""

    def on_destroy(self) -> None:
        """Runs just before it goes, while it can still be read."""

    @property
    def game(self) -> "Game":
        """The game that it was spawned in."""
        try:
            return self._entry.scene.game  # type: ignore[return-value]
        except AttributeError:
            raise StateError(f"{self!r} is in no game; make it with game.spawn(..., cls=...)") from None

    @property
    def body(self) -> "RigidBody":
        """Its velocity, and ways to move it. It needs a `Body.character`, or any body and a physics engine."""
        if (body := living(self).body) is None:
            raise StateError(f"{self!r} has no body to move; that takes a Body.character, or body= and an engine")
        return cast("RigidBody", body)

    @property
    def material(self) -> Material | None:
        """The material of its first part. Setting it changes every part."""
        appearance = (self._entry if self.exists else living(self)).appearance
        return appearance.levels[0].parts[0][1] if appearance else None

    @material.setter
    def material(self, material: Material) -> None:
        entry = living(self)
        entry.scene.show(self, entry.appearance and entry.appearance.painted(material))

    def show(self, visual: Visual | None, material: Material | None = None) -> None:
        """Gives it another mesh or model, or none. The old model's nodes go, with what hangs on them."""
        scene, visual = living(self).scene, nose_first(visual) if self._entry.is_car else visual
        scene.show(self, None if visual is None else appearance_of(visual, material)[0])
        self._end_animation()

    @property
    def animation(self) -> "Animation":
        """Plays its model's clips."""
        return self._rigged().animation

    def node(self, name: str) -> "GameObject":
        """A bone or named node of its model, as an empty object that follows the clips.

        Make it the parent of what it should carry. Moving it moves that piece of the model, on top of any clip.
        """
        return self._rigged().node(name)

    def _rigged(self) -> "Armature[GameObject]":
        entry = living(self)
        if entry.armature is None:
            if entry.appearance is None or entry.appearance.rig is None:
                raise BadValueError(f"{self!r} has no clips or nodes: it must show one model, read from glTF or Assimp")
            from pyengine.scene.animation import Armature

            entry.armature = Armature(self, entry.appearance.rig, _empty_under)
            entry.cleanup.discard((GameObject._end_animation, self))  # of a model that it showed before
            entry.cleanup.add(GameObject._end_animation, self)
        return cast("Armature[GameObject]", entry.armature)

    def _end_animation(self) -> None:
        armature, self._entry.armature = self._entry.armature, None
        if armature is not None:
            armature.end()

    def _start(self) -> None:
        kind, schedule = type(self), self._entry.scene.schedule
        if kind.update is not GameObject.update:
            self._entry.cleanup.add(schedule.remove_update, schedule.add_update(self.update))
        kind.__init__(self)
        checks.finished(self.on_spawn())  # type: ignore[func-returns-value]

    def _before_destroy(self) -> None:
        checks.finished(self.on_destroy())  # type: ignore[func-returns-value]


class Assembly(Protocol):
    """What is spawned as several objects, which it hangs on an empty one."""

    def assemble(self, root: GameObject) -> None: ...


AnObject = TypeVar("AnObject", bound=GameObject)


def spawn(
    scene: Scene,
    cls: type[AnObject],
    visual: Any = None,
    *,
    position: Point = (0, 0, 0),
    angles: tuple[float, float, float] = (0, 0, 0),
    scale: float | Point = 1,
    material: Material | None = None,
    name: str | None = None,
    parent: Node | None = None,
    body: Any = None,
    prepare: Callable[[AnObject], None] | None = None,
) -> AnObject:
    """`angles` are yaw, pitch and roll. `prepare` runs before any of the class's own code."""
    appearance, own_name, is_car = None, None, getattr(body, "chassis", None) is not None
    if hasattr(visual, "assemble") and not isinstance(visual, type):  # a protocol check would be a third of the time
        if material is not None:
            raise BadValueError(f"a {type(visual).__name__} brings its own materials")
        own_name, assemble = getattr(visual, "name", None), visual.assemble
    else:
        assemble, visual = None, nose_first(visual) if is_car else visual
        if visual is not None:
            appearance, own_name = appearance_of(visual, material)
    with scene.entering(cls, name or own_name or cls.__name__) as spawned:
        entry_of(spawned).is_car = is_car
        if appearance is not None:
            scene.show(spawned, appearance)
        spawned.parent, spawned.position, spawned.yaw, spawned.scale = parent, position, angles[0], scale
        if angles[1] != 0 or angles[2] != 0:
            spawned.pitch, spawned.roll = angles[1:]
        if body is not None:
            scene.add_body(spawned, body)
        if assemble is not None:
            assemble(spawned)
        if prepare is not None:
            prepare(spawned)
        spawned._start()
    return spawned


def _empty_under(parent: GameObject, name: str) -> GameObject:
    return spawn(entry_of(parent).scene, GameObject, name=name, parent=parent)
