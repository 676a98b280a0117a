"""Owns everything that a game has spawned."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any, TypeVar, cast

from pyengine.assets.lod import Lod
from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh
from pyengine.assets.model import Model
from pyengine.base import checks
from pyengine.base.cleanup import Cleanup
from pyengine.base.handles import Handle
from pyengine.base.script_code import is_script, script_line
from pyengine.core.scene.nodes import Node
from pyengine.core.scene.stamps import Stamp, Stamper
from pyengine.core.scene.world import World
from pyengine.device.footprint import OBJECT_BYTES
from pyengine.errors import StateError
from pyengine.scene.appearance import Appearance, appearance_of
from pyengine.scene.resource_cache import ResourceCache
from pyengine.scene.schedule import Schedule
from pyengine.scene.systems import System

_OBJECTS_A_BLOCK = 256


class Entry:
    """What the engine keeps for one thing in a scene. It is apart from the thing, whose attributes are the script's.

    Objects that were spawned from one stamp share an entry, until `entry_of` gives one its own.
    """

    __slots__ = ("appearance", "armature", "body", "cleanup", "doomed", "is_car", "key", "loaded", "origin", "scene")

    def __init__(self, scene: "Scene", origin: str | None = None) -> None:
        self.scene, self.cleanup, self.doomed = scene, Cleanup(), False
        self.origin = script_line() if origin is None else origin
        self.key: Hashable = None  # of its stamp, if it is shared
        self.appearance: Appearance | None = None
        self.loaded: Cleanup | None = None  # frees the meshes and textures of that
        self.body: Any = None  # its RigidBody, if it is a character or the game has a physics engine
        self.armature: Any = None  # once its model's clips or nodes are used
        self.is_car = False  # what it shows is then turned nose first


class Member(Handle):
    """Something that a scene owns, and that can be destroyed."""

    __slots__ = ()

    name: str
    _entry: Entry

    def destroy(self) -> None:
        raise NotImplementedError


def entry_of(member: Member) -> Entry:
    if (shared := member._entry).key is not None:
        own = member._entry = Entry(shared.scene, shared.origin)  # type: ignore[misc]
        own.appearance, own.loaded = shared.appearance, Cleanup()
        own.loaded.add(shared.scene.let_go_of_stamp, shared.key)
    return member._entry


def facts_of(member: Member) -> Entry:
    """Only to be read: it may be shared."""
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
        return entry_of(entity)
    spawned = hasattr(entity, "_entry")
    raise StateError(f"{entity!r} has been destroyed" if spawned else f"{entity!r} is in no game; a game must make it")


ASystem = TypeVar("ASystem", bound=System)
AnEntity = TypeVar("AnEntity", bound=Entity)


class Scene:
    add_body: Callable[[Any, Any], None]  # gives an object a `Body`, until it goes

    def __init__(self, cache: ResourceCache, dt: float, game: object = None, kind: type[Entity] = Entity) -> None:
        """`game` is only handed on, to the objects' own code. A stamped object is of that `kind`."""
        self.cache, self.dt, self.game, self.closed = cache, dt, game, False
        self.world, self.schedule = World(dt), Schedule(dt)
        self.cleanup = Cleanup()  # of what belongs to no object, and ends with the scene
        self.cameras: list[Node] = []  # of its views, the main one first
        self.crowds: dict[int, Member] = {}  # by the number that their draws carry
        self.systems: dict[System, None] = {}
        self.late_systems: dict[System, None] = {}  # characters, and what follows things; they call no script
        self.hud_systems: dict[System, None] = {}  # they go on while the game is paused
        self.stamper = Stamper(self.world.nodes, kind, self._stamp)
        self._stamps: dict[Hashable, Stamp] = {}
        self._blocks: list[Cleanup] = []  # objects are charged a block at a time, as a device would hold them
        self._bygone = Entry(self, "")  # of each stamped object that has been destroyed
        self._bygone.doomed = True

    @property
    def entities(self) -> list[Entity]:
        """The oldest first."""
        return [node for node in self.world.nodes.made_since(0) if isinstance(node, Entity)]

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
        if self.stamper.count == self.stamper.room:
            self._add_block()
        self.world.nodes.attach(entity)
        entity._entry = entry
        self.stamper.count += 1
        try:
            entity.name = name
            yield entity
        except BaseException:
            self.destroy(entity, hooks=False)
            raise

    def _add_block(self) -> None:
        block, size = Cleanup(), _OBJECTS_A_BLOCK * OBJECT_BYTES
        self.cache.charge(block, "objects", "data", size, f"room for {_OBJECTS_A_BLOCK}")
        self._blocks.append(block)
        self.stamper.room += _OBJECTS_A_BLOCK

    def _stamp(self, visual: Any, material: Any, name: Any, code: CodeType, offset: int) -> Stamp | None:
        """None unless a script asks, with things that cannot change."""
        self.check_open()
        kinds = type(visual) in (Mesh, Model, Lod), material is None or type(material) is Material
        if not (all(kinds) and (name is None or type(name) is str) and is_script(code.co_filename)):
            return None
        key = code.co_filename, code.co_firstlineno, code.co_name, offset, visual, material, name
        if (stamp := self._stamps.get(key)) is None:
            entry = Entry(self)
            (entry.appearance, own_name), entry.key = appearance_of(visual, material), key
            title = checks.instance("name", name or own_name or "GameObject", str)
            with entry.cleanup:
                drawable = self.cache.drawable(entry.cleanup, entry.appearance, title)
            stamp = self._stamps[key] = Stamp(visual, material, name, title, entry, drawable)
        return stamp

    def let_go_of_stamp(self, key: Hashable) -> None:
        stamp = self._stamps[key]
        stamp.users -= 1
        if not stamp.users:
            del self._stamps[key]
            self.stamper.last = None
            stamp.entry.cleanup.release()

    def show(self, entity: Entity, appearance: Appearance | None) -> None:
        """The new meshes and textures are loaded before the old ones go, so what they share stays."""
        self.cache.check_thread()
        entry = entry_of(entity)
        with Cleanup() as loaded:
            self.world.nodes.set_drawable(entity, appearance and self.cache.drawable(loaded, appearance, entity.name))
        if entry.loaded is not None:
            entry.loaded.release()
        entry.appearance, entry.loaded = appearance, loaded

    def charge(self, owner: Member, name: str, size: int, detail: str = "", kind: str = "data") -> None:
        """For as long as the owner lasts."""
        self.cache.charge(entry_of(owner).cleanup, name, kind, size, detail)

    def destroy(self, root: Entity, *, hooks: bool = True) -> None:
        """Every hook runs, parents first, before anything goes. All of it goes even if a hook raises.

        A hook may save a child by giving it another parent. What joins the family meanwhile goes without its hooks.
        """
        self.cache.check_thread()
        if root._entry.doomed:
            return
        if root._entry.key is not None and not root.children:  # it has no hooks
            self._remove(root)
            return
        doomed, members = [], set(_family(root))
        try:
            for entity in _family(root):
                if entity in members and not entity._entry.doomed:
                    entry_of(entity).doomed = True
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
        entry = entity._entry
        if entry.key is not None:
            entity._entry = self._bygone
            self.let_go_of_stamp(entry.key)
        else:
            entry.cleanup.release()
            if entry.loaded is not None:
                entry.loaded.release()
            entry.appearance = entry.loaded = entry.body = None
        self.stamper.count -= 1
        if self.stamper.count <= self.stamper.room - _OBJECTS_A_BLOCK:
            self.stamper.room -= _OBJECTS_A_BLOCK
            self._blocks.pop().release()

    def clear(self) -> None:
        """What the hooks spawn meanwhile goes too, without its own hooks."""
        try:
            for entity in self.entities:
                entity.destroy()
        finally:
            for entity in self.entities:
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
