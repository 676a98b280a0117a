"""The programs that a build runs, and the cache that it keeps."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from pyengine.errors import PlatformError

GET_THE_EXTRA = "Install the engine as you did before, with its `build` extra: `pip install '.[build]'`, for example."


def cache_folder() -> Path:
    usual = os.environ.get("LOCALAPPDATA") if sys.platform == "win32" else None
    return Path(os.environ.get("XDG_CACHE_HOME") or usual or Path.home() / ".cache").absolute() / "pyengine"


@contextmanager
def drafted(folder: Path) -> Iterator[Path]:
    """A path to fill, which becomes `folder` once it is whole, with scratch space beside it."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        yield Path(scratch, folder.name)
        if not folder.exists():
            Path(scratch, folder.name).rename(folder)


def _search_path() -> str:
    """Finds the programs that pip installed beside this Python, even if its environment is not activated."""
    return os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)])


def require(program: str, purpose: str, remedy: str) -> str:
    found = shutil.which(program, path=_search_path())
    if found is None:
        raise PlatformError(f"{purpose} needs {program}, which is not installed. {remedy}")
    return found


def require_extra(purpose: str, *modules: str) -> None:
    if missing := [name for name in modules if not find_spec(name)]:
        raise PlatformError(f"{purpose} needs {', '.join(missing)}. {GET_THE_EXTRA}")


def run(
    purpose: str,
    *command: str | Path,
    folder: Path | None = None,
    variables: Mapping[str, str] | None = None,
    on_line: Callable[[str], None] | None = None,
) -> None:
    """Runs a program quietly. If it fails, the error ends with what it printed last."""
    last_lines: deque[str] = deque(maxlen=40)
    with subprocess.Popen(
        command,
        cwd=folder,
        env={**os.environ, "PATH": _search_path(), **(variables or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        for line in process.stdout or ():
            last_lines.append(line)
            if on_line:
                on_line(line)
    if process.returncode:
        raise PlatformError(f"{purpose} failed:\n{''.join(last_lines).rstrip()}")
