"""All that the world needs to know of a track."""

from typing import TYPE_CHECKING, Protocol, runtime_checkable

from pyengine.core.road.roadbed import Roadbed

if TYPE_CHECKING:
    from pyengine.racing.road.ribbon import Ribbon


@runtime_checkable
class Road(Protocol):
    @property
    def _ribbon(self) -> "Ribbon": ...


def ribbon_of(road: Road) -> "Ribbon":
    if isinstance(road, type) or not isinstance(road, Road):
        raise TypeError(f"the road must be a Track, got {road!r}")
    return road._ribbon


def roadbed_of(ribbon: "Ribbon") -> Roadbed:
    return Roadbed(ribbon.centres, ribbon.rights, ribbon.walls, ribbon.bridged)
