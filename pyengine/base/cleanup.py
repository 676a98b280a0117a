"""A list of clean-up callbacks, run when whatever owns it goes."""

from collections.abc import Callable
from types import TracebackType
from typing import Any


class Cleanup:
    """A small `contextlib.ExitStack`: every object has one.

    As a context manager it runs the callbacks only if the block raises, so a half-made thing leaves nothing behind.
    """

    __slots__ = ("_undo",)

    def __init__(self) -> None:
        self._undo: list[tuple[Callable[[Any], object], Any]] = []

    def add(self, free: Callable[[Any], object], what: object) -> None:
        self._undo.append((free, what))

    def discard(self, entry: tuple[Callable[[Any], object], object]) -> None:
        """Forgets what was freed early."""
        if entry in self._undo:
            self._undo.remove(entry)

    def release(self) -> None:
        """Last first."""
        while self._undo:
            free, what = self._undo.pop()
            free(what)

    def __enter__(self) -> "Cleanup":
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        if error is not None:
            self.release()
