"""What a speaker must do, and how one is found."""

import os
import sys
from importlib import import_module
from typing import Protocol

from pyengine.core.audio.mixer import Mixer
from pyengine.errors import PlatformError


class Speaker(Protocol):
    """Plays what a mixer makes, from when it is opened. Outside a browser, it has a thread of its own."""

    def close(self) -> None:
        """Returns when that thread has let go of the mixer."""


def open_speaker(mixer: Mixer) -> Speaker:
    """Raises PlatformError if this machine has none."""
    native = "sdl.speaker" if os.environ.get("PYENGINE_WINDOW") == "sdl" else "speaker"
    try:
        library = import_module(f"pyengine.platforms.{'web.sound' if sys.platform == 'emscripten' else native}")
    except ImportError as error:
        raise PlatformError(f"the sound library, miniaudio, does not load ({error})") from None
    speaker: Speaker = library.Speaker(mixer)
    return speaker
