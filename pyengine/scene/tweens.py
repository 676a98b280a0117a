"""Motion that the core steps: spins, bobs, paths and tweens."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import dist
from typing import Any

from pyengine.assets.color import rgba
from pyengine.base import checks
from pyengine.base.cleanup import Cleanup
from pyengine.base.handles import Handle
from pyengine.core.base.arrays import array_of
from pyengine.core.base.vectors import as_vec2, as_vec3
from pyengine.core.scene.nodes import Node
from pyengine.core.scene.tweens import EASES, REPEATS, Keys, Motion, Motions, Spin, Wave
from pyengine.core.scene.widgets import Button, Sprite, Text, Widget
from pyengine.errors import BadValueError, StateError
from pyengine.math.points import Point
from pyengine.scene.callbacks import tied
from pyengine.scene.resource_cache import BlockCharge
from pyengine.scene.scene import Scene
from pyengine.scene.schedule import Action
from pyengine.scene.systems import Call

_LARGEST, _BYTES, _A_BLOCK = 1e9, 96, 32
_PROPERTIES: dict[type, dict[str, tuple[str, int]]] = {  # the part that each is of, and a bit for each of its numbers
    Node: {
        "position": ("position", 7), "x": ("position", 1), "y": ("position", 2), "z": ("position", 4),
        "pitch": ("angles", 1), "yaw": ("angles", 2), "roll": ("angles", 4), "scale": ("scale", 7),
    },
    Widget: {"position": ("position", 3), "color": ("color", 15)},
    Sprite: {"size": ("size", 3)},
    Button: {"size": ("size", 3)},
    Text: {"scale": ("scale", 1)},
}  # fmt: skip


class Tween(Handle):
    """Made by `game.spin`, `bob`, `follow_path` and `tween`. It ends with its target or its scene."""

    __slots__ = ("_cleanup", "_motions", "_on_end")

    def __init__(self, motions: list[Motion], on_end: Action | None) -> None:
        self._motions, self._cleanup = motions, Cleanup()
        self._on_end = None if on_end is None else tied(checks.callback("on_end", on_end))

    @property
    def running(self) -> bool:
        return bool(self._motions) and self._motions[0].target.exists

    def stop(self) -> None:
        """Leaves the target as it is now. `on_end` is not called."""
        self._cleanup.release()


class _Tweens:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._motions, self._among = scene, Motions(scene.dt), scene.systems
        self.advance, self._blocks = self._motions.advance, BlockCharge(scene.cache, "tweens", _BYTES, _A_BLOCK)
        self._running: dict[object, list[Tween]] = {}  # by target
        scene.cleanup.add(_Tweens._stop_all, self)

    @property
    def work(self) -> dict[str, int]:
        return {"tweens": len(self._motions)}

    def state(self) -> bytes:
        return b""

    def start(self, tween: Tween, among: dict[Any, None], *, takes_over: bool) -> None:
        target, self._among = tween._motions[0].target, among
        earlier = [*self._running.setdefault(target, [])]
        with tween._cleanup:
            self._running[target].append(tween)
            tween._cleanup.add(self._forget, tween)
            for motion in tween._motions:
                self._motions.add(motion, tween)
            self._blocks.add(tween._cleanup)
        for other in earlier if takes_over else ():
            for old in (old for old in other._motions if isinstance(old, Keys)):
                old.axes &= ~sum(new.axes for new in tween._motions if new.part == old.part)
            if not any(old.axes for old in other._motions):
                other.stop()

    def _forget(self, tween: Tween) -> None:
        target = tween._motions[0].target
        while tween._motions:
            self._motions.remove(tween._motions.pop())
        self._running[target].remove(tween)
        if not self._running[target]:
            del self._running[target]
        if not self._running:
            del self._among[self]
            self._scene.cleanup.discard((_Tweens._stop_all, self))

    def _stop_all(self) -> None:
        for tween in [tween for some in self._running.values() for tween in some]:
            tween.stop()

    def dispatch(self, events: Sequence[Tween], call: Call) -> None:
        ended = [tween._on_end for tween in dict.fromkeys(events) if tween.running and tween._on_end]
        for tween in events:
            tween.stop()
        for on_end in ended:
            call(on_end)


def _checked(scene: Scene, target: Node | Widget) -> Node | Widget:
    if not isinstance(target, Widget):
        return scene.own("target", target)
    if not target.exists:
        raise StateError(f"this {type(target).__name__} has been destroyed")
    return target


def _start(scene: Scene, motions: list[Motion], on_end: Action | None = None) -> Tween:
    """A widget's goes on while the game is paused, as a menu's must."""
    tween, among = Tween(motions, on_end), scene.systems if isinstance(motions[0].target, Node) else scene.hud_systems
    scene.system(_Tweens, among).start(tween, among, takes_over=isinstance(motions[0], Keys))
    return tween


def spin(scene: Scene, target: Node | Widget, speed: float, axis: str) -> Tween:
    speed = checks.number("speed", speed, -_LARGEST, _LARGEST)
    number = "xyz".index(checks.choice("axis", axis, ("x", "y", "z")))
    if isinstance(_checked(scene, target), Node):
        return _start(scene, [Spin(target, "angles", 1 << number, speed)])
    if not isinstance(target, Sprite) or axis == "z":
        raise BadValueError('of widgets only a sprite can spin, about "x" or "y", as a coin does')
    side = 1 - number  # which is seen to narrow
    return _start(scene, [Wave(target, "size", 1 << side, target.size[side], 360 / (speed or 1e-9), 0)])


def bob(scene: Scene, target: Node | Widget, height: float, seconds: float, phase: float) -> Tween:
    height, phase = checks.number("height", height, -_LARGEST, _LARGEST), checks.number("phase", phase)
    upwards = height if isinstance(_checked(scene, target), Node) else -height
    return _start(scene, [Wave(target, "position", 2, upwards, checks.positive("seconds", seconds), phase)])


def _keys(
    target: object, what: tuple[str, int], keys: Sequence[tuple[float, Sequence[float]]], *how: Any, adds: bool = False
) -> Keys:
    """`how` is an ease, a way to repeat and a delay."""
    ease, repeat = checks.choice("ease", how[0], EASES), checks.choice("repeat", how[1], REPEATS)
    times, values = [time for time, _ in keys], [(*value, 0.0, 0.0, 0.0)[:4] for _, value in keys]
    return Keys(target, *what, array_of(times, "float64"), array_of(values, "float64"), ease, repeat, how[2], adds)


def follow_path(
    scene: Scene,
    target: Node | Widget,
    points: Sequence[Point],
    speed: float,
    repeat: str,
    ease: str,
    wait: float,
    on_end: Action | None,
) -> Tween:
    read = as_vec3 if isinstance(_checked(scene, target), Node) else as_vec2
    places = [tuple(read(point, "each point")) for point in checks.instance("points", points, Sequence)]
    if len(places) < 2:
        raise BadValueError(f"a path needs at least two points, got {len(places)}")
    speed, wait = checks.positive("speed", speed), checks.number("wait", wait, 0, _LARGEST)
    first_wait = wait / 2 if repeat == "back" else wait  # on the way back, each end's comes twice
    keys = [(0.0, places[0]), (first_wait, places[0])]
    for start, end in pairwise(places + places[:1] * (repeat == "loop")):
        keys += [(arrival := keys[-1][0] + dist(start, end) / speed, end), (arrival + wait, end)]
    keys[-1] = keys[-2][0] + (first_wait if repeat == "back" else 0), keys[-1][1]
    motion = _keys(target, ("position", 7), keys, ease, repeat, 0, adds=True)
    tween = _start(scene, [motion], _ending(on_end, repeat))
    target.position = places[0]
    return tween


def tween(
    scene: Scene,
    target: Node | Widget,
    seconds: float,
    ease: str,
    repeat: str,
    delay: float,
    on_end: Action | None,
    to: Mapping[str, Any],
) -> Tween:
    target = _checked(scene, target)
    known = {
        name: what for kind, some in _PROPERTIES.items() if isinstance(target, kind) for name, what in some.items()
    }
    if not to:
        raise BadValueError(f"say what to change, as in position=...; choose from {', '.join(known)}")
    seconds, delay = checks.number("seconds", seconds, 0, _LARGEST), checks.number("delay", delay, 0, _LARGEST)
    motions: list[Motion] = []
    for name, value in to.items():
        what = known[checks.choice("property", name, [*known])]
        keys = (0, _numbers(name, what[1], getattr(target, name))), (seconds, _numbers(name, what[1], value))
        motions.append(_keys(target, what, keys, ease, repeat, delay))
    return _start(scene, motions, _ending(on_end, repeat))


def _numbers(name: str, axes: int, value: Any) -> Sequence[float]:
    if name == "color":
        return rgba(value)
    if axes.bit_count() == 1 or (name == "scale" and isinstance(value, (int, float))):
        return [checks.number(name, value)] * 3
    return tuple(as_vec3(value, name) if axes == 7 else as_vec2(value, name))


def _ending(on_end: Action | None, repeat: str) -> Action | None:
    if on_end is not None and repeat != "once":
        raise BadValueError('what repeats never ends; give repeat="once" with on_end')
    return on_end
