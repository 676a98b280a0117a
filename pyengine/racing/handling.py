"""Plain data that says how a vehicle handles and who drives it."""

from dataclasses import dataclass, fields, replace

from pyengine.base import checks
from pyengine.input.keys import Key, key_bits
from pyengine.input.players import MOST_PLAYERS
from pyengine.physics.chassis import Chassis
from pyengine.scene.objects import GameObject

_RANGES = {
    "top_speed": (1, 1000), "acceleration": (0.1, 10_000), "braking": (0.1, 10_000), "cornering": (0.1, 10_000),
    "turn_rate": (1, 720), "grip": (0, 1000), "drift_grip": (0, 1000), "drift_turn": (1, 4), "boost": (1, 4),
    "boost_time": (0.01, 1e9), "recharge_time": (0.01, 1e9), "off_road": (0.01, 1), "bounce": (0, 1),
    "gravity": (0.1, 1000), "lean": (-60, 60), "width": (0.2, 20), "length": (0.2, 40), "mass": (1e-3, 1e6),
    "skill": (0, 1), "pace": (0, 1), "lane": (-1, 1), "sight": (0, 1e6), "reach": (0, 1e6), "reload": (0, 1e9),
}  # fmt: skip


def numbers_of(settings: "Handling | Driver") -> dict[str, float]:
    names = (field.name for field in fields(settings) if field.name in _RANGES)
    return {name: checks.number(name, getattr(settings, name), *_RANGES[name]) for name in names}


@dataclass(frozen=True, slots=True, kw_only=True)
class Handling:
    """How an arcade vehicle drives, for `race.add`. In metres, seconds and degrees."""

    top_speed: float = 65.0
    acceleration: float = 26.0  # from rest
    braking: float = 40.0
    cornering: float = 42.0  # sideways acceleration at full lock
    turn_rate: float = 130.0  # the most degrees a second that it turns, which it reaches at low speed
    grip: float = 9.0  # how fast a slide dies away, a second
    drift_grip: float = 3.0
    drift_turn: float = 1.6  # how many times as tightly it turns in a drift
    boost: float = 1.35  # what a boost multiplies the top speed by
    boost_time: float = 2.5  # how long a full tank of boost lasts
    recharge_time: float = 14.0  # how long the tank takes to fill; a drift fills it three times as fast
    off_road: float = 0.65  # the share of the top speed that is left beside the paving
    bounce: float = 0.2  # how much it rebounds from barriers and obstacles, from 0 to 1
    gravity: float = 25.0
    lean: float = 9.0  # the degrees that it leans into a bend; negative leans out, as a car on wheels does
    width: float = 2.0
    length: float = 4.2
    mass: float = 1.0  # only its ratio to another's matters

    def __post_init__(self) -> None:
        numbers_of(self)


def handling_of(chassis: Chassis, boost: Handling) -> Handling:
    """What a driver may count on from a simulated car."""
    grip = chassis.grip * 9.81
    limits = {"top_speed": chassis.top_speed, "cornering": 0.85 * grip, "braking": min(0.7 * grip, chassis.brakes)}
    within = {name: min(max(value, _RANGES[name][0]), _RANGES[name][1]) for name, value in limits.items()}
    return replace(boost, **within, turn_rate=100, width=chassis.width, length=chassis.length, mass=chassis.mass)


@dataclass(frozen=True, slots=True, kw_only=True)
class Driver:
    """A computer driver. It follows the road, brakes for bends, and steers round obstacles and slower vehicles."""

    skill: float = 0.9  # from 0 to 1: how fast it drives, how hard it corners, and how much it cuts bends
    pace: float = 1.0  # the share of its speed that it uses while it sees no prey; at 0 it lies in wait
    lane: float = 0.0  # where it likes to be: -1 is the left edge and 1 the right
    hunts: GameObject | None = None  # its prey: a vehicle in the same race, which it chases and attacks
    sight: float = 80.0  # how far along the road it sees its prey
    reach: float = 12.0  # it attacks from this near
    reload: float = 2.0  # seconds between attacks

    def __post_init__(self) -> None:
        numbers_of(self)


@dataclass(frozen=True, slots=True, kw_only=True)
class Pad:
    """The player drives. The stick, LEFT and RIGHT steer; 0 turns an action off."""

    thrust: int = Key.A | Key.UP | Key.STICK_UP
    brake: int = Key.B | Key.DOWN | Key.STICK_DOWN
    drift: int = Key.L | Key.R
    boost: int = Key.X
    respawn: int = Key.Y
    player: int | None = None  # whose `game.player` it reads; None for `game.input`
    triggers: bool = True  # the right one is a throttle and the left a brake, unless another action has ZR or ZL

    def __post_init__(self) -> None:
        for keys in (self.thrust, self.brake, self.drift, self.boost, self.respawn):
            key_bits(keys)
        checks.instance("triggers", self.triggers, bool)
        if self.player is not None:
            checks.integer("player", self.player, 0, MOST_PLAYERS - 1)
