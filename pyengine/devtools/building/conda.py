"""Fetches packages from conda-forge, each into a folder of its own.

They are unpacked and never installed. Installing would write the builder's path into them, which also breaks a macOS
signature.
"""

import asyncio
import json
import os
import sys
from hashlib import sha256
from pathlib import Path

from pyengine.base.storage import write_atomically
from pyengine.devtools.building.tools import cache_folder, drafted, require_extra, run
from pyengine.errors import PlatformError

_OLDEST_SYSTEMS = {"__glibc": "2.28", "__linux": "4.4", "__osx": "11.0", "__unix": "0", "__win": "10"}
_WITH_AN_ADDITION = ("libcxx", "libstdcxx")  # of all that it depends on; its libraries for windows and NumPy are unused


class NoSuchPackageError(PlatformError):
    pass


def packages(platform: str, python: str, addition: str = "") -> dict[str, Path]:
    """A Python such as "python=3.11" with its libraries, and one more package for it. Only the first call downloads."""
    channel = os.environ.get("PYENGINE_CONDA_CHANNEL") or "conda-forge"
    key = sha256(f"{channel} {python} {addition}".encode()).hexdigest()[:12]
    listing = cache_folder() / "conda" / platform / f"{key}.json"
    if not (listing.is_file() and all(path.is_dir() for path in _listed(listing).values())):
        purpose = f"Fetching {addition or python} for {platform} from {channel}"
        require_extra(purpose, "rattler")
        listing.parent.mkdir(parents=True, exist_ok=True)
        lines: list[str] = []
        try:
            run(purpose, sys.executable, "-m", __name__, listing, channel, python, addition, on_line=lines.append)
        except PlatformError:
            kind, _, cause = "".join(lines[-1:]).strip().partition(": ")
            if kind == "SolverError":
                raise NoSuchPackageError(f"{channel} has no {addition or python} for {platform}.") from None
            raise PlatformError(f"{purpose} failed ({cause or kind}). Check the network, and build again.") from None
    return _listed(listing)


def _listed(listing: Path) -> dict[str, Path]:
    return {name: listing.with_name(folder) for name, folder in json.loads(listing.read_bytes()).items()}


async def _download(listing: Path, channel: str, python: str, addition: str) -> None:
    from rattler import BuildString, Client, Gateway, GenericVirtualPackage, PackageName, Subdir, Version, solve
    from rattler.package_streaming import download_and_extract

    gateway, platforms = Gateway(listing.parent.with_name("index")), [Subdir(listing.parent.name), Subdir("noarch")]
    systems = [GenericVirtualPackage(PackageName(n), Version(v), BuildString("0")) for n, v in _OLDEST_SYSTEMS.items()]
    records = await solve([channel], [python], gateway, platforms, virtual_packages=systems)
    if addition:
        wanted = {addition, *_WITH_AN_ADDITION, *(record.name.normalized for record in records)}
        records = await solve([channel], [python, addition], gateway, platforms, virtual_packages=systems)
        records = [record for record in records if record.name.normalized in wanted]
    folders = {
        record.name.normalized: f"{record.name.normalized}-{record.version}-{record.build}" for record in records
    }

    async def unpack(url: str, digest: bytes | None, folder: Path) -> None:
        if not folder.is_dir():
            with drafted(folder) as draft:
                await download_and_extract(Client(), url, draft, digest)

    await asyncio.gather(*(unpack(r.url, r.sha256, listing.with_name(folders[r.name.normalized])) for r in records))
    write_atomically(listing, json.dumps(folders).encode())


if __name__ == "__main__":  # in a process of its own, as rattler's threads can abort one that ends in the usual way
    try:
        asyncio.run(_download(Path(sys.argv[1]), *sys.argv[2:]))
    except Exception as error:
        print(f"{type(error).__name__}: {' '.join(str(error).split())}", flush=True)
        os._exit(1)
    os._exit(0)
