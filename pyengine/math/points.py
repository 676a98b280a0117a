"""Lets one helper serve 2D and 3D."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, Union

from pyengine.core.base.vectors import Vec2, Vec3, as_vec2, as_vec3

if TYPE_CHECKING:
    from numpy.typing import NDArray

Point: TypeAlias = Union[Vec2, Vec3, Sequence[float], "NDArray[Any]"]
Vector: TypeAlias = Any  # a Vec2 or a Vec3, as the arguments were


def vector(value: Point, name: str) -> Vector:
    """The helpers convert their first point; its operators then hold the others to its size."""
    if hasattr(value, "__len__") and len(value) == 2:
        return as_vec2(value, name)
    return as_vec3(value, name)
