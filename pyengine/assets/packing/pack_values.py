"""The only kinds of value that can come out of a pack."""

import json
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Any

from pyengine.assets.packing.pack_file import PackFile, Place

RECORDS = {  # NamedTuples and dataclasses in pyengine.assets, which are stored by their fields
    "Binding": "rig.Binding",
    "BitmapFont": "fonts.bitmap.BitmapFont",
    "Drawing": "drawing.DrawingRecord",
    "Material": "material.Material",
    "OutlineFont": "fonts.outline.OutlineFont",
    "Outlines": "fonts.contours.Outlines",
    "Plan": "grid_plan.Plan",
    "Rig": "rig.Rig",
    "RigClip": "rig.RigClip",
    "RigNode": "rig.RigNode",
    "Shape": "drawing.ShapeRecord",
    "SoundFile": "sound_file.SoundFile",
    "Tag": "drawing.Tag",
}
_MAKERS = {name: f"assets.{where}" for name, where in RECORDS.items()} | {
    "Clip": "core.scene.skeletons.Clip",
    "Mesh": "assets.mesh.Mesh",
    "Model": "assets.model.assembled",
    "Skin": "core.scene.skinning.Skin",
    "Texture": "assets.textures.texture.Texture",
    "SharedTexture": "assets.textures.sharing.embedded_texture",
}
_PLAIN: dict[str, Callable[..., Any]] = {
    "tuple": lambda items: tuple(items),
    "frozenset": lambda items: frozenset(items),
    "dict": lambda items: dict(items),
    "datetime": lambda text: import_module("datetime").datetime.fromisoformat(text),
    "date": lambda text: import_module("datetime").date.fromisoformat(text),
    "time": lambda text: import_module("datetime").time.fromisoformat(text),
}


def read_value(file: PackFile, place: Place, **links: Callable[..., Any]) -> Any:
    """JSON, in which each object says what it `is` and holds the arguments for that. `links` lead to other files."""
    made: list[Any] = []
    makers = _PLAIN | links
    makers |= {"array": file.array, "bytes": partial(_bytes, file), "same": lambda number: made[number]}

    def make(fields: dict[str, Any]) -> Any:
        kind = fields.pop("is")
        made.append(value := (makers.get(kind) or _maker(kind))(**fields))
        return value

    try:
        return json.loads(bytes(file.block(place)), object_hook=make)
    finally:
        made.clear()


def _bytes(file: PackFile, place: Place) -> bytes:
    return bytes(file.block(place))


@cache
def _maker(kind: str) -> Any:
    module, _, name = _MAKERS[kind].rpartition(".")
    return getattr(import_module(f"pyengine.{module}"), name)
