"""Puts a build in its folder, where it replaces and removes only what an earlier build left, unedited."""

import hashlib
import re
from functools import partial
from pathlib import Path

from pyengine.base.stamps import Output
from pyengine.base.storage import read_bytes, write_atomically
from pyengine.devtools.building.wheel_file import EDITED, is_as_packed
from pyengine.errors import AssetError

MARK = "Written by `pyengine build`"
LISTING, STEPS = "requirements.txt", "INSTALL.txt"

_PIN = re.compile(r"(?m)^(\S+)==(\S+?)\r?$")
_DIGEST = re.compile(r"(?m)^# (\w{64})  (\S+\.whl)\r?$")
_PLAIN_STEPS = re.compile(  # as pyengine 0.1 wrote them, with no stamp
    rf"\S+ \S+, for \S+ with Python \S+ In this folder, with no network:\n\n    .* -m venv.* env\n"
    rf"    \S+ -m pip install.* -r requirements\.txt\n    \S+\n\n(These have no wheel(.+\n){{4}}\n)?{MARK}\.\n".encode()
)


def check_is_folder(folder: Path) -> None:
    if not next(place for place in (folder.absolute(), *folder.absolute().parents) if place.exists()).is_dir():
        raise AssetError(folder, "cannot be written: it is a file, or inside one")


def check_destination(folder: Path) -> None:
    check_is_folder(folder)
    for name, output in _outputs(folder).items() if folder.exists() else ():
        if (folder / name).is_file() and MARK.encode() not in read_bytes(folder / name):
            raise AssetError(folder / name, "was not written by a build, so it will not be replaced; choose another -o")
        output.check(folder / name)


def check_wheels(stage: Path, folder: Path) -> None:
    ours = _earlier_wheels(folder)
    for path in stage.glob("*.whl"):
        there = folder / path.name
        if there.exists() and there not in ours and read_bytes(there) != read_bytes(path):
            raise AssetError(there, EDITED)


def deliver(stage: Path, folder: Path) -> None:
    check_destination(folder)
    check_wheels(stage, folder)
    ours, outputs = _earlier_wheels(folder), _outputs(folder)
    # A wheel that someone put here stays theirs, even if this build uses it.
    new = [
        path for path in sorted(stage.glob("*.whl")) if folder / path.name in ours or not (folder / path.name).exists()
    ]
    listing = read_bytes(stage / LISTING) + "".join(f"# {_digest(path)}  {path.name}\n" for path in new).encode()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path in new:
            write_atomically(folder / path.name, read_bytes(path))
        outputs[STEPS].write(folder / STEPS, read_bytes(stage / STEPS))
        outputs[LISTING].write(folder / LISTING, listing)
        for path in ours:
            if not (stage / path.name).exists():
                path.unlink()
    except OSError as error:
        raise AssetError(folder, f"cannot be written: {error.strerror}") from None


def _outputs(folder: Path) -> dict[str, Output]:
    def remark(stamp: bytes) -> bytes:
        return b"# %s\n" % stamp

    return {
        LISTING: Output("a build's list of wheels", b"#", remark, len, partial(_is_plain_listing, folder)),
        STEPS: Output("a build's instructions", b"", remark, len, lambda data: bool(_PLAIN_STEPS.fullmatch(data))),
    }


def _is_plain_listing(folder: Path, data: bytes) -> bool:
    pins = {"==".join(path.name.split("-")[:2]) for path in folder.glob("*.whl")}
    lines = set(data.decode(errors="replace").splitlines()) - {f"# {MARK}", "--no-index", "--find-links ."}
    return lines <= pins or (not pins and all(map(_PIN.match, lines)))


def _earlier_wheels(folder: Path) -> set[Path]:
    text = read_bytes(folder / LISTING).decode(errors="replace") if (folder / LISTING).is_file() else ""
    wheels = list(folder.glob("*.whl"))
    if "pyengine-stamp" in text:
        digests = {name: digest for digest, name in _DIGEST.findall(text)}
        return {path for path in wheels if path.name in digests and digests[path.name] == _digest(path)}
    return {path for path in wheels if tuple(path.name.split("-")[:2]) in _PIN.findall(text) and is_as_packed(path)}


def _digest(path: Path) -> str:
    return hashlib.sha256(read_bytes(path)).hexdigest()
