"""The best lap of each circuit and its ghost, kept between runs."""

import warnings

import pyengine as pe


class Records(pe.GameObject):
    """Writing a file would stall the race, so it saves when its scene ends.

    A save that cannot be read or written is reported and left alone, and the game goes on.
    """

    ghost: pe.Ghost | None = None
    _unsaved = False

    @classmethod
    def load(cls, game: pe.Game, circuit: str) -> "Records":
        records = game.spawn(cls=cls)
        records.name = f"{circuit}, simulation" if game.has_physics else circuit
        try:
            if saved := records._file.read({}).get(records.name):
                records.ghost = pe.Ghost.from_data(saved)
        except (pe.EngineError, AttributeError, TypeError) as error:
            warnings.warn(f"the best laps cannot be read: {error}", pe.AssetWarning, stacklevel=1)
        return records

    def __init__(self) -> None:
        self._file = self.game.save_file("pyengine-racer/best-laps", version=1)

    @property
    def best(self) -> float | None:
        return None if self.ghost is None else self.ghost.time

    def offer(self, ghost: pe.Ghost | None) -> bool:
        """Keeps the lap if it is the best yet, and says whether it was."""
        if ghost is None or (self.ghost is not None and ghost.time >= self.ghost.time):
            return False
        self.ghost, self._unsaved = ghost, True
        return True

    def on_destroy(self) -> None:
        if self._unsaved and self.ghost is not None:
            try:
                self._file.write(self._file.read({}) | {self.name: self.ghost.to_data()})
            except (pe.AssetError, TypeError) as error:
                warnings.warn(f"the best lap cannot be saved: {error}", pe.AssetWarning, stacklevel=1)
