"""What a speaker must do, and how one is found."""

import os
from importlib import import_module
from typing import Protocol

from pyengine.core.audio.mixer import Mixer
from pyengine.errors import PlatformError


class Speaker(Protocol):
    """Plays what a mixer makes, from a thread of its own, from when it is opened."""

    def close(self) -> None:
        """Returns when that thread has let go of the mixer."""


def open_speaker(mixer: Mixer) -> Speaker:
    """Raises PlatformError if this machine has none."""
    through_sdl = os.environ.get("PYENGINE_WINDOW") == "sdl"
    try:
        library = import_module("pyengine.platforms.sdl.speaker" if through_sdl else "pyengine.platforms.speaker")
    except ImportError as error:
        raise PlatformError(f"the sound library, miniaudio, does not load ({error})") from None
    speaker: Speaker = library.Speaker(mixer)
    return speaker
