"""A sound as its importer gives it and a pack stores it."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from pyengine.core.base.arrays import Array, zeros
from pyengine.errors import PlatformError

if TYPE_CHECKING:
    from pyengine.core.audio.decoders import Decoder

RATES = (1000, 384_000)
PLAIN = "16-bit"
LONGEST_EFFECT = 5  # seconds. An effect is decoded once, since it may play many times at once


class SoundFile(NamedTuple):
    """Its headers give all of this, so a game that is not heard needs no decoder."""

    encoding: str  # PLAIN, "WAV", "Ogg Vorbis" or "MP3"
    data: Array  # bytes; but if PLAIN, samples of shape (frames, channels)
    rate: int
    channels: int
    frames: int
    skipped: int = 0  # frames of silence that the encoder put first


def open_decoder(file: SoundFile, name: str) -> "Decoder":
    try:
        library = import_module(f"pyengine.platforms.{'web.sound' if sys.platform == 'emscripten' else 'decoding'}")
    except ImportError as error:
        raise PlatformError(f"decoding {name} needs the sound library, miniaudio ({error})") from None
    decoder: Decoder = library.open_decoder(file, name)
    return decoder


def decoded(file: SoundFile, name: str) -> SoundFile:
    if file.encoding == PLAIN:
        return file
    samples = zeros("int16", file.frames, file.channels)
    open_decoder(file, name).fill(samples)
    return SoundFile(PLAIN, samples, file.rate, file.channels, file.frames)
