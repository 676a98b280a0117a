"""The things that stand in a scene's hierarchy."""

import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pyengine.assets.material import Material
from pyengine.base import checks
from pyengine.base.cleanup import Holdings
from pyengine.base.handles import Handle
from pyengine.core.base.vectors import Vec3
from pyengine.core.scene.nodes import Node
from pyengine.errors import BadValueError, StateError
from pyengine.scene.animation import Animation
from pyengine.scene.appearance import Appearance, Visual, appearance_of

if TYPE_CHECKING:
    from pyengine.game import Game
    from pyengine.physics.rigid_body import RigidBody
    from pyengine.scene.scene import Scene


class Entity(Node, Handle):
    """A node that its scene owns, and that can be destroyed."""

    __slots__ = ("__weakref__", "_doomed", "_holdings", "_origin", "_scene", "name")

    name: str
    _scene: "Scene"
    _holdings: Holdings
    _doomed: bool
    _origin: str

    def destroy(self) -> None:
        """Removes it and its children, and frees what only they used. Doing so twice is harmless."""
        if self.exists:
            self._scene.destroy(self)

    def _before_destroy(self) -> None:
        pass

    def _check_exists(self) -> None:
        if not self.exists:
            spawned = hasattr(self, "_scene")
            raise StateError(
                f"{self!r} has been destroyed" if spawned else f"{self!r} is in no game; a game must make it"
            )

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {getattr(self, 'name', 'unspawned')!r}>"


@dataclass(frozen=True, slots=True)
class Contact:
    """The start or the end of a touch. `normal` points from `other` towards the object that is told."""

    other: "GameObject"
    point: Vec3
    normal: Vec3
    impulse: float = 0.0  # newton seconds; 0 for a trigger, and when a touch ends


class GameObject(Entity):
    """Something in the world. Subclass it, override the hooks you need, and pass the class to `game.spawn`.

    A subclass's `__init__` takes no arguments, and runs once the object is in the game.
    """

    __slots__ = ("_animation", "_appearance", "_game", "_look_holdings")

    _game: "Game"
    _look_holdings: Holdings
    _appearance: Appearance | None
    _animation: Animation | None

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
        """Runs when a touch ends, in a game with a physics engine. The other may have been destroyed."""

    def on_destroy(self) -> None:
        """Runs just before it goes, while it can still be read."""

    @property
    def game(self) -> "Game":
        try:
            return self._game
        except AttributeError:
            raise StateError(f"{self!r} is in no game; make it with game.spawn(..., cls=...)") from None

    @property
    def body(self) -> "RigidBody":
        """Its velocity, and ways to push it. It needs a physics engine, and `body=` at its spawn."""
        self._check_exists()
        return self._game.physics._body_of(self)

    @property
    def material(self) -> Material | None:
        """That of its first part. Setting it changes every part."""
        self._check_exists()
        return self._appearance.levels[0].parts[0][1] if self._appearance else None

    @material.setter
    def material(self, material: Material) -> None:
        self._check_exists()
        self._wear(self._appearance.painted(material) if self._appearance else None)

    def show(self, visual: Visual | None, material: Material | None = None) -> None:
        """Gives it another mesh or model, or none. The old model's nodes go, with what hangs on them."""
        self._check_exists()
        self._wear(None if visual is None else appearance_of(visual, material)[0])
        self._end_animation()

    @property
    def animation(self) -> Animation:
        """Plays its model's clips."""
        self._check_exists()
        if self._animation is None:
            if self._appearance is None or self._appearance.rig is None:
                raise BadValueError(f"{self!r} has no clips or nodes: it must show one model, read from glTF or Assimp")
            self._animation = Animation(self, self._appearance.rig)
        return self._animation

    def node(self, name: str) -> "GameObject":
        """A bone or named node of its model, as an empty object that follows the clips.

        Make it the parent of what it should carry. Moving it moves that piece of the model, on top of any clip.
        """
        return self.animation._node(name)

    def _end_animation(self) -> None:
        animation, self._animation = self._animation, None
        if animation is not None:
            animation._end()

    def _enter(self, game: "Game", appearance: Appearance | None) -> None:
        self._game, self._look_holdings, self._animation = game, Holdings(), None
        self._holdings.add(GameObject._take_off, self)
        self._wear(appearance)

    def _start(self) -> None:
        kind, schedule = type(self), self._scene.schedule
        if kind.update is not GameObject.update:
            self._holdings.add(schedule.remove_update, schedule.add_update(self.update))
        kind.__init__(self)
        checks.finished(self.on_spawn())  # type: ignore[func-returns-value]

    def _wear(self, appearance: Appearance | None) -> None:
        """The new look is loaded before the old one goes, so what they share stays."""
        self._scene.residency.check_thread()
        with Holdings() as holdings:
            shape = self._scene.residency.shape(holdings, appearance, self.name) if appearance else None
            self._scene.world.nodes.set_shape(self, shape)
        self._look_holdings.release()
        self._look_holdings, self._appearance = holdings, appearance

    def _take_off(self) -> None:
        self._end_animation()
        self._look_holdings.release()
        self._appearance = None

    def _before_destroy(self) -> None:
        self.on_destroy()
