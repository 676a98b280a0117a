"""Checks of arguments. Each returns the value in its plain type, or raises an error that names it."""

import inspect
import math
import operator
from collections.abc import Callable, Collection, Sequence
from functools import partial
from types import CoroutineType, FunctionType, GeneratorType, MethodType
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyengine.base import limits
from pyengine.errors import BadValueError

T = TypeVar("T")
Scalar = TypeVar("Scalar", bound=np.generic)
Function = TypeVar("Function", bound=Callable[..., object])

_SUSPENDED = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


def number(name: str, value: float, low: float = -math.inf, high: float = math.inf) -> float:
    try:
        finite = math.isfinite(value)
    except TypeError:
        raise TypeError(f"{name} must be a number, got {value!r}") from None
    except OverflowError:
        raise BadValueError(f"{name} is too large to be a number") from None
    if not finite:
        raise BadValueError(f"{name} must be a finite number, got {value}")
    if not low <= value <= high:
        span = f"at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
        raise BadValueError(f"{name} must be {span}, got {value}")
    return float(value)


def positive(name: str, value: float) -> float:
    if number(name, value) <= 0:
        raise BadValueError(f"{name} must be more than 0, got {value}")
    return float(value)


def integer(name: str, value: int, low: float = -math.inf, high: float = math.inf) -> int:
    try:
        whole = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, got {value!r}") from None
    number(name, whole, low, high)
    return whole


def suggestion(word: object, known: Collection[str]) -> str:
    """The end of a message about an unknown word."""
    from difflib import get_close_matches

    close = get_close_matches(str(word).lower(), list(known), 1)
    if close:
        return f"did you mean {close[0]!r}?"
    return f"choose from {', '.join(known)}" if len(known) <= 24 else "the manual lists the choices"


def choice(name: str, value: str, known: Collection[str]) -> str:
    if not isinstance(value, str) or value not in known:
        raise BadValueError(f"unknown {name} {value!r}; {suggestion(value, known)}")
    return value


def instance(name: str, value: T, kind: type) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, got {type(value).__name__}")
    return value


def function(name: str, value: Function) -> Function:
    if not callable(value):
        raise TypeError(f"{name} must be a function, got {value!r}")
    return value


def callback(name: str, value: Function, *given: str) -> Function:
    """It will be called later, far from the script's line, with the arguments that `given` names."""
    plain, bound = (value.__func__, 1) if isinstance(value, MethodType) else (function(name, value), 0)
    if isinstance(plain, FunctionType):  # `inspect.signature` is too slow for timers that are made in each tick
        code, count = plain.__code__, len(given) + bound
        needed = code.co_argcount - len(plain.__defaults__ or ())
        if count < needed or (count > code.co_argcount and not code.co_flags & inspect.CO_VARARGS):
            has = ", ".join(code.co_varnames[bound : code.co_argcount])
            raise TypeError(f"{name} must take ({', '.join(given)}), but {plain.__name__} takes ({has})")
    return eager(value)


def eager(value: Function) -> Function:
    """Calling a function that has `yield` or `async def` does not run its body."""
    inner: Any = value
    while isinstance(inner, partial):
        inner = inner.func
    code = getattr(inner, "__code__", None) or getattr(type(inner).__call__, "__code__", None)
    if code is not None and code.co_flags & _SUSPENDED:
        raise _never_runs(code.co_name)
    return value


def finished(result: object) -> None:
    """Takes what a callback returned, for a lambda or a decorator hides such a function from `eager`."""
    if isinstance(result, CoroutineType) and inspect.getcoroutinestate(result) == inspect.CORO_CREATED:
        result.close()  # or Python would warn as well
    elif not isinstance(result, GeneratorType) or inspect.getgeneratorstate(result) != inspect.GEN_CREATED:
        return
    raise _never_runs(result.__name__)


def _never_runs(name: str) -> TypeError:
    return TypeError(
        f"{name} is written with `yield` or `async def`, so its body would never run. "
        "Make it a plain function, and wait with game.after or game.every"
    )


def pair(name: str, value: Any) -> tuple[Any, Any]:
    try:
        first, second = value
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a pair, got {value!r}") from None
    return first, second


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
