"""Owns everything that a game has spawned."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from pyengine.base import checks
from pyengine.base.cleanup import Cleanup
from pyengine.base.handles import Handle
from pyengine.base.script_code import script_line
from pyengine.core.scene.nodes import Node
from pyengine.core.scene.world import World
from pyengine.device.footprint import OBJECT_BYTES
from pyengine.errors import StateError
from pyengine.scene.appearance import Appearance
from pyengine.scene.resource_cache import BlockCharge, ResourceCache
from pyengine.scene.schedule import Schedule
from pyengine.scene.systems import System

_OBJECTS_A_BLOCK = 256


class Entry:
    """What the engine keeps for one thing in a scene. It is apart from the thing, whose attributes are the script's."""

    __slots__ = ("appearance", "body", "cleanup", "doomed", "loaded", "origin", "scene")

    def __init__(self, scene: "Scene") -> None:
        self.scene, self.cleanup, self.doomed = scene, Cleanup(), False
        self.origin = script_line()
        self.appearance: Appearance | None = None
        self.loaded: Cleanup | None = None  # frees the meshes and textures of that
        self.body: Any = None  # its RigidBody, if it is a character or the game has a physics engine


class Member(Handle):
    """Something that a scene owns, and that can be destroyed."""

    __slots__ = ()

    name: str
    _entry: Entry

    def destroy(self) -> None:
        raise NotImplementedError


def entry_of(member: Member) -> Entry:
    return member._entry


class Entity(Node, Member):
    """A member with a place in the hierarchy."""

    __slots__ = ("__weakref__", "_entry", "name")

    def destroy(self) -> None:
        """Removes it and its children, and frees what only they used. Doing so twice is harmless."""
        if self.exists:
            self._entry.scene.destroy(self)

    def _before_destroy(self) -> None:
        pass

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {getattr(self, 'name', 'unspawned')!r}>"


def living(entity: Entity) -> Entry:
    """Its entry, or an error that says why it is in no scene."""
    if entity.exists:
        return entity._entry
    spawned = hasattr(entity, "_entry")
    raise StateError(f"{entity!r} has been destroyed" if spawned else f"{entity!r} is in no game; a game must make it")


ASystem = TypeVar("ASystem", bound=System)
AnEntity = TypeVar("AnEntity", bound=Entity)


class Scene:
    add_body: Callable[[Any, Any], None]  # gives an object a `Body`, until it goes

    def __init__(self, cache: ResourceCache, dt: float, game: object = None) -> None:
        """`game` is only handed on, to the objects' own code."""
        self.cache, self.dt, self.game, self.closed = cache, dt, game, False
        self.world, self.schedule = World(dt), Schedule(dt)
        self.cleanup = Cleanup()  # of what belongs to no object, and ends with the scene
        self.entities: dict[Entity, None] = {}
        self.cameras: list[Node] = []  # of its views, the main one first
        self.crowds: dict[int, Member] = {}  # by the number that their draws carry
        self.systems: dict[System, None] = {}
        self.late_systems: dict[System, None] = {}  # characters, and what follows things; they call no script
        self.hud_systems: dict[System, None] = {}  # they go on while the game is paused
        self._blocks = BlockCharge(cache, "objects", OBJECT_BYTES, _OBJECTS_A_BLOCK)

    def system(self, kind: Callable[["Scene"], ASystem], among: dict[System, None]) -> ASystem:
        """The one of that kind, which is added if need be. It takes itself out when it has nothing left to do."""
        found = next((each for each in among if type(each) is kind), None) or kind(self)
        among[found] = None
        return cast(ASystem, found)

    def check_open(self) -> None:
        if self.closed:
            raise StateError("the game is closed")
        self.cache.check_thread()

    def own(self, name: str, node: Node) -> Node:
        """Checks an argument that must be in this scene."""
        self.check_open()
        self.world.nodes.check_holds(checks.instance(name, node, Node))
        return node

    @contextmanager
    def entering(self, kind: type[AnEntity], name: str) -> Iterator[AnEntity]:
        """A new entity, whose `__init__` has not run. If the block raises, it goes again without a trace."""
        self.check_open()
        checks.instance("name", name, str)
        if kind.__eq__ is not Node.__eq__ or kind.__hash__ is not Node.__hash__:
            raise TypeError(f"{kind.__name__} must not define __eq__ or __hash__; make a dataclass with eq=False")
        entity, entry = kind.__new__(kind), Entry(self)
        with entry.cleanup:
            self._blocks.add(entry.cleanup)
            self.world.nodes.attach(entity)
        entity._entry, self.entities[entity] = entry, None
        try:
            entity.name = name
            yield entity
        except BaseException:
            self.destroy(entity, hooks=False)
            raise

    def show(self, entity: Entity, appearance: Appearance | None) -> None:
        """The new meshes and textures are loaded before the old ones go, so what they share stays."""
        self.cache.check_thread()
        entry = entity._entry
        with Cleanup() as loaded:
            self.world.nodes.set_drawable(entity, appearance and self.cache.drawable(loaded, appearance, entity.name))
        if entry.loaded is not None:
            entry.loaded.release()
        entry.appearance, entry.loaded = appearance, loaded

    def charge(self, owner: Member, name: str, size: int, detail: str = "", kind: str = "data") -> None:
        """For as long as the owner lasts."""
        self.cache.charge(owner._entry.cleanup, name, kind, size, detail)

    def destroy(self, root: Entity, *, hooks: bool = True) -> None:
        """Every hook runs, parents first, before anything goes. All of it goes even if a hook raises.

        A hook may save a child by giving it another parent. What joins the family meanwhile goes without its hooks.
        """
        self.cache.check_thread()
        if root._entry.doomed:
            return
        doomed, members = [], set(_family(root))
        try:
            for entity in _family(root):
                if entity in members and not entity._entry.doomed:
                    entity._entry.doomed = True
                    doomed.append(entity)
                    if hooks:
                        entity._before_destroy()
        finally:
            for each in doomed:  # the root's family, and then any that a hook took out of it too late
                for entity in reversed(list(_family(each))):
                    self._remove(entity)

    def _remove(self, entity: Entity) -> None:
        if not entity.exists:  # it went with what another held
            return
        self.world.nodes.detach(entity)
        del self.entities[entity]
        entry = entity._entry
        entry.cleanup.release()
        if entry.loaded is not None:
            entry.loaded.release()
        entry.appearance = entry.loaded = entry.body = None

    def clear(self) -> None:
        """What the hooks spawn meanwhile goes too, without its own hooks."""
        try:
            for entity in tuple(self.entities):
                entity.destroy()
        finally:
            for entity in tuple(self.entities):
                self._remove(entity)
            for crowd in tuple(self.crowds.values()):
                crowd.destroy()
            self.schedule.clear()
            self.cleanup.release()

    def owner(self, number: int) -> Member | None:
        """Of a pass's draws; None if it has gone."""
        if number < 0:
            return self.crowds.get(number)
        node = self.world.nodes.handle(number)
        return node if isinstance(node, Entity) else None

    def state(self) -> Iterator[bytes]:
        """All that ticks change, in an order that depends only on what the game did."""
        yield self.world.node_state()
        yield from (system.state() for system in (*self.systems, *self.late_systems))
        yield from self.world.bulk_state()


def _family(root: Node) -> Iterator[Entity]:
    """Parents before their children. The camera and what it carries are not part of a family."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Entity) and node.exists:
            yield node
            if node.exists:
                waiting.extend(reversed(node.children))
