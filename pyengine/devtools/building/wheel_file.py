"""Reads and writes wheels. The `wheel` package offers only commands: its classes are not a public interface."""

import base64
import csv
import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from packaging.metadata import parse_email
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from pyengine.base.storage import write_atomically
from pyengine.errors import AssetError

EDITED = "is not as a build left it, so pyengine will not overwrite it; move it"

_FAULTS = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass
class Wheel:
    name: str
    version: str
    tag: str  # as in the file's name
    files: dict[str, bytes]
    info: dict[str, bytes]  # the files of the .dist-info folder

    @classmethod
    def read(cls, path: Path, *, only_info: bool = False) -> "Wheel":
        files, info = {}, {}
        try:
            name, version, _, _ = parse_wheel_filename(path.name)
            with zipfile.ZipFile(path) as archive:
                for entry in archive.namelist():
                    folder, _, rest = entry.partition("/")
                    if folder.endswith(".dist-info") and not entry.endswith("/"):
                        info[rest] = archive.read(entry)
                    elif not (only_info or entry.endswith("/")):
                        files[entry] = archive.read(entry)
        except _FAULTS as error:
            raise AssetError(path, f"cannot be read as a wheel: {getattr(error, 'strerror', error)}") from None
        if "METADATA" not in info:
            raise AssetError(path, "cannot be read as a wheel: it has no METADATA")
        return cls(name, str(version), "-".join(path.stem.split("-")[-3:]), files, info)

    @property
    def requirements(self) -> list[Requirement]:
        return [Requirement(line) for line in parse_email(self.info["METADATA"])[0].get("requires_dist", [])]

    def without(self, is_dropped: Callable[[Requirement], bool]) -> "Wheel":
        """With fewer requirements."""

        def kept(line: re.Match[bytes]) -> bytes:
            return b"" if is_dropped(Requirement(line[1].decode())) else line[0]

        metadata = re.sub(rb"(?m)^Requires-Dist: ([^\r\n]+)\r?\n?", kept, self.info["METADATA"])
        return replace(self, info=self.info | {"METADATA": metadata})

    def labelled(self) -> "Wheel":
        """With a digest of its files as a local version.

        pip then replaces an earlier build, and a public index, which has no local versions, cannot stand in for it.
        """
        listing = "".join(f"{name},{_digest(content)}\n" for name, content in sorted(self.files.items()))
        digest = hashlib.sha256(listing.encode() + self.info["METADATA"]).hexdigest()
        version = f"{self.version.partition('+')[0]}+h{digest[:8]}"
        metadata = re.sub(rb"(?m)^Version: \S+", f"Version: {version}".encode(), self.info["METADATA"], count=1)
        return replace(self, version=version, info=self.info | {"METADATA": metadata})

    def write(self, folder: Path, compression: int = zipfile.ZIP_DEFLATED) -> Path:
        """The same files always give the same bytes."""
        stem = f"{canonicalize_name(self.name).replace('-', '_')}-{self.version}"
        info = {f"{stem}.dist-info/{name}": content for name, content in self.info.items() if name != "RECORD"}
        files, record, packed = dict(sorted(self.files.items())) | info, io.StringIO(), io.BytesIO()
        rows = [(name, f"sha256={_digest(content)}", len(content)) for name, content in files.items()]
        csv.writer(record, lineterminator="\n").writerows([*rows, (f"{stem}.dist-info/RECORD", "", "")])
        files[f"{stem}.dist-info/RECORD"] = record.getvalue().encode()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, content in files.items():
                entry = zipfile.ZipInfo(name)
                entry.external_attr = 0o100644 << 16
                archive.writestr(entry, content, compression)
        path = folder / f"{stem}-{self.tag}.whl"
        write_atomically(path, packed.getvalue())
        return path


def is_as_packed(path: Path) -> bool:
    """Whether a wheel holds just what its RECORD lists."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if not name.endswith("/")]
            record = min((name for name in names if name.endswith(".dist-info/RECORD")), key=len)
            listed = {row[0]: row[1] for row in csv.reader(archive.read(record).decode().splitlines()) if row[1:]}
            return listed == {name: f"sha256={_digest(archive.read(name))}" for name in names} | {record: ""}
    except _FAULTS:
        return False


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
