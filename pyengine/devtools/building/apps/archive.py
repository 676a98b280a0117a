"""Writes zips. The same files always give the same bytes."""

import io
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path

from pyengine.base.stamps import STAMP_LENGTH, ZIP_SIGNATURE, Output
from pyengine.devtools.building.apps.binaries import is_program
from pyengine.devtools.building.delivery import check_is_folder

DOWNLOAD = Output("a game's zip", ZIP_SIGNATURE, lambda stamp: stamp)  # the stamp is the zip's comment

_UNIX = 3


def zipped(files: Mapping[str, bytes], compression: int = zipfile.ZIP_DEFLATED) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = _UNIX, (0o100755 if is_program(content) else 0o100644) << 16
            archive.writestr(entry, content, compression)
    return packed.getvalue()


def for_download(files: Mapping[str, bytes]) -> bytes:
    """With room for `DOWNLOAD`'s stamp."""
    return zipped(files)[:-2] + STAMP_LENGTH.to_bytes(2, "little")


def check_download(path: Path) -> None:
    check_is_folder(path.parent)
    if path.parent.exists():
        DOWNLOAD.check(path)


def save_download(path: Path, files: Mapping[str, bytes], say: Callable[[str], None]) -> None:
    data = for_download(files)
    path.parent.mkdir(parents=True, exist_ok=True)
    DOWNLOAD.write(path, data)
    say(f"Built {path} ({len(data) / 1e6:.1f} MB).")


def under(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}
