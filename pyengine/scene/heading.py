"""Turns what a vehicle shows so that its front is the vehicle's nose, which is -Z."""

from math import tau
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from pyengine.assets.lod import Level, Lod, Sides
from pyengine.assets.mesh import Mesh
from pyengine.assets.model import Model
from pyengine.core.base.matrices import Mat4
from pyengine.core.base.scalars import atan2
from pyengine.core.base.vectors import Vec2
from pyengine.scene.appearance import Visual

Turnable = TypeVar("Turnable", bound=Mesh | Model)

_AHEAD = Vec2(0, -1)
_copies = WeakKeyDictionary[Mesh | Model, dict[Vec2, Any]]()  # so that a grid of one model is still one set of meshes


def nose_first(visual: Visual | None) -> Visual | None:
    """What has no front is left as it is. A level of detail that has none is turned with the first that has."""
    shown = _shown(visual)
    if (heading := _heading(shown)) is None:
        return visual
    if isinstance(shown, Lod):
        return Lod((_level(level, _heading(level) or heading), limit) for level, limit in shown.levels)
    return _level(shown, heading)


def turn_of(visual: Visual | None) -> Mat4 | None:
    """What `nose_first` does to it, if anything."""
    heading = _heading(_shown(visual))
    return None if heading is None or heading == _AHEAD else _turn(heading)


def _shown(visual: Any) -> Any:
    return visual.to_model() if hasattr(visual, "to_model") and not isinstance(visual, type) else visual


def _heading(shown: object) -> Vec2 | None:
    """The x and z of its front. One that points more up or down than along gives no heading."""
    if isinstance(shown, Lod):
        return next(filter(None, (_heading(level) for level, _ in shown.levels)), None)
    model = shown.model if isinstance(shown, Sides) else shown
    if not isinstance(model, Model) or (front := model.front) is None or 2 * front.y * front.y > 1:
        return None
    return _AHEAD if abs(front.x) < 1e-6 and front.z < 0 else Vec2(front.x, front.z).normalized()


def _turn(heading: Vec2) -> Mat4:
    x, z = heading
    return Mat4([(-z, 0, x, 0), (0, 1, 0, 0), (-x, 0, -z, 0), (0, 0, 0, 1)])


def _level(level: Level, heading: Vec2) -> Level:
    if heading == _AHEAD:
        return level
    if not isinstance(level, Sides):
        return _copy(level, heading)
    parts = [(mesh if look.billboard else _copy(mesh, heading), look) for mesh, look in level.model.parts]
    shift = round(len(parts) * atan2(heading.x, -heading.y) / tau) % len(parts)  # of its front's side, to -Z
    return Sides(Model(parts[-shift:] + parts[:-shift], name=level.model.name))


def _copy(original: Turnable, heading: Vec2) -> Turnable:
    copies = _copies.setdefault(original, {})
    if heading not in copies:
        copies[heading] = original.transformed(_turn(heading))
    copy: Turnable = copies[heading]
    return copy
