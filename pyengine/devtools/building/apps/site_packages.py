"""Chooses, from the wheels of a game, the files that play needs."""

import re
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase

from pyengine.devtools.building.apps.bytecode import Compiler
from pyengine.devtools.building.wheel_file import Wheel

_NEVER = (
    "*.pyi", "*.pxd", "*.h", "*.a", "*.lib", "*/py.typed", "*.data/*", "numpy/*/tests/*", "numpy/tests/*",
    "numpy/f2py/*", "pyengine/testing*", "pyengine/__main__.py", "pyengine/platforms/toolchains/*",
)  # fmt: skip
_UNLESS_MENTIONED = {  # by the game's scripts, or by libraries of its own
    b"cffi": ("cffi/*", "pycparser/*"),
    b"examples": ("pyengine/examples/*",),
    b"miniaudio": ("miniaudio.py",),
    b"pyglet": tuple(f"pyglet/{part}/*" for part in ("experimental", "font", "gui", "media", "model", "text")),
}
_OF_ONE_SYSTEM = {
    "linux": ("pyglet/*/x11/*", "pyglet/*/xlib/*", "pyglet/input/linux/*"),
    "windows": ("pyglet/*/win32/*",),
    "macos": ("pyglet/*/darwin/*", "pyglet/*/cocoa/*", "pyglet/input/macos/*"),
}
_LICENCE = re.compile(r"(?i)licen[cs]e|copying|notice|authors")


def for_play(wheel: Wheel, system: str, scripts: bytes, left_out: Iterable[str]) -> dict[str, bytes]:
    """`left_out` are more patterns. A wheel's .data/purelib and platlib belong with its other files."""
    unused = [
        *_NEVER,
        *left_out,
        *(each for cue, some in _UNLESS_MENTIONED.items() if cue not in scripts for each in some),
    ]
    unused += (each for other, some in _OF_ONE_SYSTEM.items() if other != system for each in some)
    files = {re.sub(r"^[^/]+\.data/(pure|plat)lib/", "", name): content for name, content in wheel.files.items()}
    return {name: content for name, content in files.items() if not any(fnmatchcase(name, each) for each in unused)}


def installed(wheels: Collection[Wheel], own: Collection[str], compiler: Compiler) -> dict[str, bytes]:
    """The wheels named in `own` keep their sources, for a crash's log and for libraries that read theirs."""
    files: dict[str, bytes] = {}
    for has_sources, compile_all in ((True, compiler.beside), (False, compiler.instead)):
        chosen = [wheel for wheel in wheels if (wheel.name in own) == has_sources]
        files |= compile_all({name: content for wheel in chosen for name, content in wheel.files.items()})
    for wheel in wheels:  # a library may ask for its own version
        files[f"{wheel.name.replace('-', '_')}-{wheel.version}.dist-info/METADATA"] = wheel.info["METADATA"]
    return files


def licences(wheel: Wheel) -> dict[str, bytes]:
    """A wheel that has no file of its own at least names its licence in its metadata."""
    found = {name.removeprefix("licenses/"): text for name, text in wheel.info.items() if _LICENCE.search(name)}
    return {
        f"{wheel.name}-{name.replace('/', '-')}": text
        for name, text in (found or {"METADATA": wheel.info["METADATA"]}).items()
    }
