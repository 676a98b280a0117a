"""The shapes of the TOML files in `data/`. A world's file overrides the one in `common/`, key by key."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import pyengine as pe

Span = tuple[float, float]
Metres = Annotated[float, 1, 10_000]  # the lowest and highest value follow the type
Share = Annotated[float, 0, 1]


def check_colors(*colors: str) -> None:
    """What `__post_init__` raises is reported with the file's name."""
    for color in colors:
        pe.Material(color=color)


@dataclass(frozen=True)
class Detail:
    """Each table of detail.toml: how much the machine can take. Distances are in metres."""

    sight: Metres
    cell: Metres  # of the terrain
    props: Share  # the share that is placed
    near: Metres  # beyond it, cars lose their trim and trees become pictures
    sound_rate: Annotated[int, 1000, 48_000]


@dataclass(frozen=True)
class Air:
    zenith: str
    horizon: str
    ridges: list[str]  # colours of the far mountains, furthest first
    clouds: str | None = None  # a picture, as is the next
    sun_disc: str | None = None

    def __post_init__(self) -> None:
        check_colors(self.zenith, self.horizon, *self.ridges)


@dataclass(frozen=True)
class Land:
    height: float  # of white in hills.png
    base: float  # of black
    colors: list[tuple[float, str]]  # by height
    cliff: str

    def __post_init__(self) -> None:
        check_colors(self.cliff, *(color for _, color in self.colors))


@dataclass(frozen=True)
class Prop:
    """A model of the same name, scattered beside the road."""

    every: Metres  # metres of road
    distance: Span = (4, 80)  # beyond the barrier
    scale: Span = (1, 1)
    stretch: Span | None = None  # metres from the start line; None is the whole lap
    side: Literal["left", "right", "both"] = "both"
    facing: Literal["random", "road", "traffic"] = "random"
    even: bool = False
    lit: bool = True
    blobs: bool = False  # it stands in a soft shadow
    impostor: bool = False  # in the distance, a picture stands in for it


@dataclass(frozen=True)
class World:
    """world.toml"""

    title: str
    sun: dict[str, Any]  # for pe.Sun
    road: dict[str, Any]  # for pe.RoadStyle
    air: Air
    land: Land
    props: dict[str, Prop]
    arches: list[float] = field(default_factory=list)  # parts of the lap
    files: str | None = None  # another world, whose circuit, models and music it uses
    headlights: bool = False

    def __post_init__(self) -> None:
        pe.Sun(**self.sun)
        pe.RoadStyle(**self.road)


@dataclass(frozen=True)
class Kind:
    """Each table of objects.toml: what a marker with that label does."""

    every: Metres  # metres between them, on a circuit that has no markers
    radius: Annotated[float, 0.1, 100] = 1.2
    health: float = 0  # what a touch adds; a full car has 1
    energy: float = 0
    coins: int = 0
    strength: float = 0  # a pad's seconds of boost, a hunter's top speed, or else m/s upwards
    returns: float = 12  # seconds until it is back, or strikes again


@dataclass(frozen=True)
class Entrant:
    """Each table of racers.toml. The player has no skill."""

    color: str
    skill: Share | None = None
    pace: Share = 1
    lane: Annotated[float, -1, 1] = 0

    def __post_init__(self) -> None:
        check_colors(self.color)


@dataclass(frozen=True)
class Trail:
    """Each table of trails.toml: particles behind the player's car."""

    preset: Literal["smoke", "fire", "water", "sparks"]
    rate: Annotated[float, 0, 10_000]
    position: tuple[float, float, float]
    changes: dict[str, Any]  # to the preset
    during: str | None = None  # a race event that begins and ends; None is always
