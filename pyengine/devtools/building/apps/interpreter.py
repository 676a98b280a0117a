"""An app's own Python: conda-forge's, less what a game does not use."""

import json
import re
import shutil
import sys
import zipfile
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from hashlib import sha256
from pathlib import Path

from pyengine.devtools.building import conda
from pyengine.devtools.building.apps.archive import zipped
from pyengine.devtools.building.apps.binaries import linked, stripped
from pyengine.devtools.building.apps.bytecode import Compiler
from pyengine.devtools.building.shipment import HOST_PYTHON
from pyengine.devtools.building.targets import Target, host_target
from pyengine.devtools.building.tools import cache_folder, drafted
from pyengine.errors import PlatformError

LEFT_OUT = ("curses", "idlelib", "tkinter", "turtle", "turtledemo")  # they need a terminal, or Tcl

_NEVER = (
    *LEFT_OUT, "__pycache__", "config-3*", "distutils", "ensurepip", "lib-dynload", "lib2to3", "pydoc_data",
    "site-packages", "test", "tests", "venv", "_crypt", "_ctypes_test", "_curses*", "_msi", "_sysconfigdata_*conda*",
    "_test*", "_tkinter", "_uuid", "_xx*", "nis", "ossaudiodev", "readline", "xx*",
)  # fmt: skip
_IF_MENTIONED = {  # these bring large libraries
    rb"\b(ssl|https?|pbkdf2_hmac|scrypt)\b": ("_ssl", "_hashlib"),
    rb"\bsqlite3\b": ("_sqlite3", "sqlite3"),
}
_FROM_THE_SYSTEM = ("libpython", "ucrt")  # no module should bring the first, and Windows has the second
_WORD = (".docx", ".rtf")  # copies of a licence that is there as text too
_LIBRARIES = ("lib/*.so*", "lib/*.dylib", "Library/bin/*.dll")


class Interpreter:
    """Making one fetches its packages, which is all that can fail."""

    def __init__(self, target: Target, version: str, *, with_bullet: bool) -> None:
        self._version, self._windows = version, target.system == "windows"
        self._packages = conda.packages(str(target.conda_platform), f"python={version}")
        if with_bullet:
            try:
                self._packages = conda.packages(str(target.conda_platform), f"python={version}", "pybullet")
            except conda.NoSuchPackageError as error:
                advice = "Use Box2D or the engine's own collision there, or leave that target out. Nothing was built."
                raise PlatformError(f"The game uses Bullet, and {error} {advice}") from None
        self.library = "Lib" if self._windows else f"lib/python{version}"
        self.site = f"{self.library}/site-packages"
        self.program = f"python{version.replace('.', '')}.dll" if self._windows else f"bin/python{version}"
        self.compiler = Compiler(_on_this_machine(version), version)
        self._used = {"python"}

    def files(self, scripts: bytes, others: Iterable[bytes], not_bundled: Iterable[str] = ()) -> dict[str, bytes]:
        """By their paths within the runtime's folder. `others` are modules from wheels, which may need a library."""
        python, tag = self._packages["python"], self._version.replace(".", "")
        unused = [
            *_NEVER,
            *(name for cue, names in _IF_MENTIONED.items() if not re.search(cue, scripts) for name in names),
        ]
        modules = python.glob("DLLs/*.pyd" if self._windows else f"{self.library}/lib-dynload/*.so")
        paths = {path.relative_to(python).as_posix(): path for path in modules if not _is_among(path.name, unused)}
        paths |= {name: python / name for name in (self.program, *["python3.dll"] * self._windows)}
        paths |= dict(self._bullet())
        files = {name: stripped(path.read_bytes()) for name, path in paths.items()}
        libraries = {path.name: path for path in self._libraries() if not path.name.startswith(tuple(not_bundled))}
        for name, path in linked([*files.values(), *(others if self._windows else ())], libraries).items():
            files[name if self._windows else f"lib/{name}"] = stripped(path.read_bytes())
            self._used |= {owner for owner, folder in self._packages.items() if path.is_relative_to(folder)}
        if "_ssl" not in unused and not self._windows:
            files["cacert.pem"] = (self._packages["ca-certificates"] / "ssl/cacert.pem").read_bytes()
            self._used.add("ca-certificates")
        if self._windows:  # this also keeps it from reading the registry
            files[f"python{tag}._pth"] = f"python{tag}.zip\n.\nDLLs\n{self.site}\n".encode()
        return files | {f"{'' if self._windows else 'lib/'}python{tag}.zip": self._standard_library(unused)}

    def licences(self) -> dict[str, bytes]:
        """Of the packages that `files` took from."""
        found: dict[str, bytes] = {}
        for name in self._used:
            info = self._packages[name] / "info"
            texts = [path for path in info.glob("licenses/**/*") if path.is_file() and path.suffix.lower() not in _WORD]
            named = json.loads((info / "index.json").read_bytes()).get("license", "")  # such as the public domain
            found |= {f"{name}-{path.name}": path.read_bytes() for path in texts} or {f"{name}-LICENSE": named.encode()}
        return found

    def _libraries(self) -> Iterator[Path]:
        for name, folder in self._packages.items():
            for pattern in _LIBRARIES if name not in _FROM_THE_SYSTEM else ():
                yield from (path for path in folder.glob(pattern) if path.is_file() and "python" not in path.name)

    def _bullet(self) -> Iterator[tuple[str, Path]]:
        if folder := self._packages.get("pybullet"):
            self._used.add("pybullet")
            yield from ((f"{self.site}/{path.name}", path) for path in (folder / self.site).glob("pybullet.*"))

    def _standard_library(self, unused: list[str]) -> bytes:
        """As a zip that is not compressed, so that Python can read it before it has zlib. It is compiled once."""
        python = self._packages["python"]
        cached = cache_folder() / "libraries" / f"{python.name}-{sha256(repr(unused).encode()).hexdigest()[:12]}"
        if not cached.is_dir():
            names = (path.relative_to(python / self.library) for path in (python / self.library).rglob("*.py"))
            kept = [name for name in names if not any(_is_among(part, unused) for part in name.parts)]
            sources = {name.as_posix(): (python / self.library / name).read_bytes() for name in kept}
            with drafted(cached) as draft:
                draft.mkdir()
                (draft / "library.zip").write_bytes(zipped(self.compiler.instead(sources), zipfile.ZIP_STORED))
        return (cached / "library.zip").read_bytes()


def _is_among(file: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(file.partition(".")[0], pattern) for pattern in patterns)


def _on_this_machine(version: str) -> str:
    """Bytecode differs between versions."""
    if version == HOST_PYTHON:
        return sys.executable
    if (host := host_target()) is None or host.conda_platform is None:
        raise PlatformError(
            f"This machine can build an app only for its own Python, {HOST_PYTHON}; leave out --python."
        )
    folder = conda.packages(host.conda_platform, f"python={version}")["python"]
    return shutil.which(f"python{version}", path=folder / "bin") or str(folder / "python.exe")
