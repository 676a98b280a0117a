"""The cost model: from a frame's work to the time that a device would take. docs/cost-model.md explains it."""

from dataclasses import dataclass
from typing import NamedTuple

from pyengine.base.pacing import MOST_CATCH_UP
from pyengine.device.costs import Costs
from pyengine.devtools.profiling.estimate.work import KINDS, Kind, Work

_STAGES = ("python", "physics", "particles", "frame", "objects", "draws", "vertices", "pixels")


@dataclass(frozen=True)
class Estimate:
    fps: float  # what the work allows, even beyond the screen's refresh rate
    low: float
    high: float
    bottleneck: str  # the longest of `stage_ms`
    frame_ms: float  # the sum of the next two, or the longer if the GPU works alongside the CPU
    cpu_ms: float
    gpu_ms: float
    stage_ms: dict[str, float]  # they add up to `cpu_ms` and `gpu_ms` together
    ticks: float  # in a frame


class _Seconds(NamedTuple):
    """Each by stage."""

    tick: dict[str, float]
    cpu: dict[str, float]
    gpu: dict[str, float]


def _payer(kind: Kind, costs: Costs) -> str:
    transforms = kind.stage == "vertices" and kind.counted != "packets"
    return (
        "cpu" if kind.payer == "gpu" and (costs.gpu == "none" or (transforms and costs.cpu_transforms)) else kind.payer
    )


class CostModel:
    __slots__ = ("_prices", "costs", "dt")

    def __init__(self, costs: Costs, dt: float) -> None:
        self.costs, self.dt = costs, dt
        self._prices = [
            (kind.counted, kind.stage, _payer(kind, costs), seconds)
            for name, kind in KINDS.items()
            if (seconds := 1e-9 * getattr(costs, name).value)
        ]

    def estimate(self, work: Work, *, python: bool = True, usual: Work | None = None) -> Estimate:
        """Of a game that goes on like this. Given its `usual` work, of one frame, whose other ticks are usual ones."""
        tick, cpu, gpu = self._seconds(work if python else work.with_python(0, 0))
        others = tick if usual is None else self._seconds(usual).tick
        ticks = self._ticks(sum(others.values()), sum(cpu.values()), sum(gpu.values()))
        tick = {name: others[name] + (seconds - others[name]) / ticks for name, seconds in tick.items()}
        stages = {name: 1000 * (ticks * tick[name] + cpu[name] + gpu[name]) for name in _STAGES}
        cpu_ms, gpu_ms = 1000 * (ticks * sum(tick.values()) + sum(cpu.values())), 1000 * sum(gpu.values())
        total, bottleneck = max(self._together(cpu_ms, gpu_ms), 1e-6), max(stages, key=stages.__getitem__)
        costs, seconds = self.costs, _Seconds(tick, cpu, gpu)
        low = self._fps_if_off(seconds, costs.slow_spread or costs.work_spread, costs.python_spread)
        high = self._fps_if_off(seconds, 1 / costs.work_spread, 1 / costs.python_spread)
        return Estimate(1000 / total, low, high, bottleneck, total, cpu_ms, gpu_ms, stages, ticks)

    def _seconds(self, work: Work) -> _Seconds:
        seconds = _Seconds(*(dict.fromkeys(_STAGES, 0.0) for _ in _Seconds._fields))
        seconds.tick["python"] = work.tick_python * self.costs.python_slowdown.value
        seconds.cpu["python"] = work.frame_python * self.costs.python_slowdown.value
        for counted, stage, payer, price in self._prices:
            getattr(seconds, payer)[stage] += price if counted is None else price * getattr(work, counted)
        return seconds

    def _together(self, cpu: float, gpu: float) -> float:
        return max(cpu, gpu) if self.costs.gpu == "alongside" else cpu + gpu

    def _ticks(self, tick: float, cpu: float, gpu: float) -> float:
        """A frame runs as many ticks as it lasts: n * dt = cpu + n * tick, with the GPU. The loop caps that."""
        most = max(MOST_CATCH_UP / self.dt, 2)
        if tick >= self.dt:
            return most
        spare = self.dt - tick
        due = max(cpu / spare, gpu / self.dt) if self.costs.gpu == "alongside" else (cpu + gpu) / spare
        return min(max(due, 1), most)

    def _fps_if_off(self, seconds: _Seconds, counted: float, python: float) -> float:
        """If the counted work and the Python take so many times as long."""
        tick, cpu, gpu = (counted * sum(each.values()) + (python - counted) * each["python"] for each in seconds)
        return 1 / max(self._together(cpu + tick * self._ticks(tick, cpu, gpu), gpu), 1e-9)
