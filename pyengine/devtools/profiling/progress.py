"""How long work tells of its progress."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Advance = Callable[[int], object]
Progress = Callable[[str, int], AbstractContextManager[Advance]]  # a label, and the number of steps


def unseen(label: str, length: int) -> AbstractContextManager[Advance]:
    return nullcontext(lambda steps: None)
