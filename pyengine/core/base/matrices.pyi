from typing import Any, Self, final, overload

from numpy.typing import ArrayLike, NDArray
from typing_extensions import disjoint_base

from pyengine.core.base.quaternions import Quat
from pyengine.core.base.vectors import Vec2, Vec3, _Numbers

@disjoint_base
class Matrix:
    """Immutable, and acts on columns: in `a @ b`, b happens first."""

    def __init__(self, rows: ArrayLike | None = None) -> None:
        """By default the identity."""

    @property
    def rows(self) -> tuple[tuple[float, ...], ...]: ...
    def transposed(self) -> Self: ...
    def inverse(self) -> Self: ...
    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Mat3(Matrix):
    """An immutable transform of 2D points, or a linear map of 3D vectors. In `a @ b`, b happens first."""

    @staticmethod
    def translate(offset: _Numbers) -> Mat3: ...
    @staticmethod
    def rotate(angle: float) -> Mat3:
        """From +x towards +y."""

    @staticmethod
    def scale(factors: float | _Numbers) -> Mat3: ...
    @overload
    def __matmul__(self, other: Mat3, /) -> Mat3: ...
    @overload
    def __matmul__(self, other: Vec2 | tuple[float, float], /) -> Vec2: ...
    @overload
    def __matmul__(self, other: Vec3 | tuple[float, float, float], /) -> Vec3: ...

@final
class Mat4(Matrix):
    """An immutable transform of 3D points. In `a @ b`, b happens first."""

    @staticmethod
    def translate(offset: _Numbers) -> Mat4: ...
    @staticmethod
    def rotate(rotation: Quat) -> Mat4: ...
    @staticmethod
    def scale(factors: float | _Numbers) -> Mat4: ...
    @overload
    def __matmul__(self, other: Mat4, /) -> Mat4: ...
    @overload
    def __matmul__(self, other: _Numbers, /) -> Vec3: ...
