"""A game object that a race moves."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from pyengine.assets.material import Material
from pyengine.base import checks
from pyengine.core.base.vectors import Vec3
from pyengine.core.race.simulation import Racer, Simulation
from pyengine.errors import BadValueError, StateError
from pyengine.game import runtime_of
from pyengine.input.controls import Controls
from pyengine.math.points import Point
from pyengine.racing.ghost import Ghost, recorded_ghost
from pyengine.racing.handling import Driver, Handling, Pad, numbers_of
from pyengine.scene.appearance import Visual
from pyengine.scene.heading import nose_first
from pyengine.scene.objects import GameObject
from pyengine.scene.scene import living

if TYPE_CHECKING:
    from pyengine.base.back_references import Race

_AUTOPILOT = Driver()


@dataclass(slots=True)
class Entrant:
    """What a race keeps for one of its vehicles."""

    race: "Race"
    simulation: Simulation
    lap_length: float
    racer: Racer
    handling: Handling
    controls: Controls | None = None  # of its player
    lap_times: tuple[float, ...] = ()
    recorded: bool = False


class Vehicle(GameObject):
    """Made by `race.add`. Its nose is its -Z, to which its model's front is turned, and its origin is on the road.

    Its results can still be read after it is destroyed.
    """

    __slots__ = ("_driver", "_entrant", "_pad_keys", "_racer")

    _swept = True  # its body is tested along its whole move, so it cannot skip a trigger
    _entrant: Entrant
    _racer: Racer
    _driver: Driver | Pad | None
    _pad_keys: int

    def _start(self) -> None:
        if not hasattr(self, "_entrant"):
            raise StateError(f"a {type(self).__name__} needs a race; make it with race.add(..., cls=...)")
        super()._start()

    def show(self, visual: Visual | None, material: Material | None = None) -> None:
        super().show(nose_first(visual), material)

    # Driving it

    @property
    def race(self) -> "Race":
        return self._entrant.race

    @property
    def handling(self) -> Handling:
        return self._entrant.handling

    @handling.setter
    def handling(self, handling: Handling) -> None:
        self._racer.set_handling(numbers_of(checks.instance("handling", handling, Handling)))
        self._entrant.handling = handling

    @property
    def driver(self) -> Driver | Pad | None:
        """With None, a script drives it through `control`."""
        return self._driver

    @driver.setter
    def driver(self, driver: Driver | Pad | None) -> None:
        if not isinstance(driver, Driver | Pad | None):
            raise TypeError(f"driver must be a Driver, a Pad or None, got {driver!r}")
        style = driver if isinstance(driver, Driver) else _AUTOPILOT
        prey = None if style.hunts is None else entrant_in(self.race, "hunts", style.hunts).racer
        self._racer.set_mind(numbers_of(style), prey, driver is not None)
        self._driver, self._pad_keys = driver, 0
        if isinstance(driver, Pad):
            runtime = runtime_of(self.game)
            controls = runtime.controls if driver.player is None else runtime.seat(driver.player).controls
            keys, self._entrant.controls = (
                (driver.thrust, driver.brake, driver.drift, driver.boost, driver.respawn),
                controls,
            )
            self._racer.set_keys(*keys, controls, driver.triggers)
            self._pad_keys = int(driver.thrust | driver.brake | driver.drift | driver.boost | driver.respawn)

    def control(
        self, *, steer: float = 0, thrust: float = 0, brake: float = 0, drift: bool = False, boost: bool = False
    ) -> None:
        """Drives it until the next call. Positive `steer` is to the right; at rest, `brake` reverses."""
        if self._driver is not None:
            raise StateError(f"{self!r} has a {type(self._driver).__name__}; set its driver to None first")
        pedals = checks.number("thrust", thrust, 0, 1), checks.number("brake", brake, 0, 1)
        self._racer.control(checks.number("steer", steer, -1, 1), *pedals, bool(drift), bool(boost))

    def autopilot(self) -> None:
        """For `game.on_autopilot`: works its Pad's input as a driver would. It does nothing without a Pad."""
        if (controls := self._entrant.controls) is None or not (self._pad_keys and self.exists):
            return
        steer, keys = self._racer.advice()
        if controls.analogue.x != steer:
            controls.set_stick(steer, 0)
        if controls.buttons & self._pad_keys != keys:
            controls.release(self._pad_keys & ~keys)
            controls.press(keys)

    def boost(self, seconds: float) -> None:
        """Boosts it without using its energy, as a pad on the road would."""
        self._racer.boost(checks.number("seconds", seconds, 0))

    def jump(self, speed: float) -> None:
        """Throws it into the air, at `speed` metres a second."""
        self._racer.push((0, checks.number("speed", speed, 0), 0), off_road=True)

    def push(self, velocity: Point) -> None:
        """Adds to its velocity."""
        self._racer.push(velocity)

    def put(self, t: float, offset: float = 0) -> None:
        """Stands it at rest in the free place nearest to `t`. For counting laps, it went the short way round."""
        living(self)
        self._entrant.simulation.put(
            self._racer, checks.number("t", t, -1, 2) * self._entrant.lap_length, checks.number("offset", offset)
        )

    def respawn(self) -> None:
        """Puts it back in the middle of the road, at rest and facing the right way."""
        living(self)
        self._entrant.simulation.respawn(self._racer)

    # How it moves

    @property
    def speed(self) -> float:
        """Metres a second along its nose, seen from above or along a shaped road; negative in reverse."""
        return self._racer.speed

    @property
    def velocity(self) -> Vec3:
        return self._racer.velocity

    @property
    def t(self) -> float:
        return self._racer.distance / self._entrant.lap_length

    @property
    def offset(self) -> float:
        """Metres to the right of the centre line of the road, or of the branch that it is on."""
        return self._racer.offset

    @property
    def branch(self) -> int:
        """Which of the track's branches it is on, from 1. It is 0 on the road itself, and in a junction."""
        return self._racer.branch

    @property
    def thrust(self) -> float:
        return self._racer.thrust

    @property
    def airborne(self) -> bool:
        return self._racer.airborne

    @property
    def drifting(self) -> bool:
        return self._racer.drifting

    @property
    def boosting(self) -> bool:
        return self._racer.boosting

    @property
    def energy(self) -> float:
        """What is left to boost with, from 0 to 1. Setting more than 1 fills it."""
        return self._racer.energy

    @energy.setter
    def energy(self, value: float) -> None:
        self._racer.energy = min(max(checks.number("energy", value), 0), 1)

    # How it stands

    @property
    def place(self) -> int:
        """1 for the leader; 0 if it does not compete."""
        return self._racer.place

    @property
    def laps(self) -> int:
        """How many it has completed."""
        return self._racer.laps

    @property
    def lap_time(self) -> float:
        """Of the lap in progress, or after the finish, of the last."""
        if self._racer.finish_time is not None:
            return self._entrant.lap_times[-1]
        return max(self._entrant.simulation.clock - self._racer.lap_start, 0.0)

    @property
    def lap_times(self) -> tuple[float, ...]:
        return self._entrant.lap_times

    @property
    def best_lap(self) -> float | None:
        return min(self._entrant.lap_times, default=None)

    @property
    def finish_time(self) -> float | None:
        return self._racer.finish_time

    @property
    def wrong_way(self) -> bool:
        return self._racer.wrong_way

    @property
    def ghost(self) -> Ghost | None:
        """Its best whole lap since `race.record`."""
        best = self._racer.best_poses()
        return None if best is None else recorded_ghost(*best)


def enter(vehicle: Vehicle, entrant: Entrant) -> None:
    vehicle._entrant, vehicle._racer = entrant, entrant.racer


def entrant_of(vehicle: Vehicle) -> Entrant:
    return vehicle._entrant


def entrant_in(race: "Race", name: str, vehicle: object) -> Entrant:
    """Checks an argument that must be a vehicle of this race."""
    own = cast(Vehicle, checks.instance(name, vehicle, Vehicle))
    living(own)
    if own._entrant.race is not race:
        raise BadValueError(f"{own!r} is in another race")
    return own._entrant
