"""The cost model: from a frame's work to the time that a device would take. docs/cost-model.md explains it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum
from typing import NamedTuple

from pyengine.base.pacing import MOST_CATCH_UP
from pyengine.device.profile import Costs


class Work(NamedTuple):
    """One tick and one frame. Python is in seconds on the reference desktop; the rest is counted."""

    tick_python: float = 0
    frame_python: float = 0
    bodies: float = 0
    particles: float = 0
    objects: float = 0  # tested against the frustum, members of crowds included
    moved: float = 0
    draws: float = 0
    vertices: float = 0
    triangles: float = 0
    pixels: float = 0
    blended_pixels: float = 0  # a part of `pixels`
    spilled_pixels: float = 0  # those textured from a slower pool
    packets: float = 0

    def with_python(self, tick: float, frame: float) -> "Work":
        return self._replace(tick_python=tick, frame_python=frame)

    def less(self, amounts: dict[str, float]) -> "Work":
        return self._replace(**{field: max(getattr(self, field) - amount, 0) for field, amount in amounts.items()})


@dataclass(frozen=True)
class Estimate:
    fps: float  # what the work allows, even beyond the screen's refresh rate
    low: float
    high: float
    bottleneck: str  # the longest of `stage_ms`
    frame_ms: float
    stage_ms: dict[str, float]  # they add up to `frame_ms`
    ticks: float  # in a frame


def mean_work(frames: Sequence[Work]) -> Work:
    return Work(*(fsum(column) / len(frames) for column in zip(*frames, strict=True)))


class CostModel:
    __slots__ = ("costs", "dt")

    def __init__(self, costs: Costs, dt: float) -> None:
        self.costs, self.dt = costs, dt

    def estimate(self, work: Work, *, python: bool = True, usual: Work | None = None) -> Estimate:
        """Of a game that goes on like this. Given its `usual` work, of one frame, whose other ticks are usual ones."""
        if not python:
            work = work.with_python(0, 0)
        tick, frame = self._tick_seconds(work), self._frame_seconds(work)
        others = tick if usual is None else self._tick_seconds(usual)
        ticks = self._ticks(sum(others.values()), sum(frame.values()))
        tick = {name: others[name] + (seconds - others[name]) / ticks for name, seconds in tick.items()}
        stages = {name: 1000 * (ticks * tick.get(name, 0) + frame.get(name, 0)) for name in tick | frame}
        total, bottleneck = max(sum(stages.values()), 1e-6), max(stages, key=stages.__getitem__)
        low, high = (self._fps_if_off(tick, frame, power) for power in (1, -1))
        return Estimate(1000 / total, low, high, bottleneck, total, stages, ticks)

    def _tick_seconds(self, work: Work) -> dict[str, float]:
        costs = self.costs
        return {
            "python": work.tick_python * costs.python_slowdown.value,
            "physics": 1e-9 * (costs.tick.value + work.bodies * costs.body.value),
            "particles": 1e-9 * work.particles * costs.particle.value,
        }

    def _frame_seconds(self, work: Work) -> dict[str, float]:
        costs = self.costs
        filling = work.pixels * costs.pixel.value + work.blended_pixels * costs.blended_pixel.value
        geometry = work.vertices * costs.vertex.value + work.triangles * costs.triangle.value
        return {
            "python": work.frame_python * costs.python_slowdown.value,
            "frame": 1e-9 * costs.frame.value,
            "objects": 1e-9 * (work.objects * costs.object.value + work.moved * costs.moved.value),
            "draws": 1e-9 * work.draws * (costs.draw.value + costs.gpu_draw.value),
            "vertices": 1e-9 * (geometry + work.packets * costs.packet.value),
            "pixels": 1e-9 * (filling + work.spilled_pixels * costs.spilled_pixel.value),
        }

    def _ticks(self, tick: float, frame: float) -> float:
        """A frame runs as many ticks as it lasts: n * dt = frame + n * tick. The loop caps its catching up."""
        most = max(MOST_CATCH_UP / self.dt, 2)
        return most if tick >= self.dt else min(max(frame / (self.dt - tick), 1), most)

    def _fps_if_off(self, tick: dict[str, float], frame: dict[str, float], power: int) -> float:
        """With every cost at the slow end of its spread if `power` is 1, and at the fast end if it is -1."""
        python, counted = self.costs.python_spread**power, self.costs.work_spread**power
        each_tick, each_frame = (
            sum(seconds * (python if name == "python" else counted) for name, seconds in stages.items())
            for stages in (tick, frame)
        )
        return 1 / max(each_frame + each_tick * self._ticks(each_tick, each_frame), 1e-9)
