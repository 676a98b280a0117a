"""Registers a script's callbacks, each to end with the object that it belongs to."""

import gc
from collections.abc import Callable
from functools import partial, wraps
from types import FunctionType, ModuleType
from typing import Any

from pyengine.base import checks
from pyengine.base.handles import Handle
from pyengine.core.scene.nodes import Node
from pyengine.core.scene.widgets import Widget
from pyengine.scene.scene import Member, Scene, entry_of, facts_of
from pyengine.scene.schedule import Action, Owner, Timer, Update

_IN_A_SCENE = (Node, Widget, Member)
_SEARCH = 20_000  # objects that `reaches_scene` looks at


def add_update(scene: Scene, update: Update) -> None:
    when_its_owner_goes(update, scene.schedule.remove_update, scene.schedule.add_update(update))


def add_press(scene: Scene, keys: int, action: Action) -> None:
    scene.schedule.add_press(keys, checks.callback("the callback", action), owner := _owner_of(action))
    if isinstance(owner, Member):
        entry_of(owner).cleanup.add(scene.schedule.remove_presses, owner)


def add_timer(scene: Scene, seconds: float, action: Action, *, repeat: bool) -> Timer:
    """A function that runs once may be there to replace its object, as in a respawn, so it is left to run."""
    checks.callback("the callback", action)
    if not repeat and (writer := _enclosing_owner(action)) is not None:
        return scene.schedule.add_timer(seconds, action, None, repeat=False, writer=writer)
    timer = scene.schedule.add_timer(seconds, action, owner := _owner_of(action), repeat=repeat)
    if isinstance(owner, Member):
        scene.schedule.cancel_with(entry_of(owner).cleanup, timer)
    return timer


def _bound_owner(callback: Callable[..., object]) -> Owner | None:
    """The object whose method it is."""
    while isinstance(callback, partial):
        name = getattr(callback.func, "__name__", "")
        if callback.args and getattr(type(callback.args[0]), name, None) is callback.func:
            return _living(callback.args[0])  # as in partial(Turret.turn, turret)
        callback = callback.func
    return _living(getattr(callback, "__self__", None))


def _enclosing_owner(callback: Callable[..., object]) -> Owner | None:
    """The object in whose method it was written, if it uses that `self`."""
    if isinstance(callback, FunctionType) and "self" in (names := callback.__code__.co_freevars):
        try:
            return _living((callback.__closure__ or ())[names.index("self")].cell_contents)
        except ValueError:  # the name has no value yet
            return None
    return None


def _owner_of(callback: Callable[..., object]) -> Owner | None:
    owner = _bound_owner(callback)
    return _enclosing_owner(callback) if owner is None else owner


def _living(thing: Any) -> Owner | None:
    """What `on_destroy` schedules is meant to outlast the object."""
    if not (isinstance(thing, _IN_A_SCENE) and thing.exists):  # type: ignore[union-attr]
        return None
    return None if isinstance(thing, Member) and facts_of(thing).doomed else thing  # type: ignore[return-value]


def when_its_owner_goes(callback: Callable[..., object], forget: Callable[[Any], object], what: object) -> None:
    if isinstance(owner := _owner_of(callback), Member):
        entry_of(owner).cleanup.add(forget, what)


def tied(callback: Callable[..., object]) -> Callable[..., None]:
    """The callback, doing nothing once its owner has gone."""
    owner = _owner_of(callback)

    @wraps(callback)
    def while_it_exists(*arguments: object) -> None:
        if owner is None or owner.exists:
            checks.finished(callback(*arguments))

    return while_it_exists


def reaches_scene(callback: Callable[..., object], camera: Node) -> bool:
    """Whether it can get at something that a change of scene destroys, other than by asking the game."""
    waiting, seen = list[object]([callback]), {id(camera)}
    while waiting and len(seen) < _SEARCH:
        if id(thing := waiting.pop()) in seen:
            continue
        seen.add(id(thing))
        if isinstance(thing, _IN_A_SCENE):
            return True
        if isinstance(thing, FunctionType):  # of its module's names, only those that it uses
            named = [thing.__globals__.get(name) for name in thing.__code__.co_names]
            waiting += [thing.__closure__, thing.__defaults__, *named]
        elif not isinstance(thing, (Handle, ModuleType, type)):
            waiting += gc.get_referents(thing)
    return False
