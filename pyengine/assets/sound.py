"""Sounds to play: 16-bit samples, from a file or an array."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyengine.assets.importing import import_file
from pyengine.base import checks, numpy_checks
from pyengine.base.home import locate
from pyengine.base.storage import FilePath
from pyengine.errors import BadValueError

RATES = (1000, 384_000)
_ARRAY_RATE = 22050


class Sound:
    """`source` is a WAV, Ogg Vorbis or MP3 file, or an array of shape (frames,) or (frames, 2).

    An array holds floats from -1 to 1 or 16-bit integers, `rate` of them a second (22,050 unless given).
    A file is converted to `rate` if that is given; with `mono` it saves memory.
    """

    __slots__ = ("_name", "_rate", "_samples")

    def __init__(
        self, source: FilePath | ArrayLike, *, rate: int | None = None, mono: bool = False, name: str | None = None
    ) -> None:
        rate = None if rate is None else checks.integer("rate", rate, *RATES)
        self._name = "sound" if name is None else checks.instance("name", name, str)
        self._rate: int
        if isinstance(source, (str, os.PathLike)):
            samples, self._rate = import_file("sound", locate(source), rate)
            self._name = name or Path(source).name
        else:
            samples, self._rate = _from_array(source), rate or _ARRAY_RATE
        if samples.shape[1] > (1 if mono else 2):
            samples = np.rint(samples.mean(axis=1, keepdims=True, dtype=np.float32)).astype(np.int16)
        self._samples = numpy_checks.frozen(samples)

    @property
    def samples(self) -> NDArray[np.int16]:
        """Read-only, (frames, 1 or 2)."""
        return self._samples

    @property
    def rate(self) -> int:
        return self._rate

    @property
    def seconds(self) -> float:
        return len(self._samples) / self._rate

    @property
    def name(self) -> str:
        return self._name

    def __repr__(self) -> str:
        return f"<Sound {self._name} {self.seconds:.2f} s>"


def samples_of(sound: Sound) -> tuple[NDArray[np.int16], int]:
    """And their rate, without the cost of two properties and a new view at each `play`."""
    return sound._samples, sound._rate


def _from_array(source: ArrayLike) -> NDArray[np.int16]:
    given = numpy_checks.numeric("a sound's samples", source)
    if not given.size or given.ndim == 0 or given.shape[1:] not in ((), (1,), (2,)):
        raise BadValueError(f"a sound needs the shape (frames,) or (frames, 2), got {given.shape}")
    real = given.dtype.kind == "f"
    low, high = (-1, 1) if real else (-32768, 32767)
    if not (given.min() >= low and given.max() <= high):
        raise BadValueError(
            "a sound's samples must be floats from -1 to 1 or 16-bit integers; "
            f"these are {given.dtype} from {given.min()} to {given.max()}"
        )
    whole = np.rint(given.astype(np.float64) * 32767) if real else given
    return np.array(whole, np.int16, order="C").reshape(len(given), -1)
