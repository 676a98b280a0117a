"""A Python of each target that runs on x86-64 Linux, with a wheel installed in it."""

import compileall
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from pyengine.devtools.building.engine.pythons import OLDEST_PYTHON, install_from_conda, unpack_from_debian
from pyengine.devtools.building.targets import Target
from pyengine.devtools.building.tools import cache_folder, drafted, require, run
from pyengine.errors import PlatformError

TEST_PACKAGES = ("hypothesis", "pytest", "pytest-benchmark")
# These of the engine's dependencies have no wheel for ARMv7.
FROM_DEBIAN_ON_ARMV7 = ("python3-cffi-backend", "python3-numpy", "python3-pil")


@dataclass(frozen=True)
class Machine:
    python: tuple[str | Path, ...]
    version: str
    variables: dict[str, str] = field(default_factory=dict)


def _fetched(target: Target, fetch: Callable[[Path], None]) -> Path:
    folder = cache_folder() / "pythons" / target.name
    if not folder.is_dir():
        with drafted(folder) as draft:
            fetch(draft)
    return folder


def _native(target: Target) -> Machine:
    return Machine((sys.executable, "-S"), "{}.{}".format(*sys.version_info))  # -S hides the checkout's engine


def debian(release: str) -> str:
    """A sources.list, of this machine's own mirror."""
    query = ("apt-get", "indextargets", "--format=$(REPO_URI)", "Label: Debian")
    mirrors = subprocess.check_output(query, text=True).split()
    if not mirrors:
        raise PlatformError("apt knows no Debian mirror. Run `apt-get update`.")
    return f"deb {mirrors[0]} {release} main\n"


def _under_qemu(target: Target) -> Machine:
    armv7 = target.name == "linux-armv7l"
    qemu = require("qemu-arm" if armv7 else "qemu-aarch64", f"Running {target.name}", "Install qemu-user.")

    def fetch(root: Path) -> None:
        if armv7:
            unpack_from_debian("armhf", root, "python3", *FROM_DEBIAN_ON_ARMV7, sources=debian("trixie"))  # for Pillow
        else:
            unpack_from_debian("arm64", root, "python3", "libstdc++6")
        for library in root.glob("usr/lib/python3.*"):
            compileall.compile_dir(library, quiet=2)  # it is ten times slower under qemu
        if not (root / "lib").exists():
            (root / "lib").symlink_to("usr/lib")

    root = _fetched(target, fetch)
    python = (root / "usr/bin/python3").resolve()
    # Debian's install scripts, which did not run, would have linked these into place.
    algebra = ":".join(str(folder) for name in ("blas", "lapack") for folder in root.glob(f"usr/lib/*/{name}"))
    options = ("-cpu", "cortex-a7" if armv7 else "cortex-a53", "-L", root, "-E", f"LD_LIBRARY_PATH={algebra}")
    return Machine((qemu, *options, python), python.name.removeprefix("python"))


def wine_variables() -> dict[str, str]:
    return {"WINEPREFIX": str(cache_folder() / "wine"), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml="}


def _under_wine(target: Target) -> Machine:
    wine = require("wine", f"Running {target.name}", "Install wine and wine64.")
    root = _fetched(target, lambda folder: install_from_conda(str(target.conda_platform), folder))
    variables = wine_variables() | {
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml=",  # Wine's C library lacks functions that NumPy calls
        "WINEPATH": f"Z:{root}/Library/bin",
    }
    return Machine((wine, root / "python.exe"), OLDEST_PYTHON, variables)


MACHINES = {
    "linux-x86_64": _native,
    "linux-aarch64": _under_qemu,
    "linux-armv7l": _under_qemu,
    "windows-amd64": _under_wine,
}


def install(wheel: Path, target: Target, machine: Machine, site: Path) -> None:
    """With this machine's pip, which checks the wheel's tags against the target."""
    pip = [sys.executable, "-m", "pip", "install", f"--target={site}", "--only-binary=:all:"]
    pip += [f"--python-version={machine.version}", *(f"--platform={tag}" for tag in target.pip_platforms)]
    purpose = f"Installing {wheel.name}"
    if target.name == "linux-armv7l":
        run(purpose, *pip, "--no-deps", wheel, "miniaudio")
        run(purpose, *pip, "charset-normalizer", "click", "rich", "svgelements", *TEST_PACKAGES)
    else:
        # pip reads markers as this machine would, and so misses what pytest and click need on Windows.
        run(purpose, *pip, wheel, *TEST_PACKAGES, *(["colorama"] if target.name == "windows-amd64" else []))
