"""What a `Track` is made from."""

from collections.abc import Sequence
from typing import NamedTuple

from pyengine.assets.mesh import Mesh
from pyengine.base.storage import FilePath
from pyengine.racing.marker import TrackMarker
from pyengine.racing.road.prisms import Obstacle
from pyengine.racing.road.survey import Survey
from pyengine.racing.road.ways import Way


class Course(NamedTuple):
    path: FilePath
    name: str
    ways: Sequence[Way]  # the road, and then its branches
    survey: Survey
    scale: float = 1.0  # metres in a unit of its drawing
    markers: tuple[TrackMarker, ...] = ()
    solids: Sequence[tuple[Obstacle, Mesh]] = ()
    flaws: Sequence[str] = ()  # where it could not be built as it was asked for
    notes: Sequence[str] = ()
