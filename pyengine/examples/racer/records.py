"""The best lap of each circuit and its ghost, kept between runs."""

import sys
import threading
import warnings
from queue import SimpleQueue

import pyengine as pe

FILE = "pyengine-racer/best-laps"


def saved_ghost(game: pe.Game, circuit: str) -> pe.Ghost | None:
    """A save that cannot be read or written is reported and left alone, and the game goes on."""
    try:
        saved = game.save_file(FILE).read({}).get(_key(game, circuit))
        return None if saved is None else pe.Ghost.from_data(saved)
    except (pe.EngineError, AttributeError, TypeError) as error:
        warnings.warn(f"the best laps cannot be read: {error}", pe.AssetWarning, stacklevel=1)
        return None


def _key(game: pe.Game, circuit: str) -> str:
    return f"{circuit}, simulation" if game.has_physics else circuit


class Records(pe.GameObject):
    """Saves a record as soon as it is set: from a thread, since a memory card would stall the race.

    A browser has no threads, and its storage is quick.
    """

    def __init__(self) -> None:
        self.ghost = saved_ghost(self.game, self.name)
        self._file, self._key = self.game.save_file(FILE), _key(self.game, self.name)
        self._unsaved: SimpleQueue[pe.Ghost | None] = SimpleQueue()
        self._saver = threading.Thread(target=self._save_each, daemon=True)
        if sys.platform != "emscripten":
            self._saver.start()

    @property
    def best(self) -> float | None:
        return None if self.ghost is None else self.ghost.time

    def offer(self, ghost: pe.Ghost | None) -> bool:
        """Keeps the lap if it is the best yet, and says whether it was."""
        if ghost is None or (self.ghost is not None and ghost.time >= self.ghost.time):
            return False
        self.ghost = ghost
        (self._unsaved.put if self._saver.is_alive() else self._save)(ghost)
        return True

    def on_destroy(self) -> None:
        self._unsaved.put(None)
        if self._saver.is_alive():
            self._saver.join()

    def _save_each(self) -> None:
        while (ghost := self._unsaved.get()) is not None:
            self._save(ghost)

    def _save(self, ghost: pe.Ghost) -> None:
        try:
            laps = self._file.read({})
            if self._key not in laps or ghost.time < pe.Ghost.from_data(laps[self._key]).time:
                self._file.write(laps | {self._key: ghost.to_data()})
        except (pe.EngineError, TypeError) as error:
            warnings.warn(f"the best lap cannot be saved: {error}", pe.AssetWarning, stacklevel=1)
