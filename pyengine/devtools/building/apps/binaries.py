"""The little that a build has to know of executable files."""

import re
import struct
from collections.abc import Iterable, Mapping
from pathlib import Path

ELF, MACH_O = b"\x7fELF\x02\x01", b"\xcf\xfa\xed\xfe"  # of 64 bits, and little-endian

_SECTION, _SEGMENT = struct.Struct("<IIQQQQIIQQ"), struct.Struct("<IIQQQQQQ")
_LOADED = 0x2  # SHF_ALLOC


def is_program(data: bytes) -> bool:
    return data.startswith((ELF, MACH_O, b"#!"))


def stripped(data: bytes) -> bytes:
    """An ELF file with only what is loaded. conda's x86-64 Python is three quarters debugging information."""
    if not data.startswith(ELF):
        return data
    segments_at, sections_at = struct.unpack_from("<QQ", data, 32)
    segment_count, _, section_count, names_index = struct.unpack_from("<4H", data, 56)
    segments = [_SEGMENT.unpack_from(data, segments_at + _SEGMENT.size * n) for n in range(segment_count)]
    sections = [list(_SECTION.unpack_from(data, sections_at + _SECTION.size * n)) for n in range(section_count)]
    if not sections:
        return data
    out = bytearray(max(offset + size for _, _, offset, _, _, size, _, _ in segments))
    for _, _, offset, _, _, size, _, _ in segments:
        out[offset : offset + size] = data[offset : offset + size]
    offset, size = sections[names_index][4:6]
    sections[names_index][4] = len(out)
    out += data[offset : offset + size] + bytes(-(len(out) + size) % 8)
    struct.pack_into("<Q", out, 40, len(out))
    for index, section in enumerate(sections):  # each keeps its number, by which the others know it
        out += _SECTION.pack(*section) if section[2] & _LOADED or index == names_index else bytes(_SECTION.size)
    return bytes(out)


def linked(binaries: Iterable[bytes], libraries: Mapping[str, Path]) -> dict[str, Path]:
    """Those of `libraries` that are needed, directly or not. Every format names a library in plain text."""
    needed: dict[str, Path] = {}
    waiting = list(binaries)
    while waiting:
        data = waiting.pop().lower()
        for name in libraries.keys() - needed.keys():
            if re.search(re.escape(name.lower().encode()) + b"\0", data):
                needed[name] = libraries[name]
                waiting.append(libraries[name].read_bytes())
    return needed


def newest_symbols(data: bytes, library: str = "GLIBC") -> tuple[int, ...]:
    """The version of a system library that an ELF file needs, such as (2, 17); () if it needs none."""
    found = re.findall(rf"{library}_(\d+(?:\.\d+)+)\0".encode(), data) if data.startswith(ELF) else []
    return max((tuple(map(int, version.split(b"."))) for version in found), default=())
