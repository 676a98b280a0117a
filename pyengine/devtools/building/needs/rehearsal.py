"""Plays the built game in a new process, to see which libraries it loads. The build itself has loaded them all."""

import runpy
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from pyengine.base.libraries import TOOLS
from pyengine.base.script_code import script_line
from pyengine.devtools.building.tools import run

IMPORTERS = "pyengine.importers"

_NOTES = "imports.txt"


def unpack(files: Mapping[str, bytes], folder: Path) -> str:
    """Lays out the files of a game's wheel, and returns the package that `python -m` can then play there."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return name.partition("/")[0]


def rehearse(files: Mapping[str, bytes], plays: Iterable[Sequence[str]]) -> dict[str, str]:
    """`files` are those of the game's wheel, and each play is a list of its options.

    Returns the modules of `TOOLS` that it imported, and `IMPORTERS` if it did, each with the line that was running.
    """
    with TemporaryDirectory(prefix="pyengine-") as scratch:
        package = unpack(files, Path(scratch))
        Path(scratch, _NOTES).touch()
        for options in plays:
            command = sys.executable, "-m", __name__, package, "--headless", "--renderer=software", *options
            run("Playing the built game", *command, folder=Path(scratch), variables={"PYENGINE_SAVES": ""})
        notes = (line.partition(" ") for line in Path(scratch, _NOTES).read_text("utf-8").splitlines())
        return {module: place for module, _, place in reversed(list(notes))}


class _Witness:
    """An import hook that finds nothing."""

    def __init__(self, notes: Path) -> None:
        self._notes = notes
        for name in list(sys.modules):
            self.find_spec(name, None)

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name in TOOLS or name == IMPORTERS:
            with self._notes.open("a", encoding="utf-8", errors="replace") as notes:
                line = script_line()
                print(name, "" if line.startswith("__main__.py") else line, file=notes)  # that is the launcher


if __name__ == "__main__":
    sys.meta_path.insert(0, _Witness(Path(_NOTES).absolute()))
    runpy.run_module(sys.argv.pop(1), run_name="__main__")
