"""Sounds to play: 16-bit samples, from a file or an array."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from pyengine.assets.importing import import_file
from pyengine.assets.sound_file import PLAIN, RATES, SoundFile, decoded
from pyengine.base import checks, limits
from pyengine.base.files import check_limit
from pyengine.base.home import locate
from pyengine.base.storage import FilePath
from pyengine.core.audio.waves import mix_down, quantize, resample
from pyengine.core.base.arrays import Array, zeros
from pyengine.errors import BadValueError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

_ARRAY_RATE = 22050


class Sound:
    """`source` is a WAV, Ogg Vorbis or MP3 file, or an array of shape (frames,) or (frames, 2).

    An array holds floats from -1 to 1 or 16-bit integers, `rate` of them a second (22,050 unless given).
    A file is converted to `rate` if that is given; with `mono` it saves memory. A long, compressed file streams.
    """

    __slots__ = ("_channels", "_file", "_frames", "_name", "_rate", "_samples")

    def __init__(
        self, source: FilePath | ArrayLike, *, rate: int | None = None, mono: bool = False, name: str | None = None
    ) -> None:
        rate = None if rate is None else checks.integer("rate", rate, *RATES)
        self._name = "sound" if name is None else checks.instance("name", name, str)
        if isinstance(source, (str, os.PathLike)):
            file: SoundFile = import_file("sound", path := locate(source))
            self._name, rate = name or Path(source).name, rate or file.rate
            count = file.frames * file.channels * rate // file.rate
            check_limit(path, f"samples at {rate:,} a second", count, limits.SOUND_SAMPLES)
        else:
            samples, rate = _from_array(source), rate or _ARRAY_RATE
            file = SoundFile(PLAIN, samples, rate, samples.shape[1], len(samples))
        self._rate, self._frames = rate, max(round(file.frames * rate / file.rate), 1)
        self._channels = 2 if file.channels == 2 and not mono else 1
        self._samples = _converted(file.data, self._frames, self._channels) if file.encoding == PLAIN else None
        self._file = None if file.encoding == PLAIN else file

    @property
    def samples(self) -> NDArray[np.int16]:
        """Read-only, (frames, 1 or 2). Asking for them decodes the whole sound, even one that streams."""
        return samples_of(self).numpy()

    @property
    def rate(self) -> int:
        return self._rate

    @property
    def seconds(self) -> float:
        return self._frames / self._rate

    @property
    def name(self) -> str:
        return self._name

    def __repr__(self) -> str:
        return f"<Sound {self._name} {self.seconds:.2f} s>"


def shape_of(sound: Sound) -> tuple[int, int]:
    """Its frames and channels, without decoding it."""
    return sound._frames, sound._channels


def encoded_file_of(sound: Sound) -> SoundFile | None:
    return sound._file


def samples_of(sound: Sound) -> Array:
    if sound._samples is None:
        assert sound._file is not None
        sound._samples = _converted(decoded(sound._file, sound._name).data, sound._frames, sound._channels)
    return sound._samples


def _converted(samples: Array, frames: int, channels: int) -> Array:
    if channels != samples.shape[1]:
        mix_down(samples, samples := zeros("int16", len(samples), 1))
    if frames != len(samples):
        resample(samples, samples := zeros("int16", frames, channels))
    return samples.frozen()


def _from_array(source: ArrayLike) -> Array:
    given = checks.numeric("a sound's samples", source)
    if not given.size or not given.shape or given.shape[1:] not in ((), (1,), (2,)):
        raise BadValueError(f"a sound needs the shape (frames,) or (frames, 2), got {given.shape}")
    given, real = given.reshape(len(given), -1), given.dtype.startswith("float")
    if given.first_misfit("int16" if not real else "float64") is not None or (
        real and max(-given.min(), given.max()) > 1
    ):
        raise BadValueError(
            "a sound's samples must be floats from -1 to 1 or 16-bit integers; "
            f"these are {given.dtype} from {given.min()} to {given.max()}"
        )
    if not real:
        return given.copy("int16")
    quantize(given.copy("float64"), samples := zeros("int16", *given.shape))
    return samples
