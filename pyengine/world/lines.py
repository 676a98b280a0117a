"""Pictures of lines, such as a circuit's map."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyengine.assets.textures.texture import Texture
from pyengine.base import checks, limits
from pyengine.core.base.arrays import full
from pyengine.core.meshing.strokes import stroke
from pyengine.errors import BadValueError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def line_texture(points: ArrayLike, size: tuple[int, int], *, width: float = 1.0, name: str = "line") -> Texture:
    """A smooth white line through `points`, on a clear ground. All are in pixels, from the top left."""
    line = checks.array("points", points, "float64", None, 2)
    if not 2 <= len(line) <= limits.LINE_POINTS:
        raise BadValueError(f"a line needs 2 to {limits.LINE_POINTS:,} points, got {len(line):,}")
    columns, rows = (checks.integer("size", side, 1, limits.TEXTURE_SIDE) for side in checks.pair("size", size))
    texels = full(255, "uint8", rows, columns, 4)
    texels[:, :, 3] = 0
    stroke(texels[:, :, 3], line, checks.number("width", checks.positive("width", width), 0, limits.LINE_WIDTH))
    return Texture(texels, name=name, format="a8", filter="bilinear")
