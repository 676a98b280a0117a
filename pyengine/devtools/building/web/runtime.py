"""Pyodide: CPython for browsers. Its modules' interface changes between releases, so one is pinned."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from urllib.request import urlopen

from pyengine.base.storage import read_bytes, write_atomically
from pyengine.devtools.building.tools import cache_folder
from pyengine.errors import AssetError, PlatformError

VERSION, PYTHON = "0.27.7", "3.12"
ADDRESS = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
FILES = {  # with the SHA-256 of each
    "pyodide.js": "b4cb23a53aba19c221659b9fb40a2f18281d685691dc06647fb0afd0681baf98",
    "pyodide.asm.js": "6b4c90de5b7172873f04f21884d0e9d2274e305fe32116558fe3e4fbe3618d51",
    "pyodide.asm.wasm": "a50dd1843f805a0b7c45b61037ee0d7b26dfe85efe0e18ef95a34ad24e401f5f",
    "python_stdlib.zip": "16611534726e5d8ac2bd8f926410b2dcb8d6f49aa24913463533b457a2115c16",
}
NUMPY = {
    "numpy-2.0.2-cp312-cp312-pyodide_2024_0_wasm32.whl": (
        "ebb61241d962b98b21597d7ce43b67668a6d5bab3acec4fbe958657320d7cd08"
    )
}
LOCK = json.dumps(  # it installs nothing at play
    {"info": {"abi_version": "2024_0", "arch": "wasm32", "python": "3.12.7", "version": VERSION}, "packages": {}}
).encode()
NOTICE = f"""This game runs on Pyodide {VERSION}, unchanged, under the Mozilla Public License 2.0. Its source, and the
licences of CPython, Emscripten and its other parts, are at https://github.com/pyodide/pyodide/tree/{VERSION}
""".encode()

_OR_GIVE = f"Unpack Pyodide {VERSION} from github.com/pyodide/pyodide/releases, and name its folder with --pyodide."


def fetch(names: Iterable[str], folder: Path | None) -> dict[str, Path]:
    """From a folder that the user vouches for, or else downloaded once."""
    if folder is None:
        return {name: _downloaded(name) for name in names}
    if missing := [name for name in names if not (folder / name).is_file()]:
        raise AssetError(folder, f"has no {missing[0]}. {_OR_GIVE}")
    if f'"{VERSION}"'.encode() not in read_bytes(folder / "pyodide.js"):
        raise AssetError(folder, f"holds another version of Pyodide. {_OR_GIVE}")
    return {name: folder / name for name in names}


def _downloaded(name: str) -> Path:
    path, digest = cache_folder() / f"pyodide-{VERSION}" / name, (FILES | NUMPY)[name]
    if not (path.is_file() and hashlib.sha256(read_bytes(path)).hexdigest() == digest):
        try:
            with urlopen(ADDRESS + name, timeout=60) as response:
                data = response.read()
        except OSError as error:
            raise PlatformError(f"{ADDRESS}{name} cannot be downloaded: {error}. {_OR_GIVE}") from None
        if hashlib.sha256(data).hexdigest() != digest:
            raise PlatformError(f"{ADDRESS}{name} is not the file that was expected. {_OR_GIVE}")
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, data)
    return path
