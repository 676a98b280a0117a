"""Builds the engine's own wheel for a target."""

import re
import shutil
import sys
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from pyengine.base.storage import read_bytes, write_atomically
from pyengine.devtools.building.engine.pythons import python_headers
from pyengine.devtools.building.targets import Target
from pyengine.devtools.building.tools import GET_THE_EXTRA, cache_folder, require, require_extra, run
from pyengine.devtools.building.wheel_file import EDITED, is_as_packed
from pyengine.errors import AssetError

_MODULES = ("build", "Cython", "filelock", "rattler", "setuptools", "ziglang")
_NINJA_STEP = re.compile(r"\[(\d+)/(\d+)\] ")


def check_tools(target: Target) -> None:
    """Raises PlatformError, saying what to install, unless this machine can compile for the target."""
    purpose = f"Building the engine for {target.name}"
    require_extra(purpose, *_MODULES)
    for program in ("cmake", "ninja"):
        require(program, purpose, GET_THE_EXTRA)


def check_replaces_no_work(target: Target, folder: Path) -> None:
    for path in folder.glob(f"pyengine_handheld-*{target.wheel_tag}.whl"):
        if not is_as_packed(path):
            raise AssetError(path, EDITED)


def build_engine(source: Path, target: Target, folder: Path) -> Path:
    """Builds the abi3 wheel from an sdist or a source tree into `folder`, and returns its path.

    The sources and what was compiled from them stay in the cache, so a later call compiles only what changed.
    """
    check_tools(target)
    check_replaces_no_work(target, folder)
    from filelock import FileLock

    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console) as progress, tempfile.TemporaryDirectory() as scratch:
        task = progress.add_task(target.name, total=None)

        def begin(stage: str) -> None:
            progress.update(task, description=f"{target.name}: {stage}")
            if not console.is_terminal:  # a log shows no bar
                console.print(f"{target.name}: {stage}")

        def count(line: str) -> None:
            if step := _NINJA_STEP.match(line):
                progress.update(task, completed=int(step[1]), total=int(step[2]))

        begin("reading the sdist")
        files = _read_sdist(_make_sdist(source, Path(scratch)) if source.is_dir() else source)
        begin("finding Python's headers")
        headers = python_headers(target)
        tree = cache_folder() / "engine"
        lock = FileLock(tree.with_suffix(".lock"))
        try:
            held = lock.acquire(blocking=False)
        except TimeoutError:
            begin("waiting for another build to finish")
            held = lock.acquire()
        with held:
            begin("compiling the core")
            _mirror(files, tree)
            wheel = _make_wheel(tree, target, headers, Path(scratch), count)
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / wheel.name, read_bytes(wheel))
        steps = progress.tasks[0].total or 1
        progress.update(task, description=f"{target.name}: built", completed=steps, total=steps)
    return folder / wheel.name


def _make_sdist(source: Path, folder: Path) -> Path:
    command = (sys.executable, "-m", "build", "--sdist", "--no-isolation", "--outdir", folder, source.absolute())
    run("Making the engine's sdist", *command, folder=folder)
    return next(folder.glob("*.tar.gz"))


def _read_sdist(sdist: Path) -> dict[str, bytes]:
    files = {}
    try:
        with tarfile.open(sdist) as archive:
            for member in archive:
                parts = PurePosixPath(member.name).parts[1:]
                if member.isfile() and ".." not in parts and (content := archive.extractfile(member)):
                    files["/".join(parts)] = content.read()
    except (OSError, EOFError, tarfile.TarError) as error:
        raise AssetError(sdist, f"cannot be read as an sdist: {getattr(error, 'strerror', 'it is damaged')}") from None
    if "CMakeLists.txt" not in files:
        raise AssetError(sdist, "is not the engine's sdist: it has no CMakeLists.txt")
    return files


def _mirror(files: dict[str, bytes], tree: Path) -> None:
    """Makes `tree` hold these files and its build folder. A file that is unchanged keeps its date."""
    for path in list(tree.rglob("*")):
        name = path.relative_to(tree).as_posix()
        if path.is_file() and name not in files and not name.startswith("build/"):
            path.unlink()
    for name, content in files.items():
        path = tree / name
        if not path.is_file() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def _make_wheel(tree: Path, target: Target, headers: Path, folder: Path, on_line: Callable[[str], None]) -> Path:
    for staged in tree.glob("build/lib*"):  # setuptools would ship what an earlier build left there
        shutil.rmtree(staged)
    run(
        f"Building the engine for {target.name}",
        *(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, tree),
        folder=folder,
        variables={"PYENGINE_TARGET": target.wheel_tag, "PYENGINE_TARGET_PYTHON": str(headers)},
        on_line=on_line,
    )
    return next(folder.glob("*.whl"))
