"""Which object a callback belongs to, so that it ends when that object does."""

import gc
from collections.abc import Callable
from contextlib import suppress
from functools import partial, wraps
from types import FunctionType, ModuleType
from typing import Any, Protocol

from pyengine.base import checks
from pyengine.base.handles import Handle
from pyengine.core.scene.nodes import Node
from pyengine.core.scene.widgets import Widget

_SEARCH = 20_000  # objects that `reaches_scene` looks at


class Owner(Protocol):
    @property
    def exists(self) -> bool: ...


def _is_in_a_scene(thing: object) -> bool:
    return isinstance(thing, (Node, Widget)) or (isinstance(thing, Handle) and hasattr(type(thing), "exists"))


def bound_owner(callback: Callable[..., object]) -> Owner | None:
    """The object whose method it is."""
    while isinstance(callback, partial):
        callback = callback.func
    return _living(getattr(callback, "__self__", None))


def enclosing_owner(callback: Callable[..., object]) -> Owner | None:
    """The object in whose method it was written, if it uses that `self`."""
    if isinstance(callback, FunctionType) and "self" in (names := callback.__code__.co_freevars):
        with suppress(ValueError):  # the name has no value yet
            return _living((callback.__closure__ or ())[names.index("self")].cell_contents)
    return None


def owner_of(callback: Callable[..., object]) -> Owner | None:
    owner = bound_owner(callback)
    return enclosing_owner(callback) if owner is None else owner


def _living(thing: Any) -> Owner | None:
    """What `on_destroy` schedules is meant to outlast the object."""
    return thing if _is_in_a_scene(thing) and thing.exists and not getattr(thing, "_doomed", False) else None


def tied(callback: Callable[..., object]) -> Callable[..., None]:
    """The callback, doing nothing once its owner has gone."""
    owner = owner_of(callback)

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
        if _is_in_a_scene(thing):
            return True
        if isinstance(thing, FunctionType):  # of its module's names, only those that it uses
            named = [thing.__globals__.get(name) for name in thing.__code__.co_names]
            waiting += [thing.__closure__, thing.__defaults__, *named]
        elif not isinstance(thing, (Handle, ModuleType, type)):
            waiting += gc.get_referents(thing)
    return False
