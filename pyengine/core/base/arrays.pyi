from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias, final, type_check_only

from numpy.typing import NDArray

from pyengine.core.buffers import DType

_Key: TypeAlias = int | slice | tuple[int | slice, ...]

@final
class Array:
    """Up to four axes. Indexing by integers and slices is NumPy's: it gives a number, or a view."""

    @property
    def dtype(self) -> DType: ...
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def strides(self) -> tuple[int, ...]: ...
    @property
    def size(self) -> int: ...
    @property
    def nbytes(self) -> int: ...
    @property
    def readonly(self) -> bool: ...
    @property
    def address(self) -> int:
        """Of its first number, for a C library. Keep the array for as long as that uses it."""

    def __len__(self) -> int: ...
    def __getitem__(self, key: _Key, /) -> Any: ...
    def __setitem__(self, key: _Key, values: Any, /) -> None:
        """`values` may lack leading axes, and is then repeated along them."""

    @type_check_only
    def __iter__(self) -> Iterator[Any]: ...
    @type_check_only
    def __buffer__(self, flags: int, /) -> memoryview: ...
    def transposed(self) -> Array:
        """A view with the first two axes swapped."""

    def reshape(self, *shape: int) -> Array:
        """One side may be -1. It is a view unless this array has gaps."""

    def frozen(self) -> Array:
        """A read-only view."""

    def packed(self) -> Array:
        """Itself, or a copy if it has gaps. A kernel takes only packed arrays."""

    def copy(self, dtype: DType | None = None) -> Array:
        """A whole type cuts off fractions, and what is beyond its range."""

    def take(self, rows: Array) -> Array:
        """A copy of these rows, which are int32."""

    def min(self) -> Any: ...
    def max(self) -> Any: ...
    def first_misfit(self, dtype: DType) -> int | None:
        """The first row with a number that is not finite, or that `dtype` cannot hold."""

    def tolist(self) -> Any: ...
    def tobytes(self) -> bytes: ...
    def numpy(self) -> NDArray[Any]:
        """A view for a script. This imports NumPy, so the engine never calls it for its own work."""

def zeros(dtype: DType, *shape: int) -> Array: ...
def full(value: Any, dtype: DType, *shape: int) -> Array:
    """`value` is a number, or a row."""

def aligned(dtype: DType, *shape: int) -> Array:
    """Zeros that start on a cache line."""

def over(memory: Any, dtype: DType, *shape: int) -> Array:
    """A view of a buffer's bytes, which is read-only if they are. It is a copy if they are not aligned."""

def concatenate(arrays: Iterable[Array | None], axis: int = 0) -> Array:
    """In the type of the first. None is skipped."""

def array_of(values: Any, dtype: DType | None = None, most: int = ...) -> Array:
    """A copy of a number, nested sequences, a buffer or a NumPy array. Its errors lack a subject: `checks` adds one."""
