"""Keeps system libraries from printing."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress


@contextmanager
def without_chatter() -> Iterator[None]:
    """ALSA and Wayland print to the standard error stream as they look for a card or a compositor."""
    with ExitStack() as undo:
        with suppress(OSError):  # there may be no such stream
            usual = os.dup(2)
            undo.callback(os.close, usual)
            nowhere = os.open(os.devnull, os.O_WRONLY)
            undo.callback(os.close, nowhere)
            os.dup2(nowhere, 2)
            undo.callback(os.dup2, usual, 2)
        yield
