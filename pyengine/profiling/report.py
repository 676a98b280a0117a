"""Runs a game and says how it went, as the data of the JSON report."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pyengine.device.timing import PRESENT, STAGES

if TYPE_CHECKING:
    from pyengine.game import Game

FORMAT = 1
COUNTERS = ("triangles", "draw_calls", "visible", "culled", "particles")

Report = dict[str, Any]


def peak_rss_bytes() -> int:
    """Of this whole process on this host; 0 where the system does not say."""
    if sys.platform == "win32":
        return 0
    if sys.platform == "linux":  # getrusage would include the peak of the process that started this one
        for line in Path("/proc/self/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                return int(line.split()[1]) * 1024
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def measure(game: "Game", frames: int, progress: Iterable[object]) -> Report:
    """Steps the game once for each of the `frames` items of `progress`, or until it quits."""
    game._loop.stopwatch.keep(frames)
    counted = []
    for _ in progress:
        game.step()
        counted.append([getattr(game.stats, name) for name in COUNTERS])
        if game._loop.quitting:
            break
    stages = np.array(game._loop.stopwatch.frames)[:, :PRESENT] * 1000
    totals, counts, ledger = stages.sum(axis=1), np.array(counted), game.memory
    return {
        "format": FORMAT,
        "platform": game.platform,
        "renderer": game.renderer,
        "size": list(game.size),
        "frames": len(totals),
        "fits": ledger.fits,
        "host": {
            "fps": 1000 / float(totals.mean()),
            "frame_ms": _spread(totals),
            "stage_ms": {name: _spread(times) for name, times in zip(STAGES, stages.T, strict=False)},
            "peak_rss_bytes": peak_rss_bytes(),
        },
        "counts": {
            name: {"mean": float(values.mean()), "peak": int(values.max())}
            for name, values in zip(COUNTERS, counts.T, strict=True)
        },
        "estimate": None,
        "memory": {
            "pools": {name: {"limit": pool.limit, "peak": pool.peak} for name, pool in ledger.pools.items()},
            "assets": [
                {"name": asset.name, "pool": asset.pool, "bytes": asset.bytes, "detail": asset.detail}
                for asset in sorted(ledger.assets_at_peak, key=lambda asset: -asset.bytes)
            ],
        },
        "advice": [{"subject": name, "text": message} for name, message in ledger.overflows.items()],
    }


def _spread(milliseconds: Any) -> dict[str, float]:
    median, slow = np.percentile(milliseconds, (50, 99))
    return {"mean": float(milliseconds.mean()), "p50": float(median), "p99": float(slow)}
