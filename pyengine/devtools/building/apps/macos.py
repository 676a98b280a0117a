"""Lays out an .app and signs it ad hoc, as `codesign --sign -` would. macOS calls a bundle with no seal damaged.

Python and its modules lie among the resources, and keep the signatures that they came with.
"""

import plistlib
import struct
from collections.abc import Mapping
from hashlib import sha1, sha256

from pyengine.devtools.building.apps.archive import under

RUNTIME = "../Resources/runtime"  # from the launcher

_SEGMENT, _SIGNATURE = 0x19, 0x1D  # load commands
_PAGE_BITS, _AD_HOC, _SHA256, _MAIN_BINARY = 12, 0x2, 2, 0x1
_DIRECTORY = struct.Struct(">9I4BIIIIQQQQ")  # of version 0x20400
_NO_REQUIREMENTS, _NO_CERTIFICATE = struct.pack(">3I", 0xFADE0C01, 12, 0), struct.pack(">2I", 0xFADE0B01, 8)


def bundle(name: str, title: str, version: str, launcher: bytes, resources: Mapping[str, bytes]) -> dict[str, bytes]:
    """By their paths within the .app. `resources` has icon.icns."""
    identifier = f"games.pyengine.{name}"
    info = {"CFBundleExecutable": name, "CFBundleIdentifier": identifier, "CFBundleName": title}
    info |= {"CFBundleVersion": version, "CFBundleShortVersionString": version, "CFBundleIconFile": "icon.icns"}
    info |= {"CFBundlePackageType": "APPL", "LSMinimumSystemVersion": "11.0"}
    files = under("Resources", resources)
    seal = {
        "files": {path: sha1(content).digest() for path, content in files.items()},
        "files2": {path: {"hash2": sha256(content).digest()} for path, content in files.items()},
        "rules": {"^Resources/": True},
        "rules2": {
            "^.*": True,
            "^Resources/": {"weight": 20.0},
            "^MacOS/": {"nested": True, "weight": 10.0},
            r"^Info\.plist$": {"omit": True, "weight": 20.0},
            r"^(.*/)?\.DS_Store$": {"omit": True, "weight": 2000.0},
        },
    }
    sealed = plistlib.dumps(info | {"NSHighResolutionCapable": True}), _NO_REQUIREMENTS, plistlib.dumps(seal)
    files |= {"Info.plist": sealed[0], "_CodeSignature/CodeResources": sealed[2]}
    return under("Contents", files | {f"MacOS/{name}": _signed(launcher, identifier.encode() + b"\0", sealed)})


def _signed(program: bytes, identifier: bytes, sealed: tuple[bytes, ...]) -> bytes:
    """Replaces the linker's signature, which is at the end. `sealed` is what the special slots -1, -2, ... hash."""
    commands, at = {}, 32
    for _ in range(struct.unpack_from("<I", program, 16)[0]):
        kind, size, name = struct.unpack_from("<II16s", program, at)
        commands[name.rstrip(b"\0") if kind == _SEGMENT else kind], at = at, at + size
    (end,) = struct.unpack_from("<I", program, commands[_SIGNATURE] + 8)
    pages = range(0, end, 1 << _PAGE_BITS)
    hashes_at = _DIRECTORY.size + len(identifier) + 32 * len(sealed)
    length = hashes_at + 32 * len(pages)
    offsets = 36, 36 + length, 36 + length + len(_NO_REQUIREMENTS)
    total = offsets[2] + len(_NO_CERTIFICATE)

    code = bytearray(program[:end])  # the header is hashed too, so it is told the new sizes first
    struct.pack_into("<I", code, commands[_SIGNATURE] + 12, total)
    (start,) = struct.unpack_from("<Q", code, commands[b"__LINKEDIT"] + 40)
    struct.pack_into(
        "<3Q", code, commands[b"__LINKEDIT"] + 32, -((start - end - total) >> 14) << 14, start, end + total - start
    )
    text = struct.unpack_from("<2Q", code, commands[b"__TEXT"] + 40)
    counts = hashes_at, _DIRECTORY.size, len(sealed), len(pages), end, 32, _SHA256, 0, _PAGE_BITS
    directory = _DIRECTORY.pack(0xFADE0C02, length, 0x20400, _AD_HOC, *counts, 0, 0, 0, 0, 0, *text, _MAIN_BINARY)
    hashed = [*reversed(sealed), *(bytes(code[page : page + (1 << _PAGE_BITS)]) for page in pages)]
    index = struct.pack(">9I", 0xFADE0CC0, total, 3, 0, offsets[0], 2, offsets[1], 0x10000, offsets[2])
    hashes = b"".join(sha256(each).digest() for each in hashed)
    return bytes(code) + index + directory + identifier + hashes + _NO_REQUIREMENTS + _NO_CERTIFICATE
