"""What a script might pass by mistake."""

import math
from operator import attrgetter

import numpy as np

import pyengine as pe

NUMBERS = [0, -1, 1e-320, 2**31, 2**64, 1e30, -1e308, 10**400, math.nan, math.inf]
_OTHERS = [None, True, "", "what\0\ud800", b"abc", 1j, object(), (), {}, [[1, 2, 3], [4]], (None, None, None), int]
_ARRAYS = [
    np.array(1.0),
    np.zeros((0, 3)),
    np.zeros((3, 0)),
    np.ones((2, 2, 2, 2)),
    np.array(["a", "b", "c"]),
    np.broadcast_to(0.0, (2**40, 3)),
    range(2**40),
]


def bad_values(good):
    """Some are wrong anywhere; the rest are a good value with a bad number in it, or of the wrong size."""
    yield from (*NUMBERS, *_OTHERS, *_ARRAYS)
    if hasattr(good, "exists"):
        yield from map(attrgetter, ("destroyed", "elsewhere.thing", "elsewhere.vehicle", "game.camera"))  # of a Stage
    if (numbers := as_numbers(good)) is not None:
        for number in NUMBERS:
            spoilt = numbers.astype(object)
            spoilt.flat[0] = number
            yield spoilt.tolist()
        yield from (*(numbers.clip(-9, 9) * scale for scale in (1e-40, 1e14, -3e37)), numbers[:-1], numbers[..., None])


def as_numbers(value):
    if not isinstance(value, tuple | list | np.ndarray | pe.Vec2 | pe.Vec3):
        return None
    parts = np.array(value, object).ravel()
    return np.array(value) if len(parts) and all(isinstance(part, int | float) for part in parts) else None


def layouts(numbers):
    """The same numbers, as NumPy may hold them."""
    read_only = numbers.copy()
    read_only.flags.writeable = False
    return {
        "plain": numbers.copy(),
        "read-only": read_only,
        "unaligned": np.frombuffer(b"-" + numbers.tobytes(), numbers.dtype, offset=1).reshape(numbers.shape),
        "backwards": numbers[::-1].copy()[::-1],
        "strided": np.repeat(numbers, 2, axis=-1)[..., ::2],
        "by columns": numbers.copy(order="F"),
        "byte-swapped": numbers.astype(numbers.dtype.newbyteorder()),
    }
