"""The container of glTF 2.0: its JSON, read with checks, and the buffers and accessors behind it."""

import base64
import binascii
import json
import re
import struct
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote, unquote_to_bytes

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.textures.sharing import BESIDE, ImageFiles
from pyengine.base.files import COMMA_HINT, composed, find_beside, text_of
from pyengine.base.storage import FilePath, read_bytes
from pyengine.errors import AssetError

T = TypeVar("T")

_CHUNKS_READ = 16  # the two that matter should be first
_LARGEST_NUMBER = 3.5e38  # of a float32
_REQUIRED: Any = object()
_KINDS = {int: "a whole number", str: "text", bool: "true or false", list: "a list", dict: "an object"}
_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_DRACO = "KHR_draco_mesh_compression"
_ADDRESS = re.compile(r"[a-z][a-z\d+.-]+:|[/\\]{2}", re.IGNORECASE)  # one letter and a colon is a drive


class Entry:
    """An object of the JSON. What is missing, or of the wrong kind, is an error that says where."""

    def __init__(self, file: "GltfFile", place: str, values: object) -> None:
        self.file, self.place = file, place
        if not isinstance(values, dict):
            raise self.error("must be an object")
        self.values: dict[str, Any] = values

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) is not None

    def error(self, cause: str) -> AssetError:
        return AssetError(self.file.path, f"{self.place or 'the document'} {cause}")

    def _place_of(self, key: str) -> str:
        return f"{self.place}.{key}" if self.place else key

    def get(self, key: str, kind: type[T], default: T = _REQUIRED) -> T:
        value = self.values.get(key)
        if value is None:
            if default is _REQUIRED:
                raise self.error(f"has no {key!r}")
            return default
        value = _whole(value)
        if type(value) is not kind:
            raise self.error(f"needs {_KINDS[kind]} for {key!r}, got {value!r:.40}")
        return value

    @property
    def name(self) -> str | None:
        return composed(self.get("name", str, "")) or None

    def count(self, key: str, default: int = _REQUIRED) -> int:
        if (value := self.get(key, int, default)) < 0:
            raise self.error(f"has a negative {key!r}")
        return value

    def numbers(self, key: str, *default: float) -> list[float]:
        """As many as the default has."""
        values = self.get(key, list, list(default))
        if len(values) != len(default) or not all(type(v) in (int, float) and abs(v) < _LARGEST_NUMBER for v in values):
            hint = f"; {COMMA_HINT}" if len(values) > len(default) else ""
            raise self.error(f"needs {len(default)} finite numbers for {key!r}, got {values!r:.60}{hint}")
        return [float(value) for value in values]

    def number(self, key: str, default: float) -> float:
        return Entry(self.file, self.place, {key: [self.values.get(key, default)]}).numbers(key, default)[0]

    def child(self, key: str) -> "Entry":
        """Empty if it is missing."""
        return Entry(self.file, self._place_of(key), self.get(key, dict, {}))

    def children(self, key: str) -> list["Entry"]:
        place = self._place_of(key)
        return [Entry(self.file, f"{place}[{i}]", each) for i, each in enumerate(self.get(key, list, []))]

    def extension(self, name: str) -> "Entry | None":
        extensions = self.child("extensions")
        return extensions.child(name) if name in extensions else None

    def index(self, key: str, table: str) -> int:
        return self.checked(self.get(key, int), table)

    def indices(self, key: str, table: str) -> list[int]:
        return [self.checked(_whole(index), table) for index in self.get(key, list, [])]

    def checked(self, index: object, table: str) -> int:
        size = len(self.file.root.get(table, list, []))
        if type(index) is not int:
            raise self.error(f"needs whole numbers to refer to {table}, got {index!r:.20}")
        if not 0 <= index < size:
            raise self.error(f"refers to {table}[{index!r:.20}], which is out of range: there are {size}")
        return index

    def follow(self, key: str, table: str) -> "Entry":
        return self.file.entry(table, self.index(key, table))


def _whole(value: Any) -> Any:
    """JSON does not tell 1.0 from 1."""
    return int(value) if type(value) is float and value.is_integer() else value


class GltfFile:
    def __init__(self, path: FilePath, images: ImageFiles = BESIDE) -> None:
        self.path, self.images = path, images
        self.extensions: set[str] = set()  # that it holds, declared or not
        self._buffers: dict[str, memoryview] = {}
        self._files: dict[Path, bytes] = {}
        data = read_bytes(path)
        self._binary: memoryview | None = None
        if data.startswith(b"glTF"):
            data, self._binary = self._chunks(memoryview(data))
        elif Path(path).suffix.lower() == ".glb" and b"{" not in data[:64]:
            raise AssetError(path, "is not a GLB file, or is truncated: it does not start with 'glTF'")
        text = text_of(path, data)  # given the bytes, `json` refuses Windows-1252
        try:
            self.root = Entry(self, "", json.loads(text, strict=False, object_hook=self._note_extensions))
        except json.JSONDecodeError as error:
            cause = f"is not glTF, or is truncated or damaged: {error.msg}"
            if re.search(r"\d,\d", text[max(error.pos - 2, 0) : error.pos + 1]):
                cause += f"; {COMMA_HINT}"
            elif "escape" in error.msg:
                cause += "; write / in a path, and not a single backslash"
            raise AssetError(path, cause, error.lineno) from None
        except (UnicodeError, RecursionError, OverflowError) as error:
            raise AssetError(path, f"is not glTF, or is damaged: {error}") from None
        if "asset" not in self.root:
            raise AssetError(path, "is not glTF: it has no 'asset'")
        if not (version := str(self.root.child("asset").values.get("version", "2.0"))).startswith("2"):
            raise AssetError(path, f"is glTF {version:.20}; export it as glTF 2.0")

    def _note_extensions(self, values: dict[str, Any]) -> dict[str, Any]:
        if isinstance(extensions := values.get("extensions"), dict):
            self.extensions.update(extensions)
        return values

    def _chunks(self, data: memoryview) -> tuple[bytes, memoryview | None]:
        version, length = struct.unpack_from("<2I", data, 4) if len(data) >= 12 else (2, 12)
        if version != 2:
            raise AssetError(self.path, f"is GLB {version}; export it as glTF 2.0")
        if length > len(data):
            raise AssetError(self.path, f"is truncated: it has {len(data):,} of {length:,} bytes")
        chunks: dict[bytes, memoryview] = {}
        at = 12
        for _ in range(_CHUNKS_READ):
            if at + 8 > length:
                break
            size, kind = struct.unpack_from("<I4s", data, at)
            at += 8 + size
            if at > length:
                raise AssetError(self.path, "is truncated: a chunk runs past its end")
            chunks.setdefault(kind, data[at - size : at])
        if b"JSON" not in chunks:
            raise AssetError(self.path, "is damaged: it has no JSON chunk")
        return bytes(chunks[b"JSON"]).rstrip(b"\0"), chunks.get(b"BIN\0")

    def entry(self, table: str, index: int) -> Entry:
        return Entry(self, f"{table}[{index}]", self.root.values[table][index])

    def locate(self, entry: Entry) -> Path | None:
        """The file that its `uri` names; None if that is missing, or if it names none."""
        if (uri := entry.get("uri", str, "data:"))[:5].lower() == "data:":
            return None
        if _ADDRESS.match(unquote(uri)):
            raise entry.error(f"is at the address {uri!r:.80}; only files are read, so put it beside the model")
        find = self.images.find if entry.place.startswith("images") else find_beside
        return find(Path(self.path), unquote(uri, errors="surrogateescape")) or find(Path(self.path), uri)

    def fetch(self, entry: Entry) -> bytes | None:
        """What its `uri` holds or names; None if that is a missing file."""
        uri = entry.get("uri", str)
        if uri[:5].lower() == "data:":
            header, _, content = uri.partition(",")
            try:
                data = unquote_to_bytes(content)
                return base64.b64decode(data + b"==") if header.lower().endswith(";base64") else data
            except binascii.Error as error:
                raise entry.error(f"is truncated or damaged: {error}") from None
        if (found := self.locate(entry)) is None:
            return None
        if (found := found.resolve()) not in self._files:
            self._files[found] = read_bytes(found)
        return self._files[found]

    def _buffer(self, buffer: Entry) -> memoryview:
        if buffer.place not in self._buffers:
            data = self._binary if "uri" not in buffer and self._binary is not None else self.fetch(buffer)
            if data is None:
                raise buffer.error(f"is in the file {buffer.get('uri', str)!r}, which is missing")
            if len(data) < (length := buffer.count("byteLength", 0)):
                raise buffer.error(f"is truncated: it has {len(data):,} of {length:,} bytes")
            self._buffers[buffer.place] = memoryview(data)
        return self._buffers[buffer.place]

    def view(self, view: Entry) -> memoryview:
        data, start = self._buffer(view.follow("buffer", "buffers")), view.count("byteOffset", 0)
        if (end := start + view.count("byteLength")) > len(data):
            raise view.error(f"ends at byte {end:,} of a buffer of {len(data):,}")
        return data[start:end]

    def _rows(self, entry: Entry, component: np.dtype[Any], count: int, width: int) -> NDArray[Any]:
        view = entry.follow("bufferView", "bufferViews")
        data, start, size = self.view(view), entry.count("byteOffset", 0), width * component.itemsize
        stride = view.count("byteStride", 0) or size
        if not size <= stride <= 1024:
            raise view.error(f"has a byteStride of {stride}, for elements of {size} bytes")
        if not count:
            return np.zeros((0, width), component)
        if (end := start + (count - 1) * stride + size) > len(data):
            raise entry.error(f"ends at byte {end:,} of a buffer view of {len(data):,}")
        return np.ndarray((count, width), component, data, start, (stride, component.itemsize)).copy()

    def _raw(self, accessor: Entry, widths: tuple[int, ...]) -> NDArray[Any]:
        component, count, kind = _component(accessor), accessor.count("count"), accessor.get("type", str)
        if (width := _WIDTHS.get(kind, 0)) not in widths:
            wanted = " or ".join(name for name, each in _WIDTHS.items() if each in widths)
            raise accessor.error(f"is {kind:.20}, where {wanted} is needed")
        if "bufferView" in accessor:
            values = self._rows(accessor, component, count, width)
        elif _DRACO in self.extensions and "sparse" not in accessor:
            raise accessor.error(f"is held only in {_DRACO}, which pyengine does not read; export it without")
        else:
            values = np.zeros((count, width), component)
        if "sparse" in accessor:
            sparse = accessor.child("sparse")
            changed, indices = sparse.count("count"), sparse.child("indices")
            if changed > count:
                raise sparse.error(f"changes {changed:,} elements, which is out of range: there are {count:,}")
            rows = self._rows(indices, _component(indices), changed, 1)[:, 0]
            if rows.dtype.kind != "u" or (changed and rows.max() >= count):
                raise indices.error(f"has an index out of range: there are {count} elements")
            values[rows] = self._rows(sparse.child("values"), component, changed, width)
        return values

    def extent(self, owner: Entry, key: str) -> tuple[int, int]:
        """The rows and the numbers that an accessor claims, without reading it."""
        accessor = owner.follow(key, "accessors")
        count = accessor.count("count")
        return count, count * _WIDTHS.get(accessor.get("type", str), 1)

    def reals(self, owner: Entry, key: str, *widths: int) -> NDArray[np.float64]:
        """The accessor that `owner` names under `key`, as (count, one of widths)."""
        accessor = owner.follow(key, "accessors")
        raw = self._raw(accessor, widths)
        if raw.dtype.kind == "f":
            if not np.isfinite(raw).all():
                raise accessor.error("holds a number that is not finite")
        elif accessor.get("normalized", bool, False):
            return np.asarray(np.maximum(raw / np.iinfo(raw.dtype).max, -1.0))
        return raw.astype(np.float64)

    def wholes(self, owner: Entry, key: str, width: int, limit: int) -> NDArray[np.int32]:
        accessor = owner.follow(key, "accessors")
        raw = self._raw(accessor, (width,))
        if raw.dtype.kind != "u":
            raise accessor.error("must hold unsigned integers")
        if raw.size and raw.max() >= limit:
            raise accessor.error(f"holds the index {raw.max()}, which is out of range: there are {limit:,}")
        return raw.astype(np.int32)


def _component(entry: Entry) -> np.dtype[Any]:
    if (code := entry.get("componentType", int)) not in _COMPONENTS:
        raise entry.error(f"has the unknown componentType {code}")
    return np.dtype(_COMPONENTS[code])
