"""Picks a model's reader by its file name."""

from pathlib import Path

from pyengine.assets.model import Model
from pyengine.errors import AssetError
from pyengine.storage import FilePath


def load_model(path: FilePath) -> Model:
    """Reads a Wavefront OBJ file, with its materials and textures."""
    if Path(path).suffix.lower() != ".obj":
        raise AssetError(path, "is not a model that pyengine reads; export it as Wavefront .obj")
    from pyengine.assets.obj import read_obj

    return read_obj(path)
