from typing import Self, final

from pyengine.core.scene.skinning import Deformer

@final
class Streamer:
    deformers: dict[tuple[int, int], Deformer]
    """By the names of the vertex and index buffers."""

    def __new__(cls, bind_buffer: int, buffer_data: int) -> Self:
        """The addresses of glBindBuffer and glBufferData."""

    def flush(self) -> None: ...
