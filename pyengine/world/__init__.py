"""What surrounds a game: land, sky, scenery and effects."""

from pyengine.assets.heightmap import Heightmap
from pyengine.world import effects
from pyengine.world.billboards import billboard, name_tag
from pyengine.world.blob_shadows import blob_shadow
from pyengine.world.impostors import impostor
from pyengine.world.lines import line_texture
from pyengine.world.places import Places, scatter
from pyengine.world.scenery import Scenery
from pyengine.world.sky import Sky
from pyengine.world.terrain import Terrain

__all__ = [
    "Heightmap",
    "Places",
    "Scenery",
    "Sky",
    "Terrain",
    "billboard",
    "blob_shadow",
    "effects",
    "impostor",
    "line_texture",
    "name_tag",
    "scatter",
]
