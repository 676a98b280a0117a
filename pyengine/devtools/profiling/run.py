"""Plays a game for the profiler, and keeps what each frame cost."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple
from weakref import WeakKeyDictionary

from PIL.Image import Image

from pyengine.assets.material import Material
from pyengine.base.timing import PRESENT, Span
from pyengine.device.ledger import Asset
from pyengine.devtools.profiling.cost_model import Estimate, Work, mean_work
from pyengine.devtools.profiling.heap import Heap, peak_rss_bytes
from pyengine.devtools.profiling.meter import Meter
from pyengine.runtime.runtime import Runtime
from pyengine.scene.emitter import Emitter
from pyengine.scene.objects import GameObject
from pyengine.scene.scene import entry_of

COUNTERS = ("triangles", "draw_calls", "vertices", "visible", "culled", "particles", "packets", "packet_bytes")

_UNPLAYED = (
    "Nobody played: the last scene takes presses and has no game.on_autopilot, so what they lead to is not counted. "
    "Give it one, or use --replay."
)

Key = tuple[str, str]  # a name and a script's line: the report takes all that share them as one


class Sample(NamedTuple):
    """One tick and its frame."""

    seconds: list[float]  # on this host, by stage
    python_seconds: float
    counts: dict[str, int]
    pools: dict[str, int]  # the bytes in use
    callbacks: list[Span]
    zones: list[Span]


@dataclass(slots=True)
class Drawn:
    """Totals over the run."""

    particles: bool
    triangles: int = 0
    draw_calls: int = 0
    pixels: int = 0
    frames: int = 0  # in which any of it was drawn
    materials: set[Material] = field(default_factory=set)  # of its objects; crowds and emitters have none here
    still: bool = True  # its objects ended as they began


@dataclass(slots=True)
class Pooled:
    """The emitters of one key."""

    capacity: int = 0
    most_alive: int = 0


@dataclass(frozen=True)
class Timed:
    """A callback or a zone on this host, as the mean of a frame."""

    name: str
    origin: str
    ms: float
    calls: float


class Run:
    """First `play`, then `rehearse` if there is a cost model. The game may be closed after `play`."""

    def __init__(self, runtime: Runtime) -> None:
        self.profile, self.ledger = runtime.profile, runtime.ledger
        self.renderer, self.size = runtime.display.renderer.name, runtime.display.layout.main
        self.eyes = 2 if runtime.display.layout.stereo else 1
        self.samples: list[Sample] = []
        self.drawn: dict[Key, Drawn] = {}
        self.emitters: dict[Key, Pooled] = {}
        self.saturated: set[str] = set()
        self.assets: list[Asset] = []  # when the most was held, largest first
        self.peak_rss_bytes = 0
        self.heap: Heap | None = None
        self.picture: Image | None = None  # of the worst frame
        self.has_python = self.profile.console is None
        self.notes = [] if self.has_python else ["No interpreter would fit: Python's time and memory are left out."]
        self._runtime, self._meter = runtime, Meter(runtime)
        self.model = self._meter.model
        self.work: list[Work] = []

    def play(self, frames: int, advance: Callable[[int], object]) -> None:
        """Stops early if the game quits."""
        runtime, stopwatch = self._runtime, self._runtime.stopwatch
        stopwatch.times_callbacks = True
        first_poses = WeakKeyDictionary({each: _pose(each) for each in self._objects()})
        for _ in range(frames):
            if not self._step():
                break
            counts = {name: getattr(runtime.stats, name) for name in COUNTERS}
            pools = {name: pool.used for name, pool in self.ledger.pools.items()}
            seconds, python = stopwatch.last_frames(1)[0][:PRESENT], sum(stopwatch.last_python())
            self.samples.append(
                Sample(seconds, python, counts, pools, stopwatch.last_callbacks(), stopwatch.last_zones())
            )
            self.saturated.update(runtime.screens.retro.saturated)
            self._count_drawn()
            self._count_particles()
            first_poses.update({each: _pose(each) for each in self._objects() if each not in first_poses})
            advance(1)
            if runtime.quitting:
                break
        stopwatch.times_callbacks = False
        self.peak_rss_bytes = peak_rss_bytes()  # before the other passes add to it
        for each in self._objects():
            entry = entry_of(each)
            if (drawn := self.drawn.get((each.name, entry.origin))) and entry.appearance:
                drawn.materials.update(material for level in entry.appearance.levels for _, material in level.parts)
                drawn.still &= first_poses.get(each) == _pose(each)
        if _waits_for_a_player(runtime):
            self.notes.append(_UNPLAYED)
        self.assets = sorted(self.ledger.assets_at_peak, key=lambda asset: -asset.bytes)
        self.work = self._meter.frames

    def rehearse(self, twin: Runtime) -> None:
        self._meter.rehearse(twin)
        self.work = self._meter.frames

    @property
    def typical(self) -> Work:
        return mean_work(self.work)

    def estimates(self) -> list[Estimate]:
        """One for each frame; none without a cost model."""
        usual = self.typical
        return [] if self.model is None else [self.model.estimate(work, usual=usual) for work in self.work]

    def worst(self) -> int:
        """The index of the slowest frame: on the device if there is an estimate. The first is left to warm up."""
        times = [each.frame_ms for each in self.estimates()] or [sum(each.seconds) for each in self.samples]
        return max(range(1, len(times)), key=times.__getitem__, default=0)

    def _step(self) -> bool:
        """Whether a frame was drawn. A script that ends itself with `sys.exit()` still gets its verdict."""
        try:
            self._meter.step()
        except SystemExit as stop:
            if stop.code:
                raise
            self._runtime.quit()
            return False
        return self._runtime.state != "close"

    def _objects(self) -> list[GameObject]:
        return [each for each in self._runtime.scene.entities if isinstance(each, GameObject)]

    def _count_drawn(self) -> None:
        seen = set()
        for owner, triangles, draw_calls, pixels in self._runtime.stats.by_object():
            key = owner.name, entry_of(owner).origin
            if (drawn := self.drawn.get(key)) is None:
                drawn = self.drawn[key] = Drawn(isinstance(owner, Emitter))
            drawn.triangles += triangles
            drawn.draw_calls += draw_calls
            drawn.pixels += pixels
            seen.add(key)
        for key in seen:
            self.drawn[key].frames += 1

    def _count_particles(self) -> None:
        for each in self._runtime.scene.entities:
            if isinstance(each, Emitter):
                pooled = self.emitters.setdefault((each.name, entry_of(each).origin), Pooled())
                pooled.capacity = max(pooled.capacity, each.capacity)
                pooled.most_alive = max(pooled.most_alive, each.alive)


def timed(frames: list[list[Span]]) -> list[Timed]:
    """The dearest first."""
    runs: dict[Key, list[Span]] = {}
    for span in chain.from_iterable(frames):
        runs.setdefault((span.name, span.origin), []).append(span)
    means = [
        Timed(*key, 1000 * sum(s.seconds for s in spans) / len(frames), sum(s.calls for s in spans) / len(frames))
        for key, spans in runs.items()
    ]
    return sorted(means, key=lambda each: -each.ms)


def _waits_for_a_player(runtime: Runtime) -> bool:
    schedule, has_buttons = runtime.scene.schedule, any(hud.buttons() for hud in runtime.screens.huds)
    return runtime.autopilot and schedule.autopilot is None and (schedule.hears_presses or has_buttons)


def _pose(thing: GameObject) -> object:
    return thing.position, thing.rotation, thing.scale
