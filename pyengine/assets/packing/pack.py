"""Lets a built game skip the work that was done when it was built. The build puts its own `Store` here, to watch."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from pyengine.base.digests import blake2b
from pyengine.base.listing import Listing, listed
from pyengine.base.storage import FilePath, read_bytes

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

T = TypeVar("T")


class Store(Protocol):
    @property
    def listing(self) -> Listing | None: ...

    def imported(self, kind: str, path: FilePath, images: Any, read: Callable[[], T]) -> T:
        """What the importer `read` gives."""

    def derived(self, key: str, make: Callable[[], T], unpack: Callable[[Any], T]) -> T:
        """What `make` gives."""

    def fingerprint(self, path: FilePath) -> object: ...

    def known_digest(self, array: object) -> str | None: ...

    def release_pages(self) -> None: ...


_in_use: Store | None = None  # not a game's own, because assets are loaded without one


@contextmanager
def using(store: Store | None) -> Iterator[None]:
    global _in_use
    before, _in_use = _in_use, store
    try:
        with listed(None if store is None else store.listing):
            yield
    finally:
        _in_use = before


def in_use() -> Store | None:
    return _in_use


def prebaked(step: str, inputs: Callable[[], object], make: Callable[[], T], unpack: Callable[[Any], T]) -> T:
    """What `make` gives. That and `inputs` are made of numbers, text, None, bytes, arrays, lists and tuples.

    A result is filed under a digest of its inputs, so one that is out of date is never found. A step's name ends in a
    number: raise it whenever the same inputs come to give another result.
    `unpack` is handed whatever a file held, so it must check it, and raise if it will not do.
    """
    return make() if _in_use is None else _in_use.derived(f"{step}/{digest(inputs())}", make, unpack)


def digest(inputs: object) -> str:
    """Of what `prebaked` takes as inputs. An array that lies in the pack is not read for it."""

    def described(array: Any) -> object:
        view, known = memoryview(array), _in_use and _in_use.known_digest(array)
        return view.format, view.shape, known or digest_of_bytes(view if view.c_contiguous else view.tobytes())

    from json import dumps  # a game with no pack never needs it

    return digest_of_bytes(dumps(inputs, default=described).encode())


def digest_of_bytes(data: "ReadableBuffer") -> str:
    return blake2b(data, digest_size=16).hexdigest()


def fingerprint(path: FilePath) -> object:
    """It changes when the file does."""
    return hash(read_bytes(path)) if _in_use is None else _in_use.fingerprint(path)


def release_pages() -> None:
    """After assets have been converted or freed. Those that are still in use come back as they are read."""
    if _in_use is not None:
        _in_use.release_pages()
