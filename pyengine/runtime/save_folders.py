"""Gives each game a folder of its own for its saves."""

import os
import re
import sys
import zlib
from contextlib import suppress
from itertools import count
from pathlib import Path

from pyengine.base.files import composed
from pyengine.base.home import Home

_LONGEST_NAME = 255  # bytes
_CLAIM = ".script"


def _data_folder() -> Path:
    """Not platformdirs: it adds 1 MiB to a game's memory, and saves must not move when its rules change."""
    if sys.platform == "win32":
        return Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share").absolute()


def shared_folder() -> Path:
    """Where release 0.1 kept every game's saves. They are read until the game writes its own."""
    return _data_folder() / "pyengine"


def game_folder(home: Home) -> Path:
    """By the game's name. Of two scripts that merely happen to have one name, the second gets "name 2"."""
    from pyengine.runtime.project_file import SCRIPT, declared_name, game_name

    script = home.script or Path(getattr(sys.modules.get("__main__"), "__file__", None) or SCRIPT).absolute()
    name = re.sub(r'[\0-\x1f<>:"/\\|?*]|^\.|[. ]$', "_", composed(home.name or game_name(script)).lower()) or "game"
    folders = (_data_folder() / "pyengine-games" / file_name(f"{name} {n}" if n > 1 else name) for n in count(1))
    if home.name or home.script is None or declared_name(script):
        return next(folders)
    orphans = dict[Path, int]()
    while (folder := next(folders)).is_dir():
        if (claimant := _claimant(folder)) == script:
            return folder
        if claimant is None or not claimant.exists():
            orphans[folder] = len(set(claimant.parts if claimant else ()).intersection(script.parts))
    # A folder whose script is gone is this game's, from before it was moved: of several, the one most like it.
    folder = max(orphans, key=orphans.__getitem__, default=folder)
    with suppress(OSError):  # the first write will say so
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _CLAIM).write_bytes(os.fsencode(script))
    return folder


def _claimant(folder: Path) -> Path | None:
    try:
        return Path(os.fsdecode((folder / _CLAIM).read_bytes()))
    except OSError:
        return None


def file_name(name: str) -> Path:
    """In UTF-8 whatever the locale, and with no part too long for a disk."""
    parts = [part.encode(errors="surrogateescape") for part in name.split("/")]
    for index, part in enumerate(parts):
        if len(part) > _LONGEST_NAME:
            parts[index] = b"%08x %s" % (zlib.crc32(part), part[-200:].decode(errors="ignore").encode())
    return Path(*map(os.fsdecode, parts))
