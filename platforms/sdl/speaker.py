"""The default sound device, through SDL. Its thread calls the mixer directly, and never waits for the GIL."""

import struct
import time
import weakref
from contextlib import ExitStack

from pyengine.core.audio.mixer import RATE, Mixer
from pyengine.errors import NoWindowError, PlatformError

from ..library_output import without_chatter
from .library import AUDIO, load

_FLOATS, _FRAMES = 0x8120, 1024  # AUDIO_F32LSB; a handheld's driver stutters on less


class Speaker:
    def __init__(self, mixer: Mixer) -> None:
        wanted = struct.pack("iHBBHHIPP", RATE, _FLOATS, 2, 0, _FRAMES, 0, 0, *mixer.sdl_callback())  # SDL_AudioSpec
        try:
            with without_chatter(), ExitStack() as undo:
                sdl = load()
                undo.enter_context(sdl.started(AUDIO))
                if not (device := sdl.OpenAudioDevice(None, 0, wanted, None, 0)):
                    raise sdl.failure()
                undo.callback(sdl.CloseAudioDevice, device)
                undo.callback(time.sleep, 2 * _FRAMES / RATE)  # a device that stopped in mid-wave would click
                undo.callback(mixer.stop_all)  # which also keeps the mixer alive for as long as the thread runs
                sdl.PauseAudioDevice(device, 0)
                self._close = weakref.finalize(self, undo.pop_all().close)  # at exit too, if nobody closed the game
        except NoWindowError as error:
            raise PlatformError(f"no sound device opens: {error.cause}") from None

    def close(self) -> None:
        self._close()
