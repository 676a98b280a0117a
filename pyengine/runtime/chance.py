"""A game's random numbers."""

from collections.abc import Callable
from random import Random


class Chance:
    """Three streams from one seed, so that neither an effect nor the autopilot changes what the script draws."""

    def __init__(self, seed: int) -> None:
        self.script, self._particles = Random(seed), Random(f"particles {seed}")
        self._seed = seed
        self._autopilots_state: tuple[object, ...] | None = None

    def particle_seed(self) -> int:
        return self._particles.getrandbits(64)

    def as_autopilot(self, drive: Callable[[], object]) -> None:
        """A replay does not call the autopilot. Its stream is swapped in, since a script may hold `game.random`."""
        scripts_state = self.script.getstate()
        self.script.setstate(self._autopilots_state or Random(f"autopilot {self._seed}").getstate())
        try:
            drive()
        finally:
            self._autopilots_state = self.script.getstate()
            self.script.setstate(scripts_state)
