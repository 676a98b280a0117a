"""Lets a shipped game skip work that was done when it was built.

A result is filed under a digest of its step's name and of all that went into it, so one that is out of date is never
found. A step's name ends in a number: raise it whenever the same inputs come to give another result.
"""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from pyengine.errors import AssetWarning

if TYPE_CHECKING:
    from pyengine.assets.pack_file import Bake

T = TypeVar("T")

_in_use: "Bake | None" = None  # not a game's own, because assets are loaded without one


@contextmanager
def using(bake: "Bake | None") -> Iterator[None]:
    global _in_use
    before, _in_use = _in_use, bake
    try:
        yield
    finally:
        _in_use = before


def prebaked(
    step: str,
    inputs: Callable[[], object],
    make: Callable[[], T],
    unpack: Callable[[Any], T],
    pack: Callable[[T], object] = lambda result: result,
) -> T:
    """What `make` gives. `inputs` and `pack` give lists of numbers, text, None, bytes, arrays and more lists.

    `unpack` is handed whatever a file held, so it must check it, and raise if it will not do.
    """
    if (bake := _in_use) is None:
        return make()
    key = bake.key(step, inputs())
    if key in bake:
        try:
            return unpack(bake.read(key))
        except (ValueError, TypeError, LookupError, ArithmeticError) as error:
            cause = f"an entry for {step!r} is damaged ({error}), so it is made from the game's own files"
            warnings.warn(f"{bake.path}: {cause}", AssetWarning, stacklevel=2)
    result = make()
    bake.add(key, pack(result))
    return result
