"""Follows a game's memory as it plays: what the ledger holds, and all that it does not.

A census is exact but slow, so one is taken only when the gauge has moved. In between, the gauge's movement while the
script runs is added to the last census. Its movement in the engine is left out, since that is the host's copies of
what the ledger holds.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import perf_counter
from types import TracebackType
from typing import NamedTuple, Self

from pyengine.assets.mesh import Mesh
from pyengine.assets.sound import Sound
from pyengine.audio.player import sound_footprint
from pyengine.base.script_code import describe, script_line
from pyengine.device.footprint import mesh_bytes, mesh_detail, texture_bytes, texture_detail
from pyengine.device.ledger import Asset
from pyengine.device.profile import Profile
from pyengine.devtools.profiling.memory.census import Census, Loaded, is_scripts, take_census
from pyengine.devtools.profiling.memory.heap import Change, Gauge
from pyengine.devtools.profiling.memory.sides import Sides
from pyengine.runtime.runtime import Runtime

C_LIBRARIES = "C libraries"  # in place of a line

_GRAIN = 2**14  # the heap is rounded to this, so that runs agree
_LEAST_DRIFT = 2**12  # that is worth a census when one is due
_LEAST_JUMP = 2**18  # that is worth one at once, or that counts without one
_LEAST_NATIVE = 2**19  # less may be malloc's own overhead
_LEAST_INTERVAL = 15  # ticks; it grows to an eighth of those played
_BRIEF = 2e-4  # seconds, in which little memory can be touched
_TRACED_SECONDS = 0.15  # of the ticks of a game that uses NumPy


class Moment(NamedTuple):
    """When a pool held the most."""

    total: int = 0  # without the libraries
    heap: int = 0
    lines: tuple[tuple[str, int], ...] = ()  # of the heap, most first
    passing: int = 0  # the part of the heap that no census saw
    tick: int = 0
    idle: tuple[Asset, ...] = ()


class Visit(NamedTuple):
    """A scene that the game reached."""

    name: str
    origin: str
    tick: int


class FileLoad(NamedTuple):
    path: str
    origin: str
    tick: int
    seconds: float


@dataclass
class History:
    """What a watch has seen."""

    used: dict[str, list[int]] = field(default_factory=dict)  # by pool, after each tick
    holders: list[tuple[int, Counter[tuple[str, str]]]] = field(default_factory=list)  # a tick; bytes by pool and line
    peaks: dict[str, Moment] = field(default_factory=dict)
    scenes: list[Visit] = field(default_factory=list)
    loads: list[FileLoad] = field(default_factory=list)  # in the middle of play
    libraries: dict[str, str] = field(default_factory=dict)
    command_bytes: int = 0  # the most in a frame
    draws: int = 0  # of that frame
    notes: list[str] = field(default_factory=list)


class MemoryWatch:
    """Enter it before the script is read, and `attach` the game when that opens. It sees what runs in this thread."""

    def __init__(self, *, between_frames: bool = False) -> None:
        """With `between_frames` the script also runs outside its setups and ticks, as a test does."""
        self.history, self.peak_rss_bytes, self._between_frames = History(), 0, between_frames
        self._runtime: Runtime | None = None
        self._held, self._lines, self._idle = 0, Counter[str](), Counter[str]()  # at the last census
        self._drift = self._unsettled = 0  # since then: the script's, and all large blocks'
        self._large = self._native = self._unlisted = 0  # the script's; and the movement since its lines were listed
        self._early = Moment()  # the peak before there was a game
        self._counted_at = self._ledger_then = 0
        self._in_tick, self._tick_seconds, self._crossed_at, self._read_at = False, 0.0, 0.0, 0.0

    def __enter__(self) -> Self:
        self._modules = set(map(id, known := list(sys.modules.values())))
        self._known, self._gauge, self._open = known, Gauge(), True
        self._sides = Sides(self._crossing, self._file_loaded)
        if not self._gauge.sees_c_libraries:
            self.history.notes.append("What C libraries allocate for themselves is measured only with glibc 2.33 on.")
        self._sides.follow(True)
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        if self._open:
            self._open = False
            self._sides.close()
            self._gauge.close()
            self.peak_rss_bytes = self._gauge.peak_rss_bytes
            if self._runtime is not None:
                self._runtime.observer = None

    def attach(self, runtime: Runtime) -> None:
        self._sides.follow(False)
        self._runtime, runtime.observer = runtime, self
        self._pools, self._data_pool = runtime.ledger.pools, runtime.profile.memory.placement.data[0]
        self._ledger_peak = self._pools[self._data_pool].peak
        self.history.used = {name: [] for name in self._pools}
        self.history.peaks = dict.fromkeys(self._pools, Moment())
        self._consider(self._early.heap, dict(self._early.lines))
        self._sides.follow(self._between_frames)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For timing Python. Memory is still counted, but less closely from then on."""
        between_frames, self._between_frames = self._between_frames, False
        self._sides.follow(False)
        self._gauge.stop_tracing()
        try:
            yield
        finally:
            self._between_frames = between_frames

    def settle(self, roots: list[tuple[str, object]]) -> History:
        """Brings the history up to now. `roots` are what else the script holds."""
        self._sides.follow(False)
        self._sides.cross(False)
        self._count(roots)
        self._note_commands()
        self._sides.follow(self._between_frames)
        return self.history

    # As the runtime's observer

    @contextmanager
    def setting_up(self, setup: Callable[..., object]) -> Iterator[None]:
        assert self._runtime is not None
        following, (name, origin) = self._sides.following, describe(setup)
        self._sides.follow(False)
        freed = self._gauge.read()  # by the end of the last scene, and it may have been the script's
        self._native = max(self._native + min(freed.native, 0), 0)
        self._large = max(self._large + min(freed.large, 0), 0) if not self._gauge.tracing else self._large
        is_first, function = not self.history.scenes, getattr(setup, "func", setup)
        if is_scripts(module := sys.modules.get(getattr(function, "__module__", ""))):
            self._modules.discard(id(module))  # it is the game's, however early it was imported
        name = origin if name == "<lambda>" else name
        self.history.scenes.append(
            Visit("setup" if is_first else name, origin * is_scripts(module), self._runtime.ticks)
        )
        self._count([(origin, setup)])
        self._sides.follow(True)
        try:
            yield
        finally:
            self._sides.follow(False)
            self._sides.cross(False)
        self._count([(origin, setup)])
        self._sides.follow(following)

    def before_tick(self) -> None:
        self._sides.follow(False)
        self._in_tick = True
        self._sides.cross(True)
        self._tick_seconds -= perf_counter()

    def after_tick(self) -> None:
        assert self._runtime is not None
        self._tick_seconds += perf_counter()
        self._sides.cross(False)
        self._in_tick = False
        if self._tick_seconds > _TRACED_SECONDS and "numpy" in self._sides.libraries:
            self._gauge.stop_tracing()
        heap = self._held + max(self._drift, 0) * (self._runtime.profile.console is None)
        for name, pool in self._pools.items():
            self.history.used[name].append(pool.used + self._idle[name] + heap * (name == self._data_pool))

    def after_frame(self) -> None:
        self._note_commands()
        self._sides.follow(self._between_frames)

    # Readings

    def _file_loaded(self, path: str, seconds: float) -> None:
        if self._in_tick and self._runtime is not None:
            self.history.loads.append(FileLoad(path, script_line(), self._runtime.ticks, seconds))

    def _note_commands(self) -> None:
        assert self._runtime is not None
        stats, memory = self._runtime.stats, self._runtime.profile.memory
        draws, batches = stats.draw_calls, sum(each.draw_calls() for each in self._runtime.screens.counted)
        written = stats.packet_bytes * (self._runtime.profile.console is not None)
        written += draws * memory.draw_command + min(batches, draws) * memory.mesh_command
        if written > self.history.command_bytes:
            self.history.command_bytes, self.history.draws = written, draws

    def _crossing(self) -> None:
        """A script's stretch that is too brief for a full reading leaves what that would see to the engine's."""
        in_script, now = self._sides.in_script, perf_counter()
        fully = self._in_tick or now - (self._crossed_at if in_script else self._read_at) > _BRIEF
        change = self._gauge.read(fully=fully)
        self._unsettled += change.large
        self._unlisted += abs(change.large) if in_script or self._large > _LEAST_JUMP else 0
        if in_script:
            self._script_ran(change)
        elif self._unlisted > _LEAST_JUMP and not self._in_tick:
            self._list_lines()
        self._crossed_at = perf_counter()
        if self._runtime is not None and self._sides.loading:
            self._runtime.stopwatch.leave_out(self._crossed_at - now)
        self._read_at = self._crossed_at if fully else self._read_at

    def _script_ran(self, change: Change) -> None:
        before, native = self._level(), max(self._native + change.native, 0)
        self._drift += change.large + change.small + native - self._native
        # Untraced, what a tick allocates just before a load cannot be told from the asset that it loads.
        self._large = max(self._large + change.large * (self._gauge.tracing or not self._sides.loading), 0)
        self._native = native
        if self._in_tick and self._census_is_due():
            self._count([])
        elif self._unlisted > _LEAST_JUMP and not self._in_tick:
            self._list_lines()
        if change.spike >= _LEAST_JUMP or self._drift >= _LEAST_JUMP or self._in_tick:
            self._consider(max(before, self._level()) + change.spike * (change.spike >= _LEAST_JUMP), self._lines)

    def _level(self) -> int:
        return max(self._held + self._drift, 0) if abs(self._drift) >= _LEAST_JUMP else self._held

    def _list_lines(self) -> None:
        """One side may free what the other allocated, so the sum of the script's movements can be wrong."""
        if (lines := self._gauge.script_lines()) is not None:
            self._drift += lines.total() - self._large
            self._large, self._lines = lines.total(), lines
            self._gauge.read()
        self._unlisted = 0

    def _census_is_due(self) -> bool:
        assert self._runtime is not None
        ticks, moved = self._runtime.ticks, max(abs(self._drift), abs(self._unsettled))
        if moved > max(_LEAST_JUMP, self._held // 4):
            return True
        changed = abs(self._drift) > max(_LEAST_DRIFT, self._held // 100) or self._ledger_then != self._in_ledger()
        return changed and ticks - self._counted_at >= max(_LEAST_INTERVAL, ticks // 8)

    def _in_ledger(self) -> int:
        return sum(pool.used for pool in self._pools.values())

    def _count(self, roots: list[tuple[str, object]]) -> None:
        runtime = self._runtime
        assert runtime is not None
        modules = [each for each in list(sys.modules.values()) if id(each) not in self._modules and is_scripts(each)]
        census = take_census(runtime, [*(("", module) for module in modules), *roots])
        self.history.libraries = census.libraries | self.history.libraries | self._sides.libraries
        traced = self._gauge.script_lines()
        self._large = self._large if traced is None else traced.total()
        lines = _heap_lines(census, traced or Counter(), self._large, self._native * (self._native >= _LEAST_NATIVE))
        self._lines = lines if runtime.profile.console is None else Counter()
        idle = [_idle_asset(asset, holder, runtime.profile) for asset, holder in census.idle.items()]
        self._held, self._idle = self._lines.total(), Counter()
        holders = Counter({(self._data_pool, line): size for line, size in self._lines.items()})
        for asset in idle:
            self._idle[asset.pool] += asset.bytes
        for asset in (*idle, *runtime.ledger.assets):
            holders[asset.pool, asset.origin] += asset.bytes
        self.history.holders.append((runtime.ticks, holders))
        for name, pool in self._pools.items():
            heap = _rounded(self._held) * (name == self._data_pool)
            if (total := pool.used + self._idle[name] + heap) > self.history.peaks[name].total:
                own = tuple(asset for asset in idle if asset.pool == name)
                self.history.peaks[name] = Moment(total, heap, tuple(self._lines.most_common()), 0, runtime.ticks, own)
        self._drift = self._unsettled = self._unlisted = 0
        self._counted_at, self._ledger_then = runtime.ticks, self._in_ledger()
        del census, idle
        self._gauge.read()

    def _consider(self, heap: int, lines: dict[str, int]) -> None:
        """A moment between two censuses."""
        runtime, heap = self._runtime, _rounded(heap)
        if runtime is None:
            self._early = max(self._early, self._moment(heap, heap, lines, 0))
        elif runtime.profile.console is None:
            pool, peaks = self._pools[self._data_pool], self.history.peaks
            total = heap + (pool.peak if pool.peak > self._ledger_peak else pool.used)
            self._ledger_peak = pool.peak
            if total > peaks[self._data_pool].total:
                peaks[self._data_pool] = self._moment(total, heap, lines, runtime.ticks)

    def _moment(self, total: int, heap: int, lines: dict[str, int], tick: int) -> Moment:
        listed, passing = Counter(lines), max(heap - sum(lines.values()), 0)
        if passing > _GRAIN:
            listed["" if self._in_tick else script_line()] += passing
        return Moment(total, heap, tuple(listed.most_common()), passing * (passing > _GRAIN), tick)


def _rounded(size: int) -> int:
    return round(size / _GRAIN) * _GRAIN


def _heap_lines(census: Census, traced: Counter[str], large: int, native: int) -> Counter[str]:
    """The census and the gauge overlap, so of each kind of block the greater sum counts.

    A block goes under the line that allocated it where that is known, and else under its holder.
    """
    lines, found = census.small + census.images + census.mapped + traced, census.large.total()
    unlisted = max(found - traced.total(), 0)
    lines.update({holder: size * unlisted // found for holder, size in census.large.items() if found})
    lines[C_LIBRARIES] = max(large - max(found, traced.total()), 0) + max(native - census.images.total(), 0)
    return +lines


def _idle_asset(asset: Loaded, holder: str, profile: Profile) -> Asset:
    """As the device would hold it, in the roomiest pool for its kind."""
    if isinstance(asset, Mesh):
        kind, size, detail = "mesh", mesh_bytes(asset, profile), mesh_detail(asset, profile)
    elif isinstance(asset, Sound):
        kind, (size, detail) = "sound", sound_footprint(asset)
    else:
        kind, size, detail = "texture", texture_bytes(asset, profile), texture_detail(asset, profile)
    pool = getattr(profile.memory.placement, kind)[-1]
    return Asset(asset.name or kind, pool, size, kind, f"{detail}, not in use", None, holder, None)
