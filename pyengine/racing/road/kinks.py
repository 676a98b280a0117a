"""Cuts out of a centre line the folds, spikes and tiny loops that no road can follow."""

from collections.abc import Iterable

import numpy as np

from pyengine.assets.drawing import Curves
from pyengine.racing.road.lines import Points, norms, through

REACH = 0.04  # of the lap: how far a fold is followed on each side of a kink
_PROBES = 200  # on each side
_DETOUR = 6  # a way round that is this many times the straight one is a fold


def without_kinks(points: Points, closed: bool, kinks: Iterable[int], margin: int) -> Curves:
    """`points` are at equal steps. Each cut takes the fold around a kink, and `margin` steps at either end of it."""
    steps = len(points) - 1
    reach = max(int(REACH * steps), 2)
    stride, step = reach // _PROBES + 1, float(np.median(norms(np.diff(points, axis=0))))
    margin, offsets = min(max(margin, stride), steps // 6), np.arange(0, reach, stride)
    kept = np.ones(steps + 1, np.bool_)

    def within(places: np.ndarray) -> np.ndarray:
        return places % steps if closed else places.clip(0, steps)

    for kink in kinks:
        if kept[kink]:
            behind, ahead = (offsets[closed | (offsets <= room)] for room in (kink, steps - kink))
            chords = norms(points[within(kink - behind), None] - points[within(kink + ahead)])
            savings = (behind[:, None] + ahead) * step - _DETOUR * chords
            back, on = divmod(int(savings.argmax()), len(ahead))
            kept[within(np.arange(kink - behind[back] - margin, kink + ahead[on] + margin + 1))] = False
    if closed:
        points = points[:-1][kept[:-1]] if kept[:-1].sum() > 2 else points[:-1]
        return through(np.concatenate([points, points[:1]]))
    kept[[0, -1]] = True
    return through(points[kept])
