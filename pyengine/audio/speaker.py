"""What a speaker must do, and how one is found."""

from importlib import import_module
from typing import Protocol

from pyengine.core.audio.mixer import Mixer


class Speaker(Protocol):
    """Plays what a mixer makes, from a thread of its own, from when it is opened."""

    def close(self) -> None:
        """Returns when that thread has let go of the mixer."""


def open_speaker(mixer: Mixer) -> Speaker:
    """Raises PlatformError if this machine has none."""
    speaker: Speaker = import_module("pyengine.platforms.speaker").Speaker(mixer)
    return speaker
