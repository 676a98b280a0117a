"""The file of baked results. docs/formats.md describes it."""

import json
import math
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from pyengine.base import limits
from pyengine.base.storage import FilePath, read_bytes
from pyengine.errors import AssetError

try:  # hashlib's is this one, but hashlib also loads OpenSSL, which takes megabytes
    from _blake2 import blake2b
except ImportError:
    from hashlib import blake2b

FORMAT = 1

_MARK = re.compile(rb"pyengine bake ([1-9]\d{0,8})\b")
_TYPES = ("|u1", "<i4", "<f4", "<f8", "|b1")


class Bake:
    """Packed results by key. One that was loaded counts what it lacked, and keeps no more."""

    def __init__(self) -> None:
        self.path: Path | None = None
        self.lacked = Counter[str]()  # by step
        self._entries: dict[str, bytes | memoryview] = {}

    @classmethod
    def load(cls, path: FilePath) -> "Bake":
        data, bake = read_bytes(path), cls()
        if not (mark := _MARK.match(data)):
            raise AssetError(path, "is not a file of baked assets")
        if (version := int(mark[1])) > FORMAT:
            raise AssetError(path, f"has format {version}; this pyengine reads up to {FORMAT}, so upgrade it")
        first_line = data[: data.find(b"\n") + 1]
        body = memoryview(data)[len(first_line) :]
        if first_line != _first_line(body):
            raise AssetError(path, "is damaged: its checksum is wrong")
        try:
            at = data.index(b"\n", len(first_line)) + 1
            for key, size in json.loads(data[len(first_line) : at]).items():
                bake._entries[key] = memoryview(data)[at : at + size]
                at += size
        except (ValueError, TypeError, AttributeError, RecursionError):
            at = -1
        if at != len(data):
            raise AssetError(path, "is damaged: its list of entries is wrong")
        bake.path = Path(path)
        return bake

    def to_bytes(self) -> bytes:
        entries = dict(sorted(self._entries.items()))
        body = b"".join([_json_line({key: len(entry) for key, entry in entries.items()}), *entries.values()])
        return _first_line(body) + body

    @staticmethod
    def key(step: str, inputs: object) -> str:
        digest = blake2b(digest_size=16)
        for piece in _pieces(inputs):
            digest.update(piece)
        return f"{step}/{digest.hexdigest()}"

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def counts(self) -> Counter[str]:
        """Of the entries, by step."""
        return Counter(key.partition("/")[0] for key in self._entries)

    def add(self, key: str, result: object) -> None:
        if self.path is None:
            self._entries[key] = zlib.compress(b"".join(_pieces(result)))
        else:
            self.lacked[key.partition("/")[0]] += 1

    def read(self, key: str) -> Any:
        """Raises ValueError, TypeError, LookupError or ArithmeticError if the entry is damaged."""
        at = 0

        def array(entry: dict[str, Any]) -> Any:
            nonlocal at
            if entry["type"] not in _TYPES or not all(type(side) is int and side >= 0 for side in entry["shape"]):
                raise ValueError("an array has an unknown type or shape")
            values = np.frombuffer(data, entry["type"], math.prod(entry["shape"]), at).reshape(entry["shape"])
            at += values.nbytes
            return values.copy()  # which is aligned

        try:
            data = zlib.decompressobj().decompress(self._entries[key], limits.FILE_BYTES)
            at = data.index(b"\n") + 1
            return json.loads(data[:at], object_hook=array)
        except (zlib.error, RecursionError) as error:
            raise ValueError(error) from None


def _first_line(body: bytes | memoryview) -> bytes:
    return b"pyengine bake %d %08x\n" % (FORMAT, zlib.crc32(body))


def _json_line(value: object, **options: Any) -> bytes:
    return json.dumps(value, separators=(",", ":"), **options).encode() + b"\n"


def _pieces(value: object) -> list[Any]:
    """A line of JSON in which each object stands for an array, and then the bytes of those arrays."""
    buffers = []

    def describe(given: Any) -> object:
        values = np.frombuffer(given, np.uint8) if isinstance(given, bytes) else np.ascontiguousarray(given)
        buffers.append(values.reshape(-1).view(np.uint8).data)
        return {"type": values.dtype.str, "shape": values.shape}

    return [_json_line(value, default=describe), *buffers]
