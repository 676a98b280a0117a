"""A race on a track: its vehicles, rules, props and camera."""

from collections.abc import Callable
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Literal, TypeVar

from pyengine.assets.ground import road_of
from pyengine.assets.material import Material
from pyengine.base import checks
from pyengine.base.handles import Handle
from pyengine.core.race.simulation import (
    CAR_BYTES,
    EVENTS,
    MOST_CARS,
    PROP_BYTES,
    TAPE_BYTES,
    VIEWS,
    Prop,
    Racer,
    Simulation,
)
from pyengine.errors import BadValueError, StateError
from pyengine.game import Game, runtime_of
from pyengine.physics.body import Body, altered, points_of
from pyengine.physics.rigid_body import wheels_of
from pyengine.racing.ghost import Ghost, poses_of
from pyengine.racing.handling import Driver, Handling, Pad, handling_of, numbers_of
from pyengine.racing.race_system import Listener, RaceEvent, RaceSystem
from pyengine.racing.road.prisms import prisms_on
from pyengine.racing.vehicle import Entrant, Vehicle, enter, entrant_in, entrant_of
from pyengine.scene.callbacks import tied
from pyengine.scene.camera import Camera
from pyengine.scene.heading import nose_first, turn_of
from pyengine.scene.objects import GameObject, spawn
from pyengine.scene.scene import Entity, entry_of, living

if TYPE_CHECKING:
    import typing_extensions

    from pyengine.racing.track import Track
    from pyengine.scene.appearance import Visual

    AVehicle = typing_extensions.TypeVar("AVehicle", bound=Vehicle, default=Vehicle)

__all__ = ["Race", "RaceEvent"]

AListener = TypeVar("AListener", bound=Listener)

_DRIVER, _HANDLING = Driver(), Handling()
_NO_GHOST = Ghost(0, [(0, 0, 0, 0, 0, 0, 0, 1)])
_RUN_UP, _RUN_OUT = 40.0, 30.0  # metres at the ends of an open course
_FAR = 1e6  # metres
_FRAMINGS = {"chase": (6.6, 2.8), "cockpit": (1.0, 1.25), "trackside": (90.0, 5.0)}  # distance, height


class _GhostCar(GameObject):
    def show(self, visual: "Visual | None", material: Material | None = None) -> None:
        super().show(nose_first(visual), material)


class Race(Handle):
    """Vehicles, laps and standings on a track. It steps after the scripts, and calls Python only for events
    that have a listener.

    It lasts until the scene changes. An open course is one lap, whatever `laps` says.
    """

    __slots__ = ("_gates", "_grid_depth", "_laps", "_road", "_root", "_runtime", "_scene", "_simulation", "_system")

    def __init__(
        self, game: Game, track: "Track", *, laps: int = 3, checkpoints: int = 3, countdown: float = 3
    ) -> None:
        runtime = self._runtime = runtime_of(game)
        runtime.scene.check_open()
        road, obstacles = road_of(track), tuple(track.obstacles)
        laps, gates = checks.integer("laps", laps, 1, 100_000), checks.integer("checkpoints", checkpoints, 0, 1000) + 1
        self._road, self._laps = road, laps if road.closed else 1
        start, end = 0.0, road.length
        if not road.closed:
            start, end = min(_RUN_UP, end / 4), end - min(_RUN_OUT, end / 4)
        spacing = (end - start) / gates
        self._gates = tuple((start + gate * spacing) / road.length for gate in range(gates + 1))
        self._grid_depth = 0.0
        rules = {"start": start, "spacing": spacing, "gates_a_lap": gates, "laps": self._laps}
        prisms = [prisms_on(way, obstacles) for way in (road, *road.branches)]
        countdown = checks.number("countdown", countdown, 0, _FAR)
        seed = game.random.getrandbits(32) if road.branches else 0  # for the drivers' choices at forks
        self._simulation = Simulation(road, prisms, rules, countdown, runtime.dt, runtime.scene.cameras, seed)
        self._system = RaceSystem(self._simulation, obstacles)
        scene = self._scene = runtime.scene
        with scene.entering(Entity, "race") as self._root:
            self._scene.charge(self._root, "race collision data", self._simulation.course_bytes)
            scene.systems[self._system] = None
            entry_of(self._root).cleanup.add(self._system.stop, scene.systems)

    def destroy(self) -> None:
        """Destroys its vehicles. Patrols, spinners and ghosts stand still."""
        for vehicle in self.vehicles:
            vehicle.destroy()
        self._root.destroy()

    # Who takes part

    def add(
        self,
        visual: "Visual | None" = None,
        *,
        driver: Driver | Pad | None = _DRIVER,
        handling: Handling = _HANDLING,
        t: float | None = None,
        offset: float | None = None,
        competes: bool = True,
        name: str | None = None,
        material: Material | None = None,
        body: Body | None = None,
        cls: "type[AVehicle]" = Vehicle,  # type: ignore[assignment]
    ) -> "AVehicle":
        """Spawns a vehicle in the next place on the grid, or at `t`; a negative `t` is behind the line.

        With a `Body.car` it is simulated, and its chassis says how it handles.
        """
        system = self._running()
        if not (isinstance(cls, type) and issubclass(cls, Vehicle)):
            raise TypeError(f"cls must be a subclass of Vehicle, got {cls!r}")
        if len(system.vehicles) == MOST_CARS:
            raise BadValueError(f"a race holds at most {MOST_CARS} vehicles")
        checks.instance("handling", handling, Handling)
        if body is not None and (chassis := checks.instance("body", body, Body).chassis) is not None:
            handling = handling_of(chassis, handling)
        elif body is not None and body.dynamic:
            body = altered(body, kinematic=True)  # the race moves it, not a physics engine
        if body is not None and body.shape == "hull" and (turn := turn_of(visual)) is not None:
            hull = Body.hull([tuple(turn @ point) for point in points_of(body).tolist()])  # it still fits the model
            body = altered(body, points=points_of(hull), size=hull.size)
        numbers = numbers_of(handling)
        length = self._road.length
        distance, across = self._grid_place(handling) if t is None else (checks.number("t", t, -1, 1) * length, 0)
        across = across if offset is None else checks.number("offset", offset)

        def admit(vehicle: Vehicle) -> None:
            racer = Racer(vehicle, numbers, None if body is None or body.chassis is None else wheels_of(vehicle.body))
            enter(vehicle, Entrant(self, self._simulation, length, racer, handling))
            vehicle.driver = driver
            self._scene.charge(vehicle, f"{vehicle.name} collision data", CAR_BYTES)
            serial = self._simulation.add(racer, distance, across, bool(competes))
            system.vehicles[serial] = vehicle
            entry_of(vehicle).cleanup.add(system.forget, serial)

        vehicle = spawn(self._scene, cls, nose_first(visual), name=name, material=material, body=body, prepare=admit)
        if t is None:
            self._grid_depth += handling.length
        return vehicle

    def _grid_place(self, handling: Handling) -> tuple[float, float]:
        """Two staggered columns."""
        distance = self._gates[0] * self._road.length - self._grid_depth - handling.length
        half_width = float(self._road.half_widths[int(distance / self._road.length % 1 * self._road.steps)])
        return distance, min(0.45 * half_width, 2 * handling.width) * (1 if len(self.vehicles) % 2 else -1)

    def record(self, vehicle: Vehicle) -> None:
        """Keeps its best lap from now on, as `vehicle.ghost`."""
        if not (entrant := self._own("vehicle", vehicle)).recorded:
            self._scene.charge(vehicle, f"{vehicle.name} ghost recording", TAPE_BYTES)
            self._simulation.record(entrant.racer)
            entrant.recorded = True

    def add_ghost(
        self,
        ghost: Ghost | None,
        visual: "Visual | None" = None,
        *,
        against: Vehicle,
        material: Material | None = None,
        improves: bool = False,
    ) -> GameObject:
        """An object that touches nothing, and drives the ghost's lap beside each lap of `against`.

        With no ghost it stays hidden. If it `improves`, `against` is recorded, and each faster lap takes its place.
        """
        pacer = self._own("against", against).racer
        poses = poses_of(_NO_GHOST if ghost is None else checks.instance("ghost", ghost, Ghost))
        spawned = spawn(self._scene, _GhostCar, nose_first(visual), material=material, name="ghost")
        spawned.visible = ghost is not None
        try:
            self._scene.charge(spawned, "ghost poses", poses.nbytes)
            self._move(spawned, lambda prop: prop.haunt(poses, pacer))
            if improves:
                self.record(against)
                self.on("lap", against)(partial(self._improve, spawned, against, inf if ghost is None else ghost.time))
        except BaseException:
            spawned.destroy()
            raise
        return spawned

    def _improve(self, thing: GameObject, rival: Vehicle, time_to_beat: float, event: RaceEvent) -> None:
        """The rival's recording has been charged for these poses already."""
        if (best := rival.ghost) and best.time < time_to_beat and (prop := self._system.props.get(thing)):
            prop.haunt(poses_of(best), entrant_of(rival).racer)
            self._simulation.show_prop(prop)
            thing.visible = True

    def patrol(
        self,
        thing: GameObject,
        *,
        t: float,
        to: float | None = None,
        speed: float = 0,
        offset: float = 0,
        sway: float = 0,
        period: float = 3,
        height: float = 0,
        radius: float = 1,
    ) -> None:
        """Moves an object to and fro between `t` and `to`, or with no `to`, along the whole road.

        It swings `sway` metres to either side every `period` seconds. Drivers keep clear of its `radius`.
        """
        sizes = {"speed": speed, "offset": offset, "sway": sway, "height": height, "radius": radius}
        route = {name: checks.number(name, value, -_FAR, _FAR) for name, value in sizes.items()}
        start, end = self._distance("t", t), None if to is None else self._distance("to", to)
        if end is None and not self._road.closed:
            end = self._road.length if speed > 0 else 0.0
        route |= {"start": start, "span": 0.0, "period": checks.number("period", period, 1e-3)}
        if end is not None:
            route |= {"span": end - start} if end != start else {"speed": 0.0}
        self._move(thing, lambda prop: prop.patrol(route))

    def spin(self, thing: GameObject, rate: float = 180, *, bob: float = 0) -> None:
        """Turns an object by `rate` degrees a second, and floats it `bob` metres up and down."""
        rate, bob = checks.number("rate", rate, -_FAR, _FAR), checks.number("bob", bob, -_FAR, _FAR)
        self._move(thing, lambda prop: prop.spin(rate, bob))

    def _move(self, thing: GameObject, set_up: Callable[[Prop], None]) -> None:
        system = self._running()
        entry = living(checks.instance("the object", thing, GameObject))
        if isinstance(thing, Vehicle) or entry.scene is not self._scene:
            raise BadValueError(f"{thing!r} is a vehicle or belongs to another game, so this race cannot move it")
        if thing not in system.props:
            self._scene.charge(thing, f"{thing.name} movement", PROP_BYTES)
            system.props[thing] = Prop(thing)
            self._simulation.add_prop(system.props[thing])
            entry_of(thing).cleanup.add(system.drop_prop, thing)
        set_up(system.props[thing])
        self._simulation.show_prop(system.props[thing])

    # Following it

    def on(self, kind: str, vehicle: Vehicle | None = None) -> Callable[[AListener], AListener]:
        """Makes a decorator: its function gets a `RaceEvent` of this kind, for one vehicle or for all."""
        index = EVENTS.index(checks.choice("event", kind, EVENTS))
        if vehicle is not None and kind == "countdown":
            raise BadValueError("the countdown belongs to no vehicle")
        if vehicle is not None:
            self._own("vehicle", vehicle)

        def register(listener: AListener) -> AListener:
            racer = None if vehicle is None else self._own("vehicle", vehicle).racer
            self._running().listeners.setdefault(index, []).append(
                (vehicle, tied(checks.callback("the callback", listener, "event")))
            )
            self._simulation.listen(racer, 1 << index)
            return listener

        return register

    def watch(
        self,
        vehicle: Vehicle | None,
        view: Literal["chase", "cockpit", "trackside"] = "chase",
        *,
        distance: float | None = None,
        height: float | None = None,
        fov: float = 58,
        stiffness: float = 7,
        glide: bool = False,
        camera: Camera | None = None,
    ) -> None:
        """Gives a view's camera, by default `game.camera`, to a vehicle, or with None, back to the script.

        `distance` is behind it, ahead of its centre, or between the trackside posts. A chase camera closes its
        lag at `stiffness` a second; with `glide` it starts from where the camera is.
        """
        usual = _FRAMINGS[checks.choice("view", view, VIEWS)]
        framing = {
            "distance": checks.number("distance", usual[0] if distance is None else distance, -_FAR, _FAR),
            "height": checks.number("height", usual[1] if height is None else height, -_FAR, _FAR),
            "fov": checks.number("fov", fov, 1, 130),
            "stiffness": checks.number("stiffness", stiffness, 0),
        }
        racer = None if vehicle is None else self._own("vehicle", vehicle).racer
        camera = self._runtime.view.camera if camera is None else checks.instance("camera", camera, Camera)
        if self._scene.own("camera", camera).parent is not None and racer is not None:
            camera.parent = None
        self._running().simulation.watch(racer, VIEWS.index(view), framing, bool(glide), camera)

    @property
    def time(self) -> float:
        """Seconds since the start; negative in the countdown."""
        return self._simulation.clock

    @property
    def laps(self) -> int:
        return self._laps

    @property
    def gates(self) -> tuple[float, ...]:
        """The t of the start, of each checkpoint and of the finish."""
        return self._gates

    @property
    def vehicles(self) -> tuple[Vehicle, ...]:
        return tuple(self._system.vehicles.values())

    @property
    def standings(self) -> tuple[Vehicle, ...]:
        """Those that compete, the leader first."""
        return tuple(sorted((each for each in self.vehicles if each.place), key=lambda each: each.place))

    @property
    def over(self) -> bool:
        """Whether all that compete have finished."""
        standings = self.standings
        return bool(standings) and standings[-1].finish_time is not None

    def _running(self) -> RaceSystem:
        if not self._system.running:
            raise StateError("this race has been destroyed, or its scene has changed")
        return self._system

    def _own(self, name: str, vehicle: Vehicle) -> Entrant:
        self._running()
        return entrant_in(self, name, vehicle)

    def _distance(self, name: str, t: float) -> float:
        return checks.number(name, t, -1, 2) * self._road.length
