"""Fetches other machines' Pythons, through the package managers that this machine is set up to use."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pyengine.devtools.building.targets import Target
from pyengine.devtools.building.tools import cache_folder, require, run

OLDEST_PYTHON = "3.11"


@contextmanager
def drafted(folder: Path) -> Iterator[Path]:
    """A path to fill, which becomes `folder` once it is whole, with scratch space beside it."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        yield Path(scratch, folder.name)
        if not folder.exists():
            Path(scratch, folder.name).rename(folder)


def install_from_conda(platform: str, folder: Path, *arguments: str) -> None:
    """py-rattler would spare the user micromamba, but its wheel is 21 to 45 MiB, and it saves no code here."""
    purpose = f"Fetching Python for {platform}"
    micromamba = require("micromamba", purpose, "Install micromamba, the small conda client, and put it on PATH.")
    options = ["--yes", "--quiet", "--channel=conda-forge", f"--platform={platform}", f"--prefix={folder}"]
    # The solver cannot see the other machine's system, so it is told.
    systems = {"CONDA_OVERRIDE_OSX": "11.0", "CONDA_OVERRIDE_GLIBC": "2.17"}
    run(purpose, micromamba, "create", *options, f"python={OLDEST_PYTHON}", *arguments, variables=systems)


def unpack_from_debian(architecture: str, folder: Path, *packages: str, sources: str | None = None) -> None:
    """Unpacks packages and all that they depend on. It needs no root, and the machine's own are untouched.

    `sources` takes the place of the machine's sources.list.
    """
    purpose = f"Fetching Python for {architecture}"
    apt = require("apt-get", purpose, "Build this target on Debian, or in a Debian container.")
    with tempfile.TemporaryDirectory() as scratch:
        state = Path(scratch)
        for name in ("lists", "archives"):
            (state / name / "partial").mkdir(parents=True)
        (state / "status").touch()
        settings = {"APT::Architecture": architecture, "APT::Architectures": architecture}
        settings |= {"Dir::State": scratch, "Dir::State::status": str(state / "status"), "Dir::Cache": scratch}
        if sources:
            (state / "sources.list").write_text(sources)
            settings |= {"Dir::Etc::SourceList": str(state / "sources.list"), "Dir::Etc::SourceParts": "-"}
        command = [apt, "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
        run(purpose, *command, "update")
        run(purpose, *command, "install", "--download-only", "--no-install-recommends", *packages)
        for archive in sorted(state.glob("archives/*.deb")):
            run(purpose, "dpkg-deb", "--extract", archive, folder)


def python_headers(target: Target) -> Path:
    """A folder with the target's headers and, for Windows, python3.lib. It is fetched once."""
    folder = cache_folder() / "headers" / target.name
    if not folder.is_dir():
        with drafted(folder) as draft:
            python = draft.with_name("python")
            if target.conda_platform and (shutil.which("micromamba") or not target.debian_architecture):
                install_from_conda(target.conda_platform, python, "--no-deps")
            else:
                unpack_from_debian(str(target.debian_architecture), python, "libpython3-dev")
            shutil.copytree(next(python.rglob("Python.h")).parent, draft)
            # Debian's own pyconfig.h only forwards to the architecture's.
            for file in (*python.glob("usr/include/*/python3*/pyconfig.h"), *python.glob("libs/python3.lib")):
                shutil.copy(file, draft)
    return folder
