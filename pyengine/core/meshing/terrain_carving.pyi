from pyengine.core.meshing.heightfield import Heightfield
from pyengine.core.road.road import Road

def level_with_road(field: Heightfield, road: Road, blend: float, gap: float) -> None:
    """Cuts and fills to `gap` under the road, fading out over `blend` metres. Bridges get only a footing."""

def press_under_road(field: Heightfield, road: Road, gap: float) -> None:
    """Lowers the field until all of its surface between the barriers is at least `gap` under the road."""
