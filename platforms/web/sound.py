"""Web Audio. There is no thread, so the page asks for more sound in each frame, and decodes every file as it loads."""

import zlib

import pyengine_page as page  # type: ignore[import-not-found]
from pyodide.ffi import create_proxy  # type: ignore[import-not-found]

from pyengine.assets.sound_file import SoundFile
from pyengine.core.audio.decoders import Decoder, plain_decoder
from pyengine.core.audio.mixer import RATE, Mixer
from pyengine.core.base.arrays import Array, zeros
from pyengine.errors import AssetError

_FRAMES = 512  # mixed at once


class Speaker:
    def __init__(self, mixer: Mixer) -> None:
        self._mixer, self._block = mixer, zeros("float32", _FRAMES, 2)
        self._mix = create_proxy(self._next_block)
        page.openSpeaker(self._mix, RATE, _FRAMES)

    def _next_block(self) -> Array:
        self._mixer.mix(self._block)
        return self._block

    def close(self) -> None:
        page.closeSpeaker()
        self._mix.destroy()


def _key(file: SoundFile) -> str:
    return f"{file.data.nbytes} {zlib.crc32(file.data)}"


def start_decoding(file: SoundFile) -> None:
    page.decode(_key(file), file.data, file.rate)


def open_decoder(file: SoundFile, name: str) -> Decoder:
    samples = zeros("int16", file.frames, file.channels)
    if not page.copyDecoded(_key(file), samples):
        raise AssetError(name, f"is {file.encoding}, which this browser could not decode")
    return plain_decoder(samples)
