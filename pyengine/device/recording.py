"""The input of every tick of a game, to play it again."""

from dataclasses import dataclass, field
from typing import Any

from pyengine import checks
from pyengine.core.vectors import as_vec2
from pyengine.device.input import ALL_KEYS, Snapshot
from pyengine.errors import AssetError
from pyengine.storage import FilePath, load_document, save_document

KIND, FORMAT = "pyengine recording", 1


@dataclass
class Recording:
    seed: int
    tick_rate: int
    ticks: int = 0
    changes: dict[int, Snapshot] = field(default_factory=dict)  # each holds from its tick until the next
    state_hash: str | None = None  # after the last tick
    _current: Snapshot = field(default_factory=Snapshot)

    def append(self, snapshot: Snapshot) -> None:
        if snapshot != self._current:
            self.changes[self.ticks] = self._current = snapshot
        self.ticks += 1

    def play(self, tick: int) -> Snapshot:
        """Ticks must be asked for in order. After the last, nothing is held."""
        self._current = self.changes.get(tick, self._current) if tick < self.ticks else Snapshot()
        return self._current

    def save(self, path: FilePath) -> None:
        header = {
            "seed": self.seed,
            "tick_rate": self.tick_rate,
            "ticks": self.ticks,
            "state_hash": self.state_hash,
        }
        rows = [[tick, *snapshot] for tick, snapshot in self.changes.items()]
        save_document(path, KIND, FORMAT, {**header, "changes": rows})

    @classmethod
    def load(cls, path: FilePath) -> "Recording":
        document = load_document(path, KIND, FORMAT)
        try:
            return cls(
                checks.integer("seed", document["seed"]),
                checks.integer("tick_rate", document["tick_rate"], 1, 1000),
                checks.integer("ticks", document["ticks"], 0),
                dict(_change(*row) for row in document["changes"]),
                document["state_hash"],
            )
        except KeyError as error:
            raise AssetError(path, f"is damaged: {error} is missing") from None
        except (TypeError, ValueError, OverflowError) as error:
            raise AssetError(path, f"is damaged: {error}") from None


def _change(tick: int, buttons: int, pressed: int, released: int, stick: Any, touch: Any) -> tuple[int, Snapshot]:
    held, went_down, went_up = (checks.integer("keys", bits, 0) & ALL_KEYS for bits in (buttons, pressed, released))
    lean, at = as_vec2(stick, "stick"), None if touch is None else as_vec2(touch, "touch")
    snapshot = Snapshot(held, went_down, went_up, (lean.x, lean.y), None if at is None else (at.x, at.y))
    return checks.integer("tick", tick, 0), snapshot
