"""Checks of NumPy arrays, for code that has yet to move to the core's."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyengine.base import limits
from pyengine.errors import BadValueError

Scalar = TypeVar("Scalar", bound=np.generic)


def numeric(name: str, values: ArrayLike) -> NDArray[Any]:
    _check_size(name, len(values) if isinstance(values, Sequence) else 0)  # a range takes no memory until it is read
    try:
        given = np.asarray(values)
    except ValueError:
        raise BadValueError(f"the rows of {name} differ in length") from None
    _check_size(name, given.size)
    if given.dtype.kind not in "iuf":
        raise TypeError(f"{name} must hold numbers, got {given.dtype}")
    return given


def _check_size(name: str, size: int) -> None:
    if size > limits.ARRAY_NUMBERS:
        raise BadValueError(f"{name} has {size:,} numbers, and the limit is {limits.ARRAY_NUMBERS:,}")


def array(name: str, values: ArrayLike, dtype: type[Scalar], *shape: int | None) -> NDArray[Scalar]:
    """A finite, contiguous copy. None in `shape` stands for any length."""
    given = numeric(name, values)
    if given.shape == (0,) and len(shape) == 2:
        given = np.empty((0, shape[1] or 0), dtype)
    if given.ndim != len(shape) or any(want not in (None, got) for want, got in zip(shape, given.shape)):  # noqa: B905
        wanted = ", ".join("n" if side is None else str(side) for side in shape)
        raise BadValueError(f"{name} must have the shape ({wanted}), got {given.shape}")
    with np.errstate(over="ignore", invalid="ignore"):
        result = np.array(given, dtype, order="C")
    whole = result.dtype.kind != "f"
    good = result == given if whole else np.isfinite(result)
    if not good.all():
        row = int(np.argwhere(~good)[0, 0])
        kind = "whole numbers" if whole else "finite numbers"
        raise BadValueError(f"{name} must hold {kind} that fit {result.dtype}; row {row} is {given[row]}")
    return result


def distinct(values: NDArray[Scalar]) -> NDArray[Scalar]:
    """Its different rows, sorted. Unless asked for counts, NumPy imports a megabyte of masked arrays."""
    return np.unique(values, axis=0 if values.ndim > 1 else None, return_counts=True)[0]


def frozen(values: NDArray[Scalar]) -> NDArray[Scalar]:
    """A view that can be neither resized nor made writable again, since the core may keep pointers into it."""
    return np.asarray(values.data.toreadonly())
