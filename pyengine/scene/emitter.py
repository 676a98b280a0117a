"""Particles."""

from collections.abc import Callable
from typing import Any, TypedDict

from pyengine.assets.color import Color, rgba
from pyengine.assets.material import Material
from pyengine.assets.textures.texture import Texture
from pyengine.base import checks, limits
from pyengine.core.base.vectors import as_vec3
from pyengine.core.scene.nodes import Node
from pyengine.core.scene.particles import ParticlePool
from pyengine.device.footprint import BILLBOARD_BYTES, PARTICLE_BYTES
from pyengine.errors import BadValueError
from pyengine.math.points import Point
from pyengine.scene.scene import Entity, Scene, living

_LARGE = 1e9


class ParticleOptions(TypedDict, total=False):
    """Keywords of `game.emit`. A spread of 0.2 gives each particle from 0.8 to 1.2 times the value."""

    life: float  # in seconds; by default 1
    speed: float  # at birth; by default 1
    direction: Point  # it turns with the emitter; by default up
    cone: float  # particles leave within this many degrees of `direction`; by default 180
    radius: float  # of the ball in which they start; by default 0
    inherit: float  # the fraction of the emitter's velocity that they get; by default 0
    gravity: Point  # by default none
    drag: float  # speed falls by exp(-drag t); by default 0
    size: float  # at birth; by default 0.2
    end_size: float  # at death, as are `end_color` and `end_spin`; by default as at birth
    color: Color
    end_color: Color
    spin: float
    end_spin: float
    life_spread: float
    speed_spread: float
    gravity_spread: float
    drag_spread: float
    size_spread: float
    color_spread: float
    spin_spread: float
    texture: Texture | None
    blend: str  # "alpha", the default, or "add"


_NUMBERS = {  # the default, the lowest and the highest
    "life": (1.0, 1e-6, _LARGE),
    "speed": (1.0, -_LARGE, _LARGE),
    "cone": (180.0, 0, 180),
    "radius": (0.0, 0, _LARGE),
    "inherit": (0.0, -_LARGE, _LARGE),
    "drag": (0.0, 0, _LARGE),
    "size": (0.2, 0, _LARGE),
    "spin": (0.0, -_LARGE, _LARGE),
    **{name: (0.0, 0, 1) for name in ParticleOptions.__annotations__ if name.endswith("_spread")},
}


def _style(options: dict[str, Any]) -> dict[str, Any]:
    """As the core's Style."""
    for name in sorted(options.keys() - ParticleOptions.__annotations__.keys()):
        raise TypeError(f"emit() has no option {name!r}; {checks.suggestion(name, ParticleOptions.__annotations__)}")
    style: dict[str, Any] = {
        name: checks.number(name, options.get(name, default), *span) for name, (default, *span) in _NUMBERS.items()
    }
    for name in ("size", "spin"):
        style[f"end_{name}"] = checks.number(
            f"end_{name}", options.get(f"end_{name}", style[name]), *_NUMBERS[name][1:]
        )
    style["color"] = rgba(options.get("color", "white"))
    style["end_color"] = rgba(options.get("end_color", style["color"]), "end_color")
    style["gravity"] = tuple(as_vec3(options.get("gravity", (0, 0, 0)), "gravity"))
    style["direction"] = tuple(as_vec3(options.get("direction", (0, 1, 0)), "direction"))
    if not any(style["direction"]):
        raise BadValueError("an emitter's direction must not be zero")
    return style


class Emitter(Entity):
    """Made by `game.emit`. It moves like an object; particles stay in the world where it left them.

    Once its last particle has died and its rate is 0, it is destroyed as soon as the script no longer holds it.
    """

    __slots__ = ("_pool",)

    _pool: ParticlePool | None

    @property
    def alive(self) -> int:
        """How many particles there are."""
        return self._live().alive

    @property
    def capacity(self) -> int:
        return self._live().capacity

    @property
    def rate(self) -> float:
        """Particles a second, while the pool has room."""
        return self._live().rate

    @rate.setter
    def rate(self, rate: float) -> None:
        self._live().rate = checks.number("rate", rate, 0)
        if rate:
            self._entry.scene.world.mark_used(self._live())

    def burst(self, count: int) -> int:
        """Emits at once as many of `count` as the pool has room for, and returns how many."""
        emitted = self._live().burst(checks.integer("count", count, 0))
        self._entry.scene.world.mark_used(self._live())
        return emitted

    def _drop_pool(self) -> None:
        self._pool = None

    def _live(self) -> ParticlePool:
        living(self)
        assert self._pool is not None
        return self._pool


def emit(
    scene: Scene,
    name: str,
    parent: Node | None,
    position: Point,
    capacity: int,
    rate: float,
    new_seed: Callable[[], int],
    options: ParticleOptions,
) -> Emitter:
    with scene.entering(Emitter, name) as emitter:
        emitter._pool, emitter.parent, emitter.position = None, parent, position
        checks.number("rate", rate, 0)
        capacity, style = checks.integer("capacity", capacity, 1, limits.PARTICLES), _style(dict(options))
        blend = checks.choice("blend", options.get("blend", "alpha"), ("alpha", "add"))
        material = Material(texture=options.get("texture"), lit=False, blend=blend)
        cleanup, detail = emitter._entry.cleanup, f"{capacity:,} particles"
        scene.charge(emitter, name, capacity * PARTICLE_BYTES, detail)
        scene.charge(emitter, f"{name} billboards", capacity * BILLBOARD_BYTES, detail, "mesh")
        state = scene.cache.draw_state(cleanup, None, material, name)
        emitter._pool = ParticlePool(emitter, state, capacity, scene.dt, new_seed(), style)
        scene.world.add_pool(emitter._pool)
        cleanup.add(scene.world.remove_pool, emitter._pool)
        cleanup.add(Emitter._drop_pool, emitter)
        emitter.rate = rate
    return emitter
