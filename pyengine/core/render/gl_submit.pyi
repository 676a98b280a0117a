from collections.abc import Callable, Sequence
from typing import Self, final

from pyengine.core.render.passes import Pass

FEATURES: tuple[str, ...]
"""A program's defines, by bit."""
FUNCTIONS: tuple[str, ...]

@final
class Submitter:
    mipmapped: set[int]
    """The textures that have levels."""

    def __new__(
        cls,
        addresses: Sequence[int],
        build_program: Callable[[int], tuple[int, int, int]],
        stream: int,
        sprite_array: int,
    ) -> Self:
        """`addresses` are those of FUNCTIONS, `stream` a buffer and `sprite_array` a vertex array."""

    def submit(self, scene: Pass) -> None:
        """The context, the framebuffer and the viewport must be set."""
