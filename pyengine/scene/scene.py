"""Owns everything that a game has spawned, and turns it into a pass."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from pyengine.assets.color import Rgba
from pyengine.base import checks
from pyengine.base.cleanup import Holdings
from pyengine.base.script_code import script_line
from pyengine.core.base.vectors import Vec2
from pyengine.core.render.passes import Pass
from pyengine.core.scene.nodes import Node
from pyengine.core.scene.world import World
from pyengine.device.footprint import OBJECT_BYTES
from pyengine.hud.hud import Hud
from pyengine.input.controls import Key
from pyengine.render.screen_layout import Layout
from pyengine.scene.atmosphere import Fog, Sun, set_atmosphere
from pyengine.scene.camera import Camera
from pyengine.scene.crowd import Crowd
from pyengine.scene.emitter import Emitter
from pyengine.scene.objects import Entity
from pyengine.scene.resource_cache import Residency
from pyengine.scene.schedule import Schedule
from pyengine.scene.systems import System

Kind = TypeVar("Kind", bound=Entity)

_OBJECTS_A_BLOCK = 256
_DEFAULT_SUN = Sun()


class Scene:
    def __init__(self, residency: Residency, layout: Layout, dt: float, *, fixed: bool) -> None:
        size = layout.main
        self.residency, self.world, self.schedule = residency, World(), Schedule(dt)
        self.lower = None if layout.lower is None else Hud(residency, self.world.nodes, layout.sizes[layout.lower])
        self.camera, self.hud = Camera(size[0] / size[1]), Hud(residency, self.world.nodes, size)
        self.entities: dict[Entity, None] = {}
        self.crowds: dict[Crowd, None] = {}
        self.systems: dict[System, None] = {}
        self.view = Pass(*size, fixed=fixed)
        self._object_blocks: list[Holdings] = []
        self.world.nodes.attach(self.camera)
        self._reset_view()

    def _reset_view(self) -> None:
        self.camera._reset()
        self.set_atmosphere((0, 0, 0, 255), _DEFAULT_SUN, None)

    def set_atmosphere(self, background: Rgba, sun: Sun, fog: Fog | None) -> None:
        self.background, self.sun, self.fog = background, sun, fog
        set_atmosphere(self.view, background, sun, fog)

    @contextmanager
    def entering(self, kind: type[Kind], name: str) -> Iterator[Kind]:
        """A new entity, whose `__init__` has not run. If the block raises, it goes again without a trace."""
        checks.instance("name", name, str)
        if kind.__eq__ is not Node.__eq__ or kind.__hash__ is not Node.__hash__:
            raise TypeError(f"{kind.__name__} must not define __eq__ or __hash__; make a dataclass with eq=False")
        entity = kind.__new__(kind)
        if len(self.entities) == len(self._object_blocks) * _OBJECTS_A_BLOCK:
            block, detail = Holdings(), f"room for {_OBJECTS_A_BLOCK}"
            self.residency.charge(block, "objects", "data", _OBJECTS_A_BLOCK * OBJECT_BYTES, detail)
            self._object_blocks.append(block)
        self.world.nodes.attach(entity)
        entity._scene, entity._holdings, entity._doomed = self, Holdings(), False
        self.entities[entity] = None
        try:
            entity.name, entity._origin = name, script_line()
            yield entity
        except BaseException:
            self.destroy(entity, hooks=False)
            raise

    def destroy(self, root: Entity, *, hooks: bool = True) -> None:
        """Every hook runs, parents first, before anything goes. All of it goes even if a hook raises.

        A hook may save a child by giving it another parent. What joins the family meanwhile goes without its hooks.
        """
        self.residency.check_thread()
        if root._doomed:
            return
        doomed, members = [], set(_family(root))
        try:
            for entity in _family(root):
                if entity in members and not entity._doomed:
                    entity._doomed = True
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
        entity._holdings.release()
        if len(self.entities) == (len(self._object_blocks) - 1) * _OBJECTS_A_BLOCK:
            self._object_blocks.pop().release()

    def clear(self) -> None:
        """What the hooks spawn meanwhile goes too, without its own hooks."""
        try:
            for entity in tuple(self.entities):
                entity.destroy()
        finally:
            for entity in tuple(self.entities):
                self._remove(entity)
            for crowd in tuple(self.crowds):
                crowd.destroy()
            for hud in self._huds():
                hud.clear()
            self.schedule.clear()
            self._reset_view()
            self.view.clear()  # or it would hold the old meshes while the new scene loads

    def close(self) -> None:
        self.world.nodes.detach(self.camera)
        for hud in self._huds():
            hud._closed = True

    def own(self, name: str, node: Node) -> Node:
        self.world.nodes.check_holds(checks.instance(name, node, Node))
        return node

    def _huds(self) -> tuple[Hud, ...]:
        return (self.hud,) if self.lower is None else (self.hud, self.lower)

    def react(self, pressed: int, touch: Vec2 | None) -> int:
        """Returns the presses that buttons took.

        With two screens, touch is the lower one's, and the pad too unless the main one shows a button.
        """
        if self.lower is None:
            return self.hud._react(pressed, touch)
        for_lower = pressed & Key.TOUCH.value if self.hud._buttons() else pressed
        return self.hud._react(pressed, None) | self.lower._react(for_lower, touch)

    def fill(self, view: Pass, between: float, particles_between: float) -> None:
        camera = self.camera
        self.world.fill(view, camera, camera._fov, camera._near, camera._far, between, particles_between)

    def owner(self, number: int) -> Entity | Crowd | None:
        """Of a pass's draws; None if it has gone."""
        if number < 0:
            return next((crowd for crowd in self.crowds if crowd._live().owner == number), None)
        node = self.world.nodes.handle(number)
        return node if isinstance(node, Entity) else None

    def state(self) -> Iterator[bytes]:
        """All that ticks change, in an order that depends only on what the game did."""
        yield self.world.state()
        yield from (system.state() for system in self.systems)
        for crowd in self.crowds:
            yield from (values.tobytes() for values in crowd._arrays())
        for entity in self.entities:
            if isinstance(entity, Emitter):
                yield entity._live().columns[:, : entity.alive].tobytes()


def _family(root: Node) -> Iterator[Entity]:
    """Parents before their children. The camera and what it carries are not part of a family."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Entity) and node.exists:
            yield node
            if node.exists:
                waiting.extend(reversed(node.children))
