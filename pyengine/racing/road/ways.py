"""A road or a branch as it is raced and drawn, however it was made."""

from typing import NamedTuple

from pyengine.assets.drawing import Paint
from pyengine.base.frozen import replace
from pyengine.core.base.arrays import Array, concatenate, zeros
from pyengine.core.road.ribbons import Ribbon
from pyengine.core.road.road import Road

_LONGEST_STEP = 1.5  # metres; a loop must be round


class Patch(NamedTuple):
    first: int  # section
    spans: Array  # its left and right edge at each section from there
    grip: float
    drag: float
    boost: float  # seconds
    color: Paint  # None if it is not drawn


class Way(NamedTuple):
    road: Road
    kerbed: Array
    overhead: Array  # right over another stretch, where no pier may stand
    junction: Array  # in a level crossing, where nothing may stand
    width: float
    lanes: int
    surface: Paint = None  # in place of the style's
    patches: tuple[Patch, ...] = ()


def shaped(way: Way, ribbon: Ribbon) -> tuple[Way, list[float]]:
    """What a ribbon has made of a way, and for each section the metres along the old road that it came from."""
    step = way.road.length / way.road.steps
    length, rows = ribbon.finished(min(step, _LONGEST_STEP))
    centres, sources = rows[:, :3], rows[:, 12].tolist()
    kinds, bridged, overhead, kerbed = (rows[:, column].copy("uint8") for column in range(13, 17))
    forwards, rights, half_widths, walls = rows[:, 3:6], rows[:, 6:9], rows[:, 9], rows[:, 10:12]
    road = Road(length, way.road.closed, centres, forwards, rights, half_widths, walls, bridged, centres, kinds)
    junction = zeros("uint8", len(rows))
    if way.junction.max():
        junction[:] = [way.junction[min(round(source / step), way.road.steps)] for source in sources]
    return replace(way, road=road, kerbed=kerbed, overhead=overhead, junction=junction), sources


def ribbon_of(way: Way) -> Ribbon:
    return Ribbon(way.road, way.kerbed, way.overhead)


def completed(way: Way, kinds: Array | None, progress: list[float] | None, branches: tuple[Road, ...] = ()) -> Way:
    """With its patches in its road, and with what joins it to other roads."""
    old, rows, spans = way.road, [], zeros("float64", 0, 2)
    for patch in way.patches:
        rows.append((patch.first, len(patch.spans), len(spans), patch.grip, patch.drag, patch.boost))
        spans = concatenate([spans, patch.spans])
    shape = old.centres, old.forwards, old.rights, old.half_widths, old.walls, old.bridged, old.drawn
    return replace(way, road=Road(old.length, old.closed, *shape, kinds, progress, branches, rows, spans))
