"""What something in a scene holds, and gives back when it goes."""

from collections.abc import Callable
from types import TracebackType
from typing import Any


class Holdings:
    """A small `contextlib.ExitStack`: every object has one.

    As a context manager it gives everything back only if the block raises, so a half-made thing leaves
    nothing behind.
    """

    __slots__ = ("_undo",)

    def __init__(self) -> None:
        self._undo: list[tuple[Callable[[Any], object], Any]] = []

    def add(self, give_back: Callable[[Any], object], what: object) -> None:
        self._undo.append((give_back, what))

    def discard(self, entry: tuple[Callable[[Any], object], object]) -> None:
        """Forgets what was given back early."""
        if entry in self._undo:
            self._undo.remove(entry)

    def release(self) -> None:
        """Last first."""
        while self._undo:
            give_back, what = self._undo.pop()
            give_back(what)

    def __enter__(self) -> "Holdings":
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        if error is not None:
            self.release()
