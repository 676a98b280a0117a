"""Checks and measures WAV, Ogg Vorbis and MP3 files, without decoding them."""

from contextlib import suppress
from pathlib import Path

from pyengine.assets.sound_file import PLAIN, RATES, SoundFile
from pyengine.base import limits
from pyengine.base.files import check_limit, size_of, warn
from pyengine.base.storage import FilePath, read_bytes
from pyengine.errors import AssetError
from pyengine.importers.sounds.mp3 import read_mp3
from pyengine.importers.sounds.ogg import read_ogg
from pyengine.importers.sounds.wav import is_wav, read_header, read_wav

_MOST_CHANNELS = 8
_HEADER_BYTES = 1 << 16


def read_sound(path: FilePath) -> SoundFile:
    """The kind is told by the content, not by the name."""
    _refuse_long_wav(path)
    data = read_bytes(path)
    if data.startswith(b"OggS"):
        file, cut_short = read_ogg(path, data), False
    elif found := read_wav(data) if is_wav(data) else read_mp3(path, data):
        file, cut_short = found
    else:
        raise AssetError(path, "is not a WAV or an Ogg Vorbis file, nor an MP3; export it as one of them")
    check_limit(path, "samples", file.frames * file.channels, limits.SOUND_SAMPLES)
    if not (file.frames and file.rate and 0 < file.channels <= _MOST_CHANNELS):
        kind = "WAV" if file.encoding == PLAIN else file.encoding
        raise AssetError(path, f"is a damaged or empty {kind} file, or uses an unknown encoding")
    if not RATES[0] <= file.rate <= RATES[1]:
        raise AssetError(path, f"has {file.rate:,} samples a second; it needs {RATES[0]:,} to {RATES[1]:,}")
    if cut_short:
        warn(path, f"is cut short; playing the {file.frames / file.rate:.2f} s that it has")
    return file


def _refuse_long_wav(path: FilePath) -> None:
    """Before it is in memory."""
    start = b""
    if limits.SOUND_SAMPLES < 2 * (size := size_of(path)) <= 2 * limits.FILE_BYTES:
        with suppress(OSError), Path(path).open("rb") as file:  # reading it whole will say what is wrong
            start = file.read(_HEADER_BYTES)
    if is_wav(start):
        header = read_header(start, size)
        check_limit(path, "samples", header.frames * header.channels, limits.SOUND_SAMPLES)
