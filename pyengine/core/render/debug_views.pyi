from typing import Self, final

from pyengine.core.buffers import Float64s
from pyengine.core.render.passes import Pass

def outline(scene: Pass, boxes: bool) -> None:
    """Adds lines: the edges of front faces, or the box of each cluster that is drawn."""

def add_lines(scene: Pass, lines: Float64s) -> None:
    """Each row is two points in the world, and 0 for cyan, 1 for green, 2 for yellow or 3 for magenta."""

def outline_frustum(scene: Pass) -> None:
    """Adds the edges of the volume that the pass was culled to."""

@final
class Overdraw:
    def __new__(cls, scene: Pass) -> Self: ...
    def apply(self) -> None:
        """Makes each draw of the pass add the same colour: one layer is dark red, and more go to yellow and white."""
