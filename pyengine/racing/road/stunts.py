"""Puts gaps, open edges, twists and loops into a road that was laid out from above."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from pyengine.core.road.ribbons import KINDS, Ribbon, jumps
from pyengine.core.road.road import Road
from pyengine.racing.handling import Handling

_SIDES = {"left": KINDS["left"], "right": KINDS["right"], "both": KINDS["left"] | KINDS["right"]}
_SWERVE = 9.0  # metres along the road for each that it moves aside before a loop


class Stunt(NamedTuple):
    kind: str  # "gap", "open", "twist" or "loop"
    middle: float  # metres along the road, seen from above
    size: float  # its length, or a loop's radius
    side: str
    place: str  # in the drawing

    def __str__(self) -> str:
        size = f"of radius {self.size:g} m" if self.kind == "loop" else f"{self.size:g} m long"
        return f"{'an open stretch' if self.kind == 'open' else f'a {self.kind}'} {size} at {self.place}"

    @property
    def ramp(self) -> float:
        return min(max(self.size / 2, 10), 25) if self.kind == "gap" else 0

    def reach(self, road: Road) -> float:
        """How far it changes the road each way."""
        if self.kind != "loop":
            return self.size / 2 + self.ramp
        return _SWERVE * (sum(road.walls[round(self.middle / road.length * road.steps)].tolist()) / 2 + 0.5)


def sculpt(ribbon: Ribbon, road: Road, stunts: Iterable[Stunt], flaws: list[str]) -> list[Stunt]:
    """Returns those that there was room for. `ribbon` was made from `road`."""
    built: list[Stunt] = []
    for stunt in stunts:
        if (cause := _hindrance(ribbon, road, stunt, built)) is not None:
            flaws.append(f"left out {stunt}: {cause}")
            continue
        built.append(stunt)
        start, end = stunt.middle - stunt.size / 2, stunt.middle + stunt.size / 2
        if stunt.kind == "open":
            ribbon.mark(max(start, -road.length), min(end, 2 * road.length), _SIDES[stunt.side])
        elif stunt.kind == "gap":
            ribbon.cut_gap(start, end, stunt.ramp)
        elif stunt.kind == "twist":
            ribbon.twist(start, end, -360 if stunt.side == "left" else 360)
        else:
            ribbon.swerve(stunt.middle, stunt.reach(road), stunt.reach(road))
    for stunt in sorted(built, key=lambda stunt: -stunt.middle):
        if stunt.kind == "loop":
            ribbon.loop(stunt.middle, stunt.size)
    return built


def _hindrance(ribbon: Ribbon, road: Road, stunt: Stunt, built: list[Stunt]) -> str | None:
    if stunt.kind == "open":
        return None
    reach = stunt.reach(road)
    needs, start, end = f"it needs {reach:.0f} m of road on each side", stunt.middle - reach, stunt.middle + reach
    if 2 * reach > road.length / 2 if road.closed else start < 0 or end > road.length:
        return f"{needs}, and the road is too short"
    if ribbon.has(start, end, KINDS["fork"]):
        return f"{needs}, and a junction is nearer"
    for other in built:
        apart = math.remainder(other.middle - stunt.middle, road.length if road.closed else math.inf)
        if other.kind != "open" and abs(apart) < reach + other.reach(road):
            return f"{needs}, and {other} takes some of that"
    return None


def missed_jumps(road: Road, stunts: Iterable[Stunt], sources: list[float]) -> list[str]:
    """Notes on the gaps that the default handling cannot clear. On a branch, it may arrive at full speed."""
    usual, gaps, notes = Handling(), [stunt for stunt in stunts if stunt.kind == "gap"], []
    speed = 0 if road.progress is None else usual.top_speed
    for lip, needed, reached in jumps(road, speed, usual.top_speed, usual.acceleration, usual.cornering, usual.gravity):
        if needed > reached:
            gap = min(gaps, key=lambda gap: abs(gap.middle - gap.size / 2 - sources[lip]))
            cause = f"needs {needed:.0f} m/s, and the default handling arrives at {reached:.0f}"
            notes.append(f"{gap} {cause}; shorten it, or give it a longer straight")
    return notes
