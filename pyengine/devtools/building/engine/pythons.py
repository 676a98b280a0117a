"""Fetches other machines' Pythons, from conda-forge or Debian."""

import shutil
import tempfile
from pathlib import Path

from pyengine.devtools.building import conda
from pyengine.devtools.building.targets import WEB, Target
from pyengine.devtools.building.tools import cache_folder, drafted, require, run

OLDEST_PYTHON = "3.11"

_WORD_SIZES = ("SIZEOF_LONG", "SIZEOF_SIZE_T", "SIZEOF_VOID_P", "SIZEOF_UINTPTR_T", "ALIGNOF_LONG", "ALIGNOF_SIZE_T")


def install_from_conda(platform: str, folder: Path) -> None:
    """A whole Python, as its packages have it."""
    for package in conda.packages(platform, f"python={OLDEST_PYTHON}").values():
        shutil.copytree(package, folder, symlinks=True, dirs_exist_ok=True, ignore=shutil.ignore_patterns("info"))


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
            if target.conda_platform:
                python = conda.packages(target.conda_platform, f"python={OLDEST_PYTHON}")["python"]
            else:
                unpack_from_debian(str(target.debian_architecture), python, "libpython3-dev")
            shutil.copytree(next(python.rglob("Python.h")).parent, draft)
            # Debian's own pyconfig.h only forwards to the architecture's.
            for file in (*python.glob("usr/include/*/python3*/pyconfig.h"), *python.glob("libs/python3.lib")):
                shutil.copy(file, draft)
            if target == WEB:  # to the limited API, it differs from Linux only in these
                with (draft / "pyconfig.h").open("a") as config:
                    config.writelines(f"#undef {name}\n#define {name} 4\n" for name in _WORD_SIZES)
    return folder
