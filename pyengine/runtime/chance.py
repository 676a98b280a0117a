"""A game's random numbers."""

from collections.abc import Callable
from random import Random

from pyengine.core.base.twister import swap


class Chance:
    """Three streams from one seed, so that neither an effect nor the autopilot changes what the script draws."""

    def __init__(self, seed: int) -> None:
        self.script, self._particles = Random(seed), Random(f"particles {seed}")
        self._autopilot = Random(f"autopilot {seed}")

    def particle_seed(self) -> int:
        return self._particles.getrandbits(64)

    def as_autopilot(self, drive: Callable[[], object]) -> None:
        """A replay does not call the autopilot. Its stream is swapped in, since a script may hold `game.random`."""
        swap(self.script, self._autopilot)
        try:
            drive()
        finally:
            swap(self.script, self._autopilot)
