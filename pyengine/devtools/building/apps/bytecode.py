"""Compiles an app's Python in advance, since its folder may be read-only."""

import pickle
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from pyengine.devtools.building.tools import run

# A header with flag 1 is trusted without a look at the source: zips and FAT cards do not keep times.
_COMPILER = """
import importlib.util, marshal, pickle, sys
with open(sys.argv[1], "rb") as file:
    sources, done = pickle.load(file), {}
for name, (shown_as, text) in sources.items():
    try:
        code = marshal.dumps(compile(text, shown_as, "exec", dont_inherit=True))
    except (SyntaxError, ValueError):
        continue
    done[name] = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + importlib.util.source_hash(text) + code
with open(sys.argv[1], "wb") as file:
    pickle.dump(done, file)
"""


class Compiler:
    def __init__(self, python: str | Path, version: str) -> None:
        """`python` runs on this machine, and is of the app's version."""
        self._python, self._tag = python, f"cpython-{version.replace('.', '')}"

    def beside(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        """With bytecode beside each source, which a traceback can then quote."""
        caches = {
            Path(name).with_name("__pycache__").joinpath(f"{Path(name).stem}.{self._tag}.pyc").as_posix(): code
            for name, code in self._compile(files, "{}").items()
        }
        return {**files, **caches}

    def instead(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        """With bytecode in place of each source. The brackets tell it from a game's own code."""
        compiled = self._compile(files, "<{}>")
        return {name + "c" * (name in compiled): compiled.get(name, data) for name, data in files.items()}

    def _compile(self, files: Mapping[str, bytes], shown_as: str) -> dict[str, bytes]:
        sources = {name: (shown_as.format(name), text) for name, text in files.items() if name.endswith(".py")}
        with TemporaryDirectory(prefix="pyengine-") as scratch:
            (job := Path(scratch, "job")).write_bytes(pickle.dumps(sources))
            command = self._python, "-S", "-B", "-Wignore", "-c", _COMPILER, job
            run("Compiling the app's Python", *command, folder=Path(scratch), variables={"PYTHONHASHSEED": "0"})
            compiled: dict[str, bytes] = pickle.loads(job.read_bytes())
        return compiled
