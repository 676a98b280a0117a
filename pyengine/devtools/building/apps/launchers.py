"""Compiles the small program that a player double-clicks."""

import io
import json
import struct
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL.Image import Image, Resampling

from pyengine.devtools.building.targets import Target
from pyengine.devtools.building.tools import run

_ZIG_TARGETS = {
    "linux-x86_64": "x86_64-linux-gnu.2.17",
    "linux-aarch64": "aarch64-linux-gnu.2.17",
    "windows-amd64": "x86_64-windows-gnu",
    "macos-arm64": "aarch64-macos.11.0",
}
_WITHOUT_A_CONSOLE = (
    "-nostdlib", "-fno-stack-protector", "-fno-builtin", "-lkernel32", "-lshell32", "-luser32",
    "-Wl,--subsystem,windows", "-Wl,--entry=WinMainCRTStartup",
)  # fmt: skip
_ICON, _ICON_GROUP, _ICON_SIDES = 3, 14, (16, 32, 48, 256)


def launcher(target: Target, python: str, module: str, icon: Image) -> bytes:
    """`python` is the interpreter's path from the launcher's folder."""
    windows = target.system == "windows"
    source = Path(__file__).with_name(f"launcher_{'windows' if windows else 'posix'}.c")
    options = ["-target", _ZIG_TARGETS[target.name], "-Os", "-s", "-g0", "-fno-sanitize=undefined"]
    options += [f"-DPYTHON={json.dumps(python.replace('/', chr(92)) if windows else python)}", f'-DMODULE="{module}"']
    with TemporaryDirectory(prefix="pyengine-") as scratch:
        if windows:
            Path(scratch, "icon.res").write_bytes(_icon_resources(icon))
            headers = Path(import_module("ziglang").__path__[0], "lib/libc/include/any-windows-any")
            options += ["-isystem", str(headers), "icon.res", *_WITHOUT_A_CONSOLE]
        command = sys.executable, "-m", "ziglang", "cc", str(source), *options, "-o", "launcher.exe"
        run(f"Compiling the launcher for {target.name}", *command, folder=Path(scratch))
        return Path(scratch, "launcher.exe").read_bytes()


def encoded(picture: Image, kind: str = "PNG") -> bytes:
    picture.save(data := io.BytesIO(), kind)
    return data.getvalue()


def _icon_resources(icon: Image) -> bytes:
    """A .res file. Explorer and pyglet's window both take group 1."""

    def resource(kind: int, number: int, data: bytes) -> bytes:
        header = struct.pack("<II4H16x", len(data), 32, 0xFFFF, kind, 0xFFFF, number)
        return header + data + bytes(-len(data) % 4)

    parts, group = [resource(0, 0, b"")], struct.pack("<3H", 0, 1, len(_ICON_SIDES))
    for number, side in enumerate(_ICON_SIDES, 1):
        image = encoded(icon.resize((side, side), Resampling.LANCZOS))
        parts.append(resource(_ICON, number, image))
        group += struct.pack("<4B2HIH", side % 256, side % 256, 0, 0, 1, 32, len(image), number)
    return b"".join([*parts, resource(_ICON_GROUP, 1, group)])
