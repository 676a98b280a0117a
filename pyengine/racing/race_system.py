"""Joins a race's compiled simulation to its scene, and turns what happens in it into calls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pyengine.core.base.vectors import Vec3
from pyengine.core.race.simulation import EVENTS, Prop, Simulation
from pyengine.racing.road.prisms import Obstacle
from pyengine.racing.vehicle import Vehicle, entrant_of
from pyengine.scene.scene import Entity
from pyengine.scene.systems import Call

_LAP = EVENTS.index("lap")
_FRACTIONAL = frozenset(("lap", "impact", "jump", "land", "attack"))


@dataclass(frozen=True, slots=True)
class RaceEvent:
    """What a `race.on` callback gets. The racing page lists the kinds, and what `value` and `other` mean for each."""

    kind: str
    vehicle: Vehicle | None
    value: float
    other: Vehicle | Obstacle | None
    point: Vec3


Listener = Callable[[RaceEvent], object]


class RaceSystem:
    __slots__ = ("advance", "listeners", "obstacles", "props", "running", "simulation", "vehicles")

    def __init__(self, simulation: Simulation, obstacles: Sequence[Obstacle]) -> None:
        self.simulation, self.advance, self.obstacles = simulation, simulation.advance, obstacles
        self.vehicles: dict[int, Vehicle] = {}  # by serial
        self.props: dict[Entity, Prop] = {}
        self.listeners: dict[int, list[tuple[Vehicle | None, Listener]]] = {}
        self.running = True
        simulation.listen(None, 1 << _LAP)

    @property
    def work(self) -> dict[str, int]:
        return {"vehicles": len(self.vehicles), "props": len(self.props)}

    def state(self) -> bytes:
        return self.simulation.state()

    def dispatch(self, events: Sequence[Any], call: Call) -> None:
        vehicles = self.vehicles
        for kind, serial, _, _, value, _ in events:  # first, so that every listener sees the whole tick's laps
            if kind == _LAP and serial in vehicles:
                entrant_of(vehicles[serial]).lap_times += (value,)
        # Looked up before any listener runs: a vehicle that one destroys is still the `other` of its rival's event.
        named = [(vehicles.get(event[1]), vehicles.get(event[2])) for event in events]
        for (kind, serial, _, prism, value, point), (vehicle, other) in zip(events, named, strict=True):
            for only, listener in tuple(self.listeners.get(kind, ())):
                if self.running and (only is None or only is vehicle) and (serial < 0 or serial in vehicles):
                    name, hit = EVENTS[kind], other if prism < 0 else self.obstacles[prism]
                    call(listener, RaceEvent(name, vehicle, value if name in _FRACTIONAL else int(value), hit, point))

    def stop(self, systems: dict[Any, None]) -> None:
        self.running = False
        self.listeners.clear()
        del systems[self]

    def forget(self, serial: int) -> None:
        vehicle = self.vehicles.pop(serial)
        self.simulation.remove(entrant_of(vehicle).racer)
        for listeners in self.listeners.values():
            listeners[:] = [entry for entry in listeners if entry[0] is not vehicle]

    def drop_prop(self, owner: Entity) -> None:
        self.simulation.remove_prop(self.props.pop(owner))
