"""Where the runtime asks for another program's file format. An importer is loaded by name, when first needed."""

from importlib import import_module
from typing import Any

from pyengine.assets.packing import pack
from pyengine.base.loading import loading
from pyengine.base.storage import FilePath

_READERS = {  # in pyengine.importers
    "model": "models.read_model",
    "settings": "settings.read_toml",
    "image": "images.read_pixels",
    "heightmap": "heightmaps.read_heights",
    "sound": "sounds.reader.read_sound",
    "outline font": "fonts.opentype.read_outline_font",
    "bitmap font": "fonts.bmfont.read_bmfont",
    "drawing": "svg.reader.parse_drawing",
    "curve": "curves.read_curves",
    "grid map": "grid_maps.read_map",
}


def import_file(kind: str, path: FilePath, images: Any = None) -> Any:
    """From the pack, in a built game. A model takes `images`, which are `ImageFiles`.

    What an importer gives must be made of the types in `pack_values.py`.
    """

    def read() -> Any:
        module, _, name = _READERS[kind].rpartition(".")
        reader = getattr(import_module(f"pyengine.importers.{module}"), name)
        return reader(path) if images is None else reader(path, images)

    with loading("file", path):
        return read() if (store := pack.in_use()) is None else store.imported(kind, path, images, read)
