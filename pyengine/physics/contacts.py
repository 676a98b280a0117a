"""Calls the collision hooks of objects."""

from collections.abc import Callable, Sequence
from typing import Any

from pyengine.base import checks
from pyengine.scene.objects import Contact, GameObject
from pyengine.scene.systems import Call

_UNHEARD = (GameObject.on_collision, GameObject.on_collision_end)


def listens(thing: GameObject) -> bool:
    kind = type(thing)
    return (kind.on_collision, kind.on_collision_end) != _UNHEARD


def tell(events: Sequence[Any], call: Call) -> None:
    for begins, first, second, point, normal, impulse in events:
        if not begins:
            for told, other, way in ((first, second, normal), (second, first, -normal)):
                if told.exists:
                    _tell(call, told.on_collision_end, other, point, way)
        elif first.exists and second.exists:  # both hear of it, even if the first to be told destroys itself
            _tell(call, first.on_collision, second, point, normal, impulse)
            if second.exists:
                _tell(call, second.on_collision, first, point, -normal, impulse)


def _tell(call: Call, hook: Callable[[Contact], object], *contact: Any) -> None:
    if getattr(hook, "__func__", None) not in _UNHEARD:
        checks.finished(call(hook, Contact(*contact)))
