"""The programs that a build runs, and the cache that it keeps."""

import os
import shutil
import subprocess
import sys
import sysconfig
from collections import deque
from collections.abc import Callable, Mapping
from pathlib import Path

from pyengine.errors import PlatformError


def cache_folder() -> Path:
    usual = os.environ.get("LOCALAPPDATA") if sys.platform == "win32" else None
    return Path(os.environ.get("XDG_CACHE_HOME") or usual or Path.home() / ".cache").absolute() / "pyengine"


def _search_path() -> str:
    """Finds the programs that pip installed beside this Python, even if its environment is not activated."""
    return os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)])


def require(program: str, purpose: str, remedy: str) -> str:
    found = shutil.which(program, path=_search_path())
    if found is None:
        raise PlatformError(f"{purpose} needs {program}, which is not installed. {remedy}")
    return found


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
