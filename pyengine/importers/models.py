"""Picks a model's reader by its file name. A new format is a package beside the others, and a line here."""

from importlib import import_module
from pathlib import Path

from pyengine.assets.model import Model
from pyengine.assets.textures.sharing import BESIDE, ImageFiles
from pyengine.base.storage import FilePath

_FORMATS = {".obj": "obj", ".gltf": "gltf", ".glb": "gltf"}  # Assimp tries any other


def read_model(path: FilePath, images: ImageFiles = BESIDE) -> Model:
    package = _FORMATS.get(Path(path).suffix.lower(), "assimp")
    model: Model = import_module(f"pyengine.importers.{package}.reader").read(path, images)
    return model
