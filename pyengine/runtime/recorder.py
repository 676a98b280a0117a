"""Writes a recording while it is made, and checks one as it is replayed."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path
from time import monotonic

from pyengine.base.documents import append_to_journal
from pyengine.base.storage import FilePath, check_replaceable
from pyengine.input.controls import Snapshot
from pyengine.runtime.recording import Recording, check_unedited, this_release

_INTERVAL = 1.0  # seconds, of the game or of the clock, that a kill may lose


class Recorder:
    def __init__(self, recording: Recording, path: FilePath) -> None:
        check_replaceable(path, check_unedited)
        self.recording, self._path = recording, Path(path).absolute()  # the script may change folder
        self._ticks = self._changes = self._saves = 0  # that are in the file
        self._written_at = monotonic()

    def append(self, snapshot: Snapshot) -> None:
        recording = self.recording
        if recording.ticks - self._ticks >= _INTERVAL * recording.tick_rate or (
            recording.ticks and monotonic() - self._written_at >= _INTERVAL
        ):
            self._write_news()  # between ticks, so with every save that they read
        recording.append(snapshot)

    def _write_news(self) -> None:
        recording, changes = self.recording, self.recording.changes(self._changes)
        if self._path.exists() and not self._path.is_file():
            pass  # a pipe takes the whole recording, once
        elif self._ticks and self._path.exists():
            saves = dict(islice(recording.saves.copy().items(), self._saves, None))
            append_to_journal(self._path, {"ticks": recording.ticks, "saves": saves, "changes": changes})
        else:
            recording.save(self._path)
        self._ticks, self._saves, self._written_at = recording.ticks, len(recording.saves), monotonic()
        self._changes += len(changes)

    def finish(self, state_hash: Callable[[], str]) -> None:
        """A game that failed before its first tick leaves an earlier recording as it was."""
        if self.recording.ticks or not self._path.exists():
            try:
                self.recording.state_hash = state_hash()
            finally:
                self.recording.save(self._path)


class Replay:
    """A recording that is being played, and the verdict on it."""

    def __init__(self, recording: Recording, platform: str) -> None:
        self.recording, self._platform = recording, platform
        self.matches = False
        self.fault: str | None = None

    def judge(self, tick: int, state_hash: Callable[[], str], physics: str | None) -> None:
        """After the recording's last tick, or an earlier one if the game ended itself there."""
        recording = self.recording
        if self.matches or self.fault is not None:
            return
        if tick < recording.ticks:
            self.fault = f"the replay ended at tick {tick} of {recording.ticks}; {self._likely_cause(physics)}"
        elif recording.state_hash is not None:
            self.matches = state_hash() == recording.state_hash
            self.fault = None if self.matches else f"the replay ended in another state; {self._likely_cause(physics)}"

    def _likely_cause(self, physics: str | None) -> str:
        recording = self.recording
        if Path(recording.platform).stem != self._platform:
            return f"it was recorded on {recording.platform}"
        if recording.physics not in (None, physics):
            return f"it was recorded with {recording.physics}"
        if recording.engine != this_release():
            return f"it was recorded with pyengine {recording.engine}"
        return "the game or its options differ"
