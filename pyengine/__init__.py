"""A fast 3D game engine for small machines. `__all__` and docs/reference.md list what is public."""

import gc
import os
from importlib import import_module
from typing import TYPE_CHECKING

# A checkout keeps `platforms` elsewhere. If it was installed with pip, the compiled core is in the installed copy.
if "platforms" not in os.listdir(__path__[0]):  # noqa: PTH208
    __path__ = import_module("pkgutil").extend_path(__path__, __name__)

# Imports make many lasting objects and no garbage, so collecting meanwhile only delays the first frame.
_was_collecting = gc.isenabled()
gc.disable()
try:
    from pyengine import math
    from pyengine.assets.lod import Backdrop, Lod, Sides
    from pyengine.assets.material import Material
    from pyengine.assets.mesh import Mesh
    from pyengine.assets.model import Model, load_model
    from pyengine.assets.textures.texture import Texture
    from pyengine.errors import (
        AssetError,
        AssetWarning,
        BadValueError,
        BudgetError,
        BudgetWarning,
        EngineError,
        PlatformError,
        RangeWarning,
        StateError,
        TrackWarning,
    )
    from pyengine.game import Game
    from pyengine.hud.hud import Hud
    from pyengine.hud.widgets import Sprite, Text, Widget
    from pyengine.input.keys import Key
    from pyengine.input.state import Input
    from pyengine.math import Mat3, Mat4, Quat, Vec2, Vec3
    from pyengine.scene.atmosphere import Fog, Sun
    from pyengine.scene.camera import Camera
    from pyengine.scene.emitter import Emitter
    from pyengine.scene.objects import Contact, GameObject
    from pyengine.scene.schedule import Timer
finally:
    if _was_collecting:
        if not gc.get_freeze_count():
            gc.freeze()
            gc.unfreeze()  # they are now the oldest generation, which the next collection does not search
        gc.enable()

# What only some games use is imported when it is first asked for.
_LATER = {
    "assets.fonts.font": "Font",
    "assets.resources": "Resources",
    "assets.sound": "Sound",
    "grids.grid_map": "GridMap",
    "input.mouse": "Mouse",
    "launch": "run",
    "physics.body": "Body",
    "physics.chassis": "Chassis",
    "physics.orbit": "Orbit",
    "physics.rigid_body": "RigidBody",
    "physics.queries": "Physics",
    "core.collision.colliders": "RayHit",
    "racing.ghost": "Ghost",
    "racing.marker": "TrackMarker",
    "racing.race": "Race RaceEvent",
    "racing.road.style": "RoadStyle",
    "racing.handling": "Driver Handling Pad",
    "racing.track": "Track",
    "racing.vehicle": "Vehicle",
    "render.view": "View",
    "scene.animation": "Animation",
    "scene.crowd": "Crowd",
    "scene.lights": "Light",
    "scene.tweens": "Tween",
    "world": "Heightmap Places Scenery Sky Terrain billboard blob_shadow effects impostor line_texture name_tag "
    "scatter",
}

if TYPE_CHECKING:
    from pyengine.assets.fonts.font import Font
    from pyengine.assets.resources import Resources
    from pyengine.assets.sound import Sound
    from pyengine.core.collision.colliders import RayHit
    from pyengine.grids.grid_map import GridMap
    from pyengine.input.mouse import Mouse
    from pyengine.launch import run
    from pyengine.physics.body import Body
    from pyengine.physics.chassis import Chassis
    from pyengine.physics.orbit import Orbit
    from pyengine.physics.queries import Physics
    from pyengine.physics.rigid_body import RigidBody
    from pyengine.racing.ghost import Ghost
    from pyengine.racing.handling import Driver, Handling, Pad
    from pyengine.racing.marker import TrackMarker
    from pyengine.racing.race import Race, RaceEvent
    from pyengine.racing.road.style import RoadStyle
    from pyengine.racing.track import Track
    from pyengine.racing.vehicle import Vehicle
    from pyengine.render.view import View
    from pyengine.scene.animation import Animation
    from pyengine.scene.crowd import Crowd
    from pyengine.scene.lights import Light
    from pyengine.scene.tweens import Tween
    from pyengine.world import (
        Heightmap,
        Places,
        Scenery,
        Sky,
        Terrain,
        billboard,
        blob_shadow,
        effects,
        impostor,
        line_texture,
        name_tag,
        scatter,
    )
else:

    def __getattr__(name: str) -> object:
        for module, names in _LATER.items():
            if name in names.split():
                globals()[name] = getattr(import_module(f"pyengine.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'pyengine' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Animation",
    "AssetError",
    "AssetWarning",
    "Backdrop",
    "BadValueError",
    "Body",
    "BudgetError",
    "BudgetWarning",
    "Camera",
    "Chassis",
    "Contact",
    "Crowd",
    "Driver",
    "Emitter",
    "EngineError",
    "Fog",
    "Font",
    "Game",
    "GameObject",
    "Ghost",
    "GridMap",
    "Handling",
    "Heightmap",
    "Hud",
    "Input",
    "Key",
    "Light",
    "Lod",
    "Mat3",
    "Mat4",
    "Material",
    "Mesh",
    "Model",
    "Mouse",
    "Orbit",
    "Pad",
    "Physics",
    "Places",
    "PlatformError",
    "Quat",
    "Race",
    "RaceEvent",
    "RangeWarning",
    "RayHit",
    "Resources",
    "RigidBody",
    "RoadStyle",
    "Scenery",
    "Sides",
    "Sky",
    "Sound",
    "Sprite",
    "StateError",
    "Sun",
    "Terrain",
    "Text",
    "Texture",
    "Timer",
    "Track",
    "TrackMarker",
    "TrackWarning",
    "Tween",
    "Vec2",
    "Vec3",
    "Vehicle",
    "View",
    "Widget",
    "billboard",
    "blob_shadow",
    "effects",
    "impostor",
    "line_texture",
    "load_model",
    "math",
    "name_tag",
    "run",
    "scatter",
]
