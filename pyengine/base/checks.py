"""Checks of arguments. Each returns the value in its plain type, or raises an error that names it."""

import math
import operator
from collections.abc import Callable, Collection
from functools import partial
from types import CoroutineType, FunctionType, GeneratorType, MethodType
from typing import TYPE_CHECKING, Any, TypeVar

from pyengine.base import limits
from pyengine.base.code_flags import CO_ASYNC_GENERATOR, CO_COROUTINE, CO_GENERATOR, CO_VARARGS
from pyengine.core.base.arrays import Array, array_of, full, zeros
from pyengine.errors import BadValueError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from pyengine.core.buffers import DType

T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[..., object])

_SUSPENDED = CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR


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
        if count < needed or (count > code.co_argcount and not code.co_flags & CO_VARARGS):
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
    if not isinstance(result, (CoroutineType, GeneratorType)):
        return
    import inspect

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


def numeric(name: str, values: "ArrayLike | Array") -> Array:
    """A copy, in the type that it has. An `Array` is the engine's own, and is not copied."""
    try:
        return values if isinstance(values, Array) else array_of(values, None, limits.ARRAY_NUMBERS)
    except TypeError as error:
        raise TypeError(f"{name} {error}") from None
    except (ValueError, OverflowError) as error:
        raise BadValueError(f"{name} {error}") from None


def array(name: str, values: "ArrayLike | Array", dtype: "DType", *shape: int | None) -> Array:
    """Finite, packed and read-only, since the core may keep pointers into it. None in `shape` is any length."""
    given = numeric(name, values)
    if given.shape == (0,) and len(shape) == 2:
        given = zeros(dtype, 0, shape[1] or 0)
    if len(given.shape) != len(shape) or any(want not in (None, got) for want, got in zip(shape, given.shape)):  # noqa: B905
        wanted = ", ".join("n" if side is None else str(side) for side in shape)
        raise BadValueError(f"{name} must have the shape ({wanted}), got {given.shape}")
    if (row := given.first_misfit(dtype)) is not None:
        kind, wrong = "finite" if dtype.startswith("float") else "whole", given[row : row + 1].tolist()[0]
        raise BadValueError(f"{name} must hold {kind} numbers that fit {dtype}; row {row} is {wrong}")
    return (given.packed() if given.dtype == dtype else given.copy(dtype)).frozen()


def for_each(name: str, values: "ArrayLike | Array", dtype: "DType", count: int) -> Array:
    """A number for each of `count` things, or one for them all."""
    given = numeric(name, values)
    return array(name, given if given.shape else full(given, given.dtype, count), dtype, count)
