from typing import final

from pyengine.core.audio.decoders import Decoder
from pyengine.core.buffers import Float32s, Int16s

RATE: int
STREAM_BYTES: int  # of a stream's buffers

@final
class Voice:
    """A sound that is playing, as `game.audio.play` returns it."""

    volume: float  # from 0 to 4; 1 is as recorded
    pitch: float  # from 0.01 to 16; 2 is an octave up, and twice as fast
    pan: float  # -1 is left and 1 right

    def _place(self, gain: float, side: float) -> bool: ...
    def stop(self) -> None: ...

@final
class Mixer:
    def start(
        self, samples: Int16s, rate: float, volume: float, pitch: float, pan: float, loop: bool, music: bool
    ) -> Voice: ...
    def stream(
        self,
        decoder: Decoder,
        mono: bool,
        rate: float,
        volume: float,
        pitch: float,
        pan: float,
        loop: bool,
        music: bool,
    ) -> Voice:
        """Decodes it as it plays. More than two channels are always mixed to mono."""

    def stop_all(self) -> None: ...
    def hold_effects(self, held: bool) -> None:
        """Pauses or resumes all but the music. What starts meanwhile plays."""

    def set_output(self, volume: float, paused: bool) -> None: ...
    def mix(self, out: Float32s) -> None:
        """Fills (frames, 2) with what comes next, from -1 to 1, at `RATE`."""

    def sdl_callback(self) -> tuple[int, int]:
        """The addresses of an `SDL_AudioCallback` for stereo floats, and of its data."""

    def device_callback(self, user_data_offset: int) -> tuple[int, int]:
        """The addresses of a C function, `void mix(device*, float* out, void*, uint32_t frames)`, and of its data.

        The device must hold the second `user_data_offset` bytes in, and must stop before this mixer goes.
        """
