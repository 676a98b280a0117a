"""The best lap of each circuit and its ghost, kept between runs."""

import warnings

import pyengine as pe


class Records:
    """A save that cannot be read or written is reported and left alone, and the game goes on."""

    def __init__(self, game: pe.Game, circuit: str) -> None:
        self._file, self._circuit = game.save_file("pyengine-racer/best-laps", version=1), circuit
        self.ghost: pe.Ghost | None = None
        try:
            if saved := self._file.read({}).get(circuit):
                self.ghost = pe.Ghost.from_data(saved)
        except (pe.EngineError, AttributeError) as error:
            warnings.warn(f"the best laps cannot be read: {error}", pe.AssetWarning, stacklevel=1)

    @property
    def best(self) -> float | None:
        return None if self.ghost is None else self.ghost.time

    def offer(self, seconds: float, ghost: pe.Ghost | None) -> bool:
        """Keeps the lap if it is the best yet, and says whether it was."""
        if ghost is None or (self.best is not None and seconds >= self.best):
            return False
        self.ghost = ghost
        try:
            self._file.write(self._file.read({}) | {self._circuit: ghost.to_data()})
        except (pe.AssetError, TypeError) as error:
            warnings.warn(f"the best lap cannot be saved: {error}", pe.AssetWarning, stacklevel=1)
        return True
