"""The figures that are drawn over a running game."""

from collections import deque
from collections.abc import Sequence
from heapq import nlargest
from itertools import islice
from math import sqrt
from time import perf_counter

from pyengine.assets.color import packed, rgba
from pyengine.base import checks
from pyengine.base.cleanup import Cleanup
from pyengine.base.timing import PRESENT, STAGES, Stopwatch
from pyengine.core.render.passes import Pass
from pyengine.core.render.quads import Quads
from pyengine.device.ledger import Ledger, Pool
from pyengine.render.stage_colors import STAGE_COLORS
from pyengine.render.stats import Stats
from pyengine.scene.resource_cache import NO_TEXTURE, ResourceCache

PAGES = ("off", "compact", "full")

_REFRESH = 0.2  # seconds; faster cannot be read
_FRAMES_AVERAGED = 30
_FRAMES_FOR_LOW = 300
_TALLEST_FRAME = 0.045  # seconds, at the top of the graph
_ZONES_SHOWN = 4
_MARGIN, _LINE, _LETTER = 3, 11, 6
_WHOLE = (0.0, 0.0, 1.0, 1.0)
_PANEL, _TROUGH, _RULE = packed((8, 10, 18, 205)), packed((255, 255, 255, 30)), packed((255, 255, 255, 120))
_WHITE, _GREY, _GREEN, _AMBER, _RED = (
    packed(rgba(color)) for color in ("white", "#aab2c4", "#24804a", "#a87414", "#d03030")
)
_STAGES = [(name, packed(rgba(STAGE_COLORS[name]))) for name in STAGES[:PRESENT]]


class OverlayPainter:
    """It has a pass of its own, and stays out of the figures that it shows. Each page is a `_paint_` method."""

    __slots__ = (
        "_cache",
        "_cleanup",
        "_font",
        "_intervals",
        "_last_frame",
        "_ledger",
        "_painted",
        "_pass",
        "_quads",
        "_scale",
        "_stats",
        "_stopwatch",
        "page",
    )  # fmt: skip

    def __init__(
        self, cache: ResourceCache, size: tuple[int, int], stopwatch: Stopwatch, stats: Stats, ledger: Ledger
    ) -> None:
        self._cache, self._stopwatch, self._stats, self._ledger = cache, stopwatch, stats, ledger
        self._pass, self._quads, self._scale = Pass(*size, counted=False), Quads(), max(size[1] // 360, 1)
        self._cleanup, self._font = Cleanup(), NO_TEXTURE
        self._intervals: deque[float] = deque(maxlen=_FRAMES_FOR_LOW)  # between live frames
        self._last_frame: float | None = None
        self.page, self._painted = "off", -_REFRESH

    def turn_to(self, page: str) -> None:
        self.page, self._painted = page, -_REFRESH
        if page == "off":
            self._last_frame = None
            self._intervals.clear()

    def turn_page(self) -> None:
        self.turn_to(PAGES[(PAGES.index(self.page) + 1) % len(PAGES)])

    def close(self) -> None:
        self._cleanup.release()

    def fill(self, *, live: bool) -> Pass:
        """Live, FPS is the rate of frames shown. Otherwise it is what the work alone would allow."""
        now = perf_counter()
        if live and self._last_frame is not None:
            self._intervals.append(now - self._last_frame)
        self._last_frame = now if live else None
        if not live or now - self._painted >= _REFRESH:
            self._painted = now
            self._paint(live)
        return self._pass

    def _paint(self, live: bool) -> None:
        from pyengine.assets.fonts.font import default_font

        if self._font == NO_TEXTURE:
            self._font = self._cache.texture(self._cleanup, default_font().texture, "overlay")
        frames = [frame[:PRESENT] for frame in self._stopwatch.last_frames()] or [[0.0] * PRESENT]
        fps, low = _rates(list(self._intervals) if live and self._intervals else [sum(frame) for frame in frames])
        self._quads.clear()
        (self._paint_full if self.page == "full" else self._paint_compact)(frames, fps, low)
        self._pass.set_quads(self._quads)

    def _paint_compact(self, frames: list[list[float]], fps: float, low: float) -> None:
        stats, pools, width = self._stats, self._ledger.pools.values(), 20 * _LETTER
        self._box(-_MARGIN, -_MARGIN, width + 2 * _MARGIN, 2 * _LINE + 28 + 4 * len(pools) + 2 * _MARGIN, _PANEL)
        self._write(0, 0, f"{fps:.0f} FPS", width, f"1% {low:.0f}")
        self._graph(frames, _LINE, width, 26)
        self._write(0, _LINE + 27, f"{_short(stats.triangles)} tris", width, f"{_short(stats.draw_calls)} draws")
        for row, pool in enumerate(pools):
            self._bar(pool, 2 * _LINE + 29 + 4 * row, width, 3)

    def _paint_full(self, frames: list[list[float]], fps: float, low: float) -> None:
        stats, pools, zones, width = self._stats, self._ledger.pools.values(), self._zones(), 32 * _LETTER
        recent = frames[-_FRAMES_AVERAGED:]
        means = [1000 * sum(times) / len(recent) for times in zip(*recent, strict=True)]
        counts = [
            ("draws", stats.draw_calls), ("triangles", stats.triangles), ("vertices", stats.vertices),
            ("culled", stats.culled), ("particles", stats.particles),
            ("packets", stats.packets) if stats.packets else ("visible", stats.visible),
        ]  # fmt: skip
        below_graph = _LINE + 50
        below_table = below_graph + len(_STAGES) * _LINE + 2
        below_pools = below_table + len(pools) * (_LINE + 1)
        self._box(-_MARGIN, -_MARGIN, width + 2 * _MARGIN, below_pools + len(zones) * _LINE + 2 * _MARGIN, _PANEL)
        self._write(0, 0, f"{fps:.0f} FPS  1% low {low:.0f}", width, f"{sum(means):.2f} ms")
        self._graph(frames, _LINE, width, 48)
        for row, ((name, color), mean) in enumerate(zip(_STAGES, means, strict=True)):
            self._write(0, below_graph + row * _LINE, name, 15 * _LETTER, f"{mean:.2f}", color)
        for row, (name, count) in enumerate(counts):
            self._write(17 * _LETTER, below_graph + row * _LINE, name, width, _short(count), _GREY)
        for row, pool in enumerate(pools):
            top = below_table + row * (_LINE + 1)
            self._bar(pool, top, width, _LINE)
            self._write(2, top, pool.name[:12], width - 2, f"{pool.used / 2**20:.1f}/{pool.limit / 2**20:.1f} MiB")
        for row, (name, milliseconds) in enumerate(zones):
            self._write(0, below_pools + row * _LINE, name[:22], width, f"{milliseconds:.2f} ms", _GREY)

    def _zones(self) -> list[tuple[str, float]]:
        """The dearest, in milliseconds a frame."""
        frames = min(self._stopwatch.frame, _FRAMES_AVERAGED)
        totals: dict[str, float] = {}
        for span in self._stopwatch.last_zones(frames):
            totals[span.name] = totals.get(span.name, 0.0) + 1000 * span.seconds / frames
        return nlargest(_ZONES_SHOWN, totals.items(), key=lambda zone: zone[1])

    def _graph(self, frames: list[list[float]], top: int, width: int, height: int) -> None:
        """Heights go by the square root, so that a frame of 1 ms shows its stages beside the 30 FPS line."""

        def rise(seconds: float) -> int:
            return round(height * sqrt(min(seconds / _TALLEST_FRAME, 1.0)))

        right, bottom = width - 2 * _LETTER - 2, top + height
        self._box(0, top, right, height, _TROUGH)
        for age, frame in enumerate(islice(reversed(frames), right // 2), 1):
            total, reached = 0.0, 0
            for seconds, (_, color) in zip(frame, _STAGES, strict=True):
                total += seconds
                if (level := rise(total)) > reached:
                    self._box(right - 2 * age, bottom - level, 2, level - reached, color)
                    reached = level
        for rate, label_above in ((30, 7), (60, 4)):
            self._box(0, bottom - rise(1 / rate), right, 1, _RULE)
            self._write(right + 2, bottom - rise(1 / rate) - label_above, str(rate), color=_GREY)

    def _bar(self, pool: Pool, top: int, width: int, height: int) -> None:
        share = pool.used / max(pool.limit, 1)
        self._box(0, top, width, height, _TROUGH)
        self._box(
            0, top, round(width * min(share, 1)), height, _RED if share > 1 else _AMBER if share > 0.9 else _GREEN
        )

    def _box(self, x: int, y: int, width: int, height: int, color: int) -> None:
        scale = self._scale
        left, top = (x + _MARGIN) * scale, (y + _MARGIN) * scale
        self._quads.add(left, top, width * scale, height * scale, NO_TEXTURE, _WHOLE, color)

    def _write(self, x: int, y: int, label: str, right: int = 0, value: str = "", color: int = _WHITE) -> None:
        """`value` ends at `right`, in white."""
        from pyengine.assets.fonts.font import default_font

        font, scale = default_font(), self._scale
        for text, start, ink in ((label, x, color), (value, right - len(value) * _LETTER, _WHITE)):
            letters, left, top = text.encode("latin-1", "replace"), (start + _MARGIN) * scale, (y + _MARGIN) * scale
            self._quads.add_text(letters, left, top, scale, self._font, font.glyphs, font.width, font.height, ink)


class Overlay:
    """`game.overlay`: the frame rate, counts and memory, drawn over the game. F3 turns its pages."""

    __slots__ = ("_painter",)

    def __init__(self, painter: OverlayPainter) -> None:
        self._painter = painter

    @property
    def page(self) -> str:
        """One of "off", "compact" and "full"."""
        return self._painter.page

    @page.setter
    def page(self, page: str) -> None:
        self._painter.turn_to(checks.choice("page", page, PAGES))

    @property
    def visible(self) -> bool:
        """Turning it on opens the compact page."""
        return self.page != "off"

    @visible.setter
    def visible(self, value: bool) -> None:
        if bool(value) != self.visible:
            self.page = "compact" if value else "off"


def _rates(seconds: Sequence[float]) -> tuple[float, float]:
    """The recent frame rate, and that of the slowest hundredth of the frames."""
    recent, slowest = seconds[-_FRAMES_AVERAGED:], nlargest(max(len(seconds) // 100, 1), seconds)
    return len(recent) / (sum(recent) or float("inf")), len(slowest) / (sum(slowest) or float("inf"))


def _short(count: int) -> str:
    """In five letters at most."""
    return str(count) if count < 10**5 else f"{count // 1000}k" if count < 10**7 else f"{count // 10**6}M"
