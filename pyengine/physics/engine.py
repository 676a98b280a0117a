"""What the core asks of a physics library. Everything crosses as plain tuples, in the world's axes."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, Protocol

from pyengine.base import checks
from pyengine.errors import BadValueError, PlatformError
from pyengine.physics.body import LAYERS, Body, layer_bits

ENGINES = ("bullet", "box2d")
PLANES = ("xy", "xz")
LONGEST_STEP = 1 / 60

Triple = tuple[float, float, float]
Turn = tuple[float, float, float, float]  # a quaternion
NOTHING: Triple = (0.0, 0.0, 0.0)
NO_TURN: Turn = (0.0, 0.0, 0.0, 1.0)


class Engine(Protocol):
    """A body is a handle. Spin is in radians a second, and a pose is that of the engine's own origin."""

    axes: Triple  # 1 for each axis along which bodies move
    steps: int  # in a tick
    seconds_a_force: float  # turns a contact's force into an impulse
    brakes_fast_bodies: bool  # just before a wall; if so, it also has Bullet's `cast_at_scenery`
    sweeps_whole_bodies: bool  # so that a fast one meets the tiles ahead of it before it is there
    rounding: float  # the most by which it now rounds the edges of a moving box, against all but other boxes
    fixed_bytes: int  # an assumption of what the library would take on a device

    @property
    def step(self) -> Callable[[], object]: ...
    @property
    def pose(self) -> Callable[[int], tuple[Triple, Turn]]: ...
    @property
    def motion(self) -> Callable[[int], tuple[Triple, Triple]]: ...
    @property
    def set_motion(self) -> Callable[[int, Triple, Triple], object]: ...

    def add(self, body: Body, scale: Triple, position: Triple, rotation: Turn) -> tuple[int, Triple, Turn]:
        """From an object's pose: the handle, where its origin is in the object, and the object's turn in it."""

    def remove(self, handle: int) -> None: ...
    def set_parted(self, mover: int, tile: int, parted: bool) -> None:
        """Lets two bodies that would meet pass through each other, or ends that. It ends before either is removed."""

    def can_turn(self, rotation: Turn) -> bool: ...
    def place(self, handle: int, position: Triple, rotation: Turn) -> None:
        """It keeps its velocity."""

    def carry(self, handle: int, position: Triple, rotation: Turn, velocity: Triple, spin: Triple) -> None:
        """Starts a kinematic body on its next step."""

    def stop(self, handle: int, position: Triple, rotation: Turn) -> None: ...
    def wake(self, handle: int) -> None: ...
    def doze(self, handle: int) -> None:
        """Lets it fall asleep."""

    def sleep(self, handle: int) -> None: ...
    def push(self, handle: int, linear: Triple, point: Triple | None, angular: Triple, *, lasting: bool) -> None:
        """Impulses, or with `lasting`, a force and a torque for the next tick."""

    def contacts(self, handles: Sequence[int]) -> Sequence[tuple[Any, ...]]:
        """At least those of these bodies, once each, in pybullet's rows.

        The handles are at 1 and 2, the point at 6, the normal towards the first at 7, the gap at 8, the force at 9.
        """

    def set_gravity(self, gravity: Triple) -> None: ...
    def reset(self) -> None:
        """Frees what outlives bodies, once there are none."""

    def tidy(self) -> dict[int, int]:
        """Between ticks. If it moves its bodies to a new world, to free the old one: the new handle for each."""

    def close(self) -> None: ...


def checked_choice(name: str | None, plane: str | None) -> tuple[str, str]:
    if plane is not None and name != "box2d":
        raise BadValueError('only physics="box2d" has a plane')
    checks.choice("physics engine", str(name), ENGINES)
    return str(name), "xyz" if name == "bullet" else checks.choice("plane", "xy" if plane is None else plane, PLANES)


def open_engine(name: str, plane: str, dt: float) -> Engine:
    try:
        module = import_module(f"pyengine.physics.{name}")
    except ImportError as error:
        command = f'pip install "pyengine-handheld[{name}]"'
        raise PlatformError(f"physics={name!r} needs a library that did not load ({error}); run: {command}") from None
    engine: Engine = module.Bullet(dt) if name == "bullet" else module.Box2D(dt, plane)
    return engine


def moving_bits(layers: int) -> int:
    """Each layer has a bit for dynamic bodies and one for the rest. Bullet needs bit 0 for rays."""
    return layers << 1


def fixed_bits(layers: int) -> int:
    return layers << LAYERS + 1


def group_and_mask(body: Body) -> tuple[int, int]:
    own, hits = 1 << body.layer, layer_bits("hits", body.hits)
    if body.dynamic:
        return moving_bits(own), 1 | moving_bits(hits) | fixed_bits(hits)
    return fixed_bits(own), 1 | moving_bits(hits)
