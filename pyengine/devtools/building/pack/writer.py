"""Writes `assets.pack`, which `assets/packing/pack_file.py` and `assets/packing/pack_values.py` read."""

import dataclasses
import datetime
import json
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

from pyengine.assets.mesh import Mesh, arrays_of
from pyengine.assets.model import Model, rig_of
from pyengine.assets.packing.pack import digest_of_bytes
from pyengine.assets.packing.pack_file import ALIGNMENT, FIRST_LINE, FORMAT, Place
from pyengine.assets.packing.pack_values import RECORDS
from pyengine.assets.textures.texture import Texture, options_of, texels_of
from pyengine.core.base.arrays import array_of
from pyengine.core.scene.skeletons import Clip
from pyengine.core.scene.skinning import Skin

Recipe = tuple[str, dict[str, Any]]  # what a value is, and the arguments that make it

_RECORD_NAMES = {f"pyengine.assets.{where}": name for name, where in RECORDS.items()}


class PackWriter:
    def __init__(self) -> None:
        self.entries: dict[str, Place] = {}
        self._body = bytearray()
        self._places: dict[str, Place] = {}  # by digest, so that equal blocks are stored once

    def value(self, value: object, link: Callable[[Any], Recipe | None] = lambda value: None) -> Place:
        """`link` has the first say in how each thing is stored."""
        made: list[object] = []  # in the order in which the reader will finish them
        numbers: dict[int, int] = {}

        def plain(value: Any) -> Any:
            if isinstance(value, np.generic):
                value = value.item()
            if value is None or isinstance(value, (int, float, str)):
                return value
            if isinstance(value, list):
                return [*map(plain, value)]
            if id(value) in numbers and type(value) is not tuple:
                kind, fields = "same", {"number": numbers[id(value)]}
            else:
                kind, fields = link(value) or _recipe(value) or self._numbers(value)
            stored = {"is": kind} | {name: plain(field) for name, field in fields.items()}
            numbers.setdefault(id(value), len(made))
            made.append(value)
            return stored

        return self._block(_json(plain(value)))[0]

    def to_bytes(self, **index: object) -> bytes:
        listed = _json({"entries": dict(sorted(self.entries.items())), **index})
        first_line = FIRST_LINE % (FORMAT, ALIGNMENT + len(self._body), len(listed), zlib.crc32(listed))
        return b"".join([first_line.ljust(ALIGNMENT - 1), b"\n", self._body, listed])

    def _numbers(self, value: Any) -> Recipe:
        if isinstance(value, bytes):
            return "bytes", {"place": self._block(value)[0]}
        try:
            array = array_of(memoryview(value))
        except TypeError:
            raise TypeError(f"a pack cannot hold a {type(value).__name__}; see assets/pack_values.py") from None
        place, digest = self._block(array.tobytes())
        return "array", {"type": array.dtype, "shape": [*array.shape], "place": place, "digest": digest}

    def _block(self, data: bytes) -> tuple[Place, str]:
        if (digest := digest_of_bytes(data)) not in self._places:
            self._places[digest] = [ALIGNMENT + len(self._body), len(data), zlib.crc32(data)]
            self._body += data + bytes(-len(data) % ALIGNMENT)
        return self._places[digest], digest


def _recipe(value: Any) -> Recipe | None:
    if name := _RECORD_NAMES.get(f"{type(value).__module__}.{type(value).__name__}"):
        fields = getattr(value, "_fields", None) or [each.name for each in dataclasses.fields(value)]
        return name, {field: getattr(value, field) for field in fields}
    match value:
        case tuple() if type(value) is tuple:
            return "tuple", {"items": [*value]}
        case frozenset():
            return "frozenset", {"items": sorted(value)}
        case dict():
            return "dict", {"items": [[*item] for item in value.items()]}
        case datetime.date() | datetime.time():
            return type(value).__name__, {"text": value.isoformat()}
        case Mesh():
            return "Mesh", arrays_of(value)._asdict() | {"name": value.name}
        case Texture():
            return "Texture", {"source": texels_of(value)} | options_of(value)
        case Model():
            front = None if value.front is None else [*value.front]
            return "Model", {"parts": value.parts, "name": value.name, "front": front, "rig": rig_of(value)}
        case Skin() | Clip():
            return type(value).__name__, value.arguments()
    return None


def _json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()
