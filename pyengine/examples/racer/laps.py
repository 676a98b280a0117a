"""Counts and times laps."""


class Laps:
    """Progress runs backwards when the car does, so crossing the line in reverse wins nothing."""

    def __init__(self, t: float, *, closed: bool) -> None:
        self._t, self._closed = t, closed
        self.progress = t  # in laps
        self.done = 0
        self.time = 0.0  # of the lap in hand
        self.best: float | None = None

    @property
    def finished(self) -> bool:
        """An open course is driven once."""
        return self.done > 0 and not self._closed

    def update(self, t: float, dt: float) -> None:
        if self.finished:
            return
        self.progress += (t - self._t + 0.5) % 1 - 0.5
        self._t = t
        self.time += dt
        if self.progress >= self.done + (1 if self._closed else 0.995):
            self.done += 1
            self.best = self.time if self.best is None else min(self.best, self.time)
            if self._closed:
                self.time = 0.0
