"""The figures that are drawn over a running game."""

from itertools import islice
from time import perf_counter

from pyengine.core.passes import Pass
from pyengine.device.ledger import Ledger
from pyengine.device.timing import CULL, DRAW, PRESENT, Stopwatch
from pyengine.profiling.stats import Stats
from pyengine.scene.hud import Hud
from pyengine.scene.residency import Residency

_REFRESH = 0.25  # seconds; faster cannot be read
_FRAMES_AVERAGED = 30
_WIDTH, _LINE, _MARGIN = 124, 11, 3


class Overlay:
    """F3 toggles it. It has a pass of its own, and stays out of the figures that it shows."""

    __slots__ = ("_frames", "_hud", "_ledger", "_pass", "_since", "_stats", "_stopwatch", "visible")

    def __init__(
        self, residency: Residency, size: tuple[int, int], stopwatch: Stopwatch, stats: Stats, ledger: Ledger
    ) -> None:
        self.visible = False
        self._hud, self._pass = Hud(residency, size), Pass(*size, counted=False)
        self._stopwatch, self._stats, self._ledger = stopwatch, stats, ledger
        self._since, self._frames = -_REFRESH, 0

    def _toggle(self) -> None:
        self.visible = not self.visible

    def _fill(self, *, live: bool) -> Pass:
        """Live, FPS is the rate of frames shown. Otherwise it is what the work alone would allow."""
        now = perf_counter()
        self._frames += 1
        if not live or now - self._since >= _REFRESH:
            self._lay_out(self._frames / (now - self._since) if live and self._frames > 1 else None)
            self._since, self._frames = now, 0
        self._hud._fill(self._pass)
        return self._pass

    def _lay_out(self, shown_fps: float | None) -> None:
        recent = list(islice(reversed(self._stopwatch.frames), _FRAMES_AVERAGED))
        stages = [1000 * sum(times) / len(recent) for times in zip(*recent, strict=True)] or [0.0] * (PRESENT + 1)
        work, stats = sum(stages[:PRESENT]), self._stats
        lines = [
            f"{shown_fps or (1000 / work if work else 0):.0f} FPS  {work:.2f} ms",
            f"tick {sum(stages[:CULL]):.2f} draw {stages[CULL] + stages[DRAW]:.2f}",
            f"{stats.triangles} tris {stats.draw_calls} draws",
            f"{stats.visible} seen {stats.culled} culled",
        ]
        hud, pools = self._hud, self._ledger.pools.values()
        old = tuple(hud._widgets)  # kept until the new ones hold the font
        hud.sprite(
            None,
            (0, 0),
            size=(_WIDTH, (len(lines) + len(pools)) * _LINE + 2 * _MARGIN),
            color=(8, 10, 18, 150),
        )
        for pool in pools:
            place, room = (_MARGIN - 1, _MARGIN + len(lines) * _LINE + 1), _WIDTH - 2 * _MARGIN + 2
            share = pool.used / max(pool.limit, 1)
            hud.sprite(None, place, size=(room, _LINE - 1), color=(255, 255, 255, 28))
            hud.sprite(
                None,
                place,
                size=(room * min(share, 1), _LINE - 1),
                color="#c83232" if share > 1 else "#2c8c50",
            )
            lines.append(f"{pool.name:<7}{pool.used / 2**20:.1f}/{pool.limit / 2**20:.0f} MiB")
        hud.text("\n".join(lines), (_MARGIN, _MARGIN), shadow=False)
        for widget in old:
            widget.destroy()
