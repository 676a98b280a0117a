"""A fast 3D game engine for small machines. `__all__` and docs/reference.md list what is public."""

from pkgutil import extend_path

# Run from a checkout that was installed with pip, this finds the compiled core in the installed copy.
__path__ = extend_path(__path__, __name__)

from pyengine import math
from pyengine.assets.loading import load_model
from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh
from pyengine.assets.model import Model
from pyengine.assets.texture import Texture
from pyengine.device.input import Key
from pyengine.errors import (
    AssetError,
    AssetWarning,
    BadValueError,
    BudgetError,
    BudgetWarning,
    EngineError,
    PlatformError,
    StateError,
)
from pyengine.game import Game, run
from pyengine.math import Mat3, Mat4, Quat, Vec2, Vec3
from pyengine.physics.body import Body
from pyengine.racing.track import Track
from pyengine.scene.atmosphere import Fog, Sun
from pyengine.scene.crowd import Crowd
from pyengine.scene.emitter import Emitter
from pyengine.scene.objects import Contact, GameObject

__all__ = [
    "AssetError",
    "AssetWarning",
    "BadValueError",
    "Body",
    "BudgetError",
    "BudgetWarning",
    "Contact",
    "Crowd",
    "Emitter",
    "EngineError",
    "Fog",
    "Game",
    "GameObject",
    "Key",
    "Mat3",
    "Mat4",
    "Material",
    "Mesh",
    "Model",
    "PlatformError",
    "Quat",
    "StateError",
    "Sun",
    "Texture",
    "Track",
    "Vec2",
    "Vec3",
    "load_model",
    "math",
    "run",
]
