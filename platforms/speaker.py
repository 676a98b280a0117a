"""The machine's default sound device, through miniaudio.

miniaudio's public classes mix in a generator, which would wait for the GIL and stutter while a world loads.
Its C layer, used here, calls the mixer directly. That layer is not a promised interface, so the version is pinned.
"""

import time
import weakref
from collections.abc import Sequence
from contextlib import ExitStack

from _miniaudio import ffi, lib  # type: ignore[import-not-found]

from pyengine.core.audio.mixer import RATE, Mixer
from pyengine.errors import PlatformError

from .library_output import without_chatter

_PERIOD_MS = 10
_PERIODS_TO_DRAIN = 5  # miniaudio queues three
_AUDIBLE = range(lib.ma_backend_custom)  # every backend before "custom" and "null", best first


class Speaker:
    def __init__(self, mixer: Mixer, backends: Sequence[int] = _AUDIBLE) -> None:
        context, device = ffi.new("ma_context *"), ffi.new("ma_device *")
        callback, user_data = mixer.device_callback(ffi.offsetof("ma_device", "pUserData"))
        config = lib.ma_device_config_init(lib.ma_device_type_playback)
        config.sampleRate, config.periodSizeInMilliseconds = RATE, _PERIOD_MS
        config.playback.channels, config.playback.format = 2, lib.ma_format_f32
        config.dataCallback = ffi.cast(ffi.typeof(config.dataCallback), callback)
        config.pUserData = ffi.cast("void *", user_data)
        with without_chatter(), ExitStack() as undo:
            undo.callback(mixer.stop_all)  # which also keeps the mixer alive for as long as the thread runs
            _check(lib.ma_context_init(list(backends), len(backends), ffi.NULL, context))
            undo.callback(lib.ma_context_uninit, context)
            _check(lib.ma_device_init(context, ffi.addressof(config), device))
            undo.callback(lib.ma_device_uninit, device)
            _check(lib.ma_device_start(device))
            undo.callback(_fall_silent, mixer)
            self._close = weakref.finalize(self, undo.pop_all().close)  # at exit too, if nobody closed the game

    def close(self) -> None:
        self._close()


def _fall_silent(mixer: Mixer) -> None:
    """A device that stopped in mid-wave would click."""
    mixer.stop_all()
    time.sleep(_PERIODS_TO_DRAIN * _PERIOD_MS / 1000)


def _check(result: int) -> None:
    if result != lib.MA_SUCCESS:
        raise PlatformError(f"no sound device opens (miniaudio's error {result})")
