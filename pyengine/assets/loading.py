"""Picks a model's reader by its file name."""

from pathlib import Path

from pyengine.assets.model import Model
from pyengine.assets.textures.sharing import BESIDE, ImageFiles
from pyengine.base.home import locate
from pyengine.base.storage import FilePath


def load_model(path: FilePath) -> Model:
    """Reads glTF, GLB or Wavefront OBJ, with its materials and textures; other formats need the extra `assimp`."""
    return read_model(locate(path), BESIDE)


def read_model(path: FilePath, images: ImageFiles) -> Model:
    suffix = Path(path).suffix.lower()
    if suffix == ".obj":
        from pyengine.importers.obj.reader import read_obj

        return read_obj(path, images)
    if suffix in (".gltf", ".glb"):
        from pyengine.importers.gltf.reader import read_gltf

        return read_gltf(path, images)
    from pyengine.importers.assimp.reader import read_with_assimp

    return read_with_assimp(path, images)
