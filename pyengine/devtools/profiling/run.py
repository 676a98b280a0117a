"""Plays a game for the profiler, and keeps what each frame cost."""

import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary, WeakSet

from pyengine.assets.material import Material
from pyengine.assets.mesh import arrays_of
from pyengine.base.timing import PRESENT, Span
from pyengine.device.ledger import Asset
from pyengine.devtools.profiling.estimate.cost_model import Estimate
from pyengine.devtools.profiling.estimate.meter import Meter
from pyengine.devtools.profiling.estimate.work import Work, mean_work
from pyengine.devtools.profiling.memory.census import is_scripts
from pyengine.devtools.profiling.memory.verdict import judge
from pyengine.devtools.profiling.memory.watch import MemoryWatch
from pyengine.render.stats import shares_of
from pyengine.runtime.runtime import Runtime
from pyengine.scene.emitter import Emitter
from pyengine.scene.objects import GameObject
from pyengine.scene.scene import Entity, facts_of

if TYPE_CHECKING:
    from PIL.Image import Image

COUNTERS = ("triangles", "draw_calls", "vertices", "visible", "culled", "particles", "packets", "packet_bytes")

_AFFORDED = 100  # objects or callbacks a frame; where there are more, only some frames are taken apart

_UNPLAYED = (
    "Nobody played: the last scene takes presses and has no game.on_autopilot, so what they lead to is not counted. "
    "Give it one, or use --replay."
)

Key = tuple[str, str]  # a name and a script's line: the report takes all that share them as one


class Sample(NamedTuple):
    """One tick and its frame."""

    tick: int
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
    materials: set[Material] = field(default_factory=set)
    vertices: int = 0  # of its largest mesh
    still: bool = True  # its objects ended as they began
    meshes: int = 0

    @staticmethod
    def together(parts: "list[Drawn]") -> "Drawn":
        return Drawn(
            parts[0].particles,
            sum(part.triangles for part in parts),
            sum(part.draw_calls for part in parts),
            sum(part.pixels for part in parts),
            max(part.frames for part in parts),
            {material for part in parts for material in part.materials},
            max(part.vertices for part in parts),
            all(part.still for part in parts),
            sum(part.meshes for part in parts),
        )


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
    """First `play` and `judge`, then `rehearse` if there is a cost model. The game may be closed after `judge`."""

    def __init__(self, runtime: Runtime) -> None:
        self.profile, self.ledger = runtime.profile, runtime.ledger
        self.renderer, self.size = runtime.display.renderer.name, runtime.display.layout.main
        self.eyes = 2 if runtime.display.layout.stereo else 1
        self.samples: list[Sample] = []
        self.drawn: dict[Key, Drawn] = {}
        self.emitters: dict[Key, Pooled] = {}
        self.saturated: set[str] = set()
        self.assets: list[Asset] = []  # when the most was held, largest first
        self.assemblies: set[str] = set()  # the lines that spawn what the engine generates, such as terrain
        self.picture: Image | None = None  # of the worst frame
        self.has_python = self.profile.console is None
        self.notes = [] if self.has_python else ["No interpreter would fit: Python's time and memory are left out."]
        if (costs := self.profile.costs) is not None and costs.note:
            self.notes.append(costs.note)
        self._runtime, self._meter = runtime, Meter(runtime)
        self.model = self._meter.model
        self.work: list[Work] = []
        self._first_poses: WeakKeyDictionary[Entity, object] = WeakKeyDictionary()
        self._next_serial = 0  # of the first object that it has not met
        self._emitters, self._looked_at = WeakSet[Emitter](), WeakSet[object]()

    def play(self, frames: int, advance: Callable[[int], object]) -> None:
        """Stops early if the game quits."""
        runtime, stopwatch = self._runtime, self._runtime.stopwatch
        callbacks, shares_due, calls_due = list[Span](), 0, 0
        self._meet_newcomers()
        for index in range(frames):
            stopwatch.times_callbacks = index >= calls_due
            if not self._step():
                break
            counts = {name: getattr(runtime.stats, name) for name in COUNTERS}
            pools = {name: pool.used for name, pool in self.ledger.pools.items()}
            seconds, python = stopwatch.last_frames(1)[0][:PRESENT], sum(stopwatch.last_python())
            if stopwatch.times_callbacks:  # else the last that were timed stand for these
                callbacks = stopwatch.last_callbacks()
                calls_due = index + _stride(sum(span.calls for span in callbacks))
            self.samples.append(
                Sample(runtime.ticks, seconds, python, counts, pools, callbacks, stopwatch.last_zones())
            )
            self.saturated.update(runtime.screens.retro.saturated)
            self._meet_newcomers()
            if index >= shares_due:
                shares_due = index + self._count_drawn(frames - index)
            self._count_particles()
            advance(1)
            if runtime.quitting:
                break
        stopwatch.times_callbacks = False
        for thing, pose in self._first_poses.items():
            if thing.exists and (drawn := self.drawn.get((thing.name, facts_of(thing).origin))):
                drawn.still &= pose == _pose(thing)
        if _waits_for_a_player(runtime):
            self.notes.append(_UNPLAYED)
        self.assets = sorted(self.ledger.assets_at_peak, key=lambda asset: -asset.bytes)
        self.work = self._meter.frames

    def judge(self, watch: MemoryWatch) -> None:
        """Closes the watch."""
        self.history = watch.settle([])
        watch.close()
        self.verdict, self.peak_rss_bytes = judge(self._runtime, self.history), watch.peak_rss_bytes
        files = (vars(module)["__file__"] for module in list(sys.modules.values()) if is_scripts(module))
        self.script_files = {Path(file).name for file in files}

    @property
    def seconds(self) -> float:
        """Of the game's own time."""
        return len(self.samples) * self._runtime.dt

    def heap_lines(self) -> list[tuple[str, int]]:
        """What came and went within a tick has no line of its own, and goes under that tick's slowest callback."""
        heap, lines = self.verdict.heap, Counter[str]()
        spans = [span for sample in self.samples if heap and sample.tick == heap.tick for span in sample.callbacks]
        slowest = max(spans, key=lambda span: span.seconds).origin if spans else self.history.scenes[0].origin
        for line, size in heap.lines if heap else ():
            lines[line or slowest or "the script"] += size
        return lines.most_common()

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

    def _meet_newcomers(self) -> None:
        nodes = self._runtime.scene.world.nodes
        newcomers, self._next_serial = nodes.made_since(self._next_serial), nodes.next_serial
        for each in (node for node in newcomers if isinstance(node, Entity)):
            self._first_poses[each] = _pose(each)
            if isinstance(each, Emitter):
                self._emitters.add(each)
            elif (shown := facts_of(each).appearance) is None or shown.parallax is not None:
                self.assemblies.add(facts_of(each).origin)

    def _count_drawn(self, frames_left: int) -> int:
        """Returns how many frames this one stands for."""
        shares, seen = shares_of(self._runtime.stats), set()
        frames = min(_stride(len(shares)), frames_left)
        for (owner, triangles, draw_calls, pixels), meshes in shares:
            entry = facts_of(owner)
            if (drawn := self.drawn.get(key := (owner.name, entry.origin))) is None:
                drawn = self.drawn[key] = Drawn(isinstance(owner, Emitter), still=isinstance(owner, GameObject))
            drawn.triangles += triangles * frames
            drawn.draw_calls += draw_calls * frames
            drawn.pixels += pixels * frames
            drawn.meshes += meshes * frames
            seen.add(key)
            if owner not in self._looked_at and entry.appearance is not None:
                self._looked_at.add(owner)
                for mesh, material in (part for level in entry.appearance.levels for part in level.parts):
                    drawn.materials.add(material)
                    drawn.vertices = max(drawn.vertices, len(arrays_of(mesh).positions))
        for key in seen:
            self.drawn[key].frames += frames
        return frames

    def _count_particles(self) -> None:
        for each in self._emitters:
            if each.exists:
                pooled = self.emitters.setdefault((each.name, facts_of(each).origin), Pooled())
                pooled.capacity = max(pooled.capacity, each.capacity)
                pooled.most_alive = max(pooled.most_alive, each.alive)


def _stride(count: int) -> int:
    """Odd, so as not to keep step with what a game does on every other tick."""
    return count // _AFFORDED * 2 + 1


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
    schedule, has_buttons = runtime.scene.schedule, any(hud.buttons() for hud in runtime.screens.all_huds())
    return runtime.autopilot and schedule.autopilot is None and (schedule.hears_presses or has_buttons)


def _pose(thing: Entity) -> object:
    return thing.position, thing.rotation, thing.scale
