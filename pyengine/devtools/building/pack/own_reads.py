"""Finds the files that a game's scripts may read or look for by themselves. The pack cannot stand in for those."""

import ast
import fnmatch
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from pyengine.base.files import composed
from pyengine.base.storage import read_bytes
from pyengine.devtools.building.needs.expressions import UNKNOWN, Expressions, is_exact, name_of
from pyengine.devtools.building.needs.scripts import parse_script, written_to

_METHODS = ("read_text", "read_bytes", "exists", "is_file", "is_dir", "stat", "samefile", "open")  # of a Path
_FUNCTIONS = (
    "open", "exists", "isfile", "isdir", "stat", "getsize", "getmtime", "access", "copyfile", "copytree", "copy2",
    "FileIO", "parse", "getline",
)  # fmt: skip
_LISTINGS = ("glob", "iglob", "rglob", "iterdir", "listdir", "scandir", "walk")
_WAIVER = b"# not an asset"
_ENGINE = ("pe", "pyengine")


class _Paths(Expressions):
    def _called(self, function: ast.expr, arguments: list[ast.expr], file: Path) -> Iterable[str]:
        if name_of(function) == "path" and arguments:  # of a Resources
            return self.patterns(arguments[0], file)
        return super()._called(function, arguments, file)


def own_reads(folder: Path, scripts: list[Path], names: Iterable[str]) -> dict[str, str]:
    """Each with the place in a script. A path that only play reveals may be any of them."""
    trees = {file: parse_script(folder / file) for file in scripts}
    paths, own = _Paths(trees), {part.removesuffix(".py") for file in scripts for part in file.parts}
    places: dict[str, str] = {}
    for file, tree in trees.items():
        waived = {number for number, line in enumerate(read_bytes(folder / file).splitlines(), 1) if _WAIVER in line}
        with suppress(RecursionError):
            for line, pattern in _reads(tree, file, paths, own):
                if line not in waived:
                    places.setdefault(_last_telling_part(pattern), f"{file.as_posix()}:{line}")
    found: dict[str, str] = {}
    for name in names:
        parts = composed(name).lower().split("/")
        if place := next((place for pattern, place in places.items() if fnmatch.filter(parts, pattern)), None):
            found[name] = place
    return found


def _reads(tree: ast.Module, file: Path, paths: Expressions, own: set[str]) -> Iterator[tuple[int, str]]:
    modules = _imported(tree)
    libraries = {name for name, top in modules.items() if top not in (*_ENGINE, *own, *sys.stdlib_module_names)}
    for call in ast.walk(tree):
        if not isinstance(call, ast.Call) or written_to(call) is not None:
            continue
        name, owner, root = name_of(call.func), getattr(call.func, "value", None), _root(call.func)
        arguments = [*call.args, *(each.value for each in call.keywords)]
        of_a_module = owner is None or (root in modules and not isinstance(owner, (ast.Call, ast.BinOp)))
        read: list[ast.AST] = []
        if name in _LISTINGS and (name != "walk" or modules.get(root) == "os"):
            read = [call]
        elif name in _FUNCTIONS and of_a_module and modules.get(root) not in own and arguments:
            read = [arguments[0]]
        elif name in _METHODS and owner is not None:
            read = [owner]
        elif name == "load" and len(call.args) == 2 and modules.get(_root(call.args[1])) not in _ENGINE:
            read = [call.args[0]] if name_of(owner or call) != "audio" else []  # a Resources, and the script's reader
        patterns = [pattern for node in read for pattern in paths.patterns(node, file)]
        if root in libraries:  # what it does with a file's name is not known
            given = (pattern for node in arguments for pattern in paths.patterns(node, file))
            patterns += (each for each in given if (suffix := Path(each).suffix) and is_exact(suffix))
        yield from ((call.lineno, pattern) for pattern in patterns if not pattern.startswith("~"))


def _imported(tree: ast.Module) -> dict[str, str]:
    """The top package behind each name."""
    tops = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and not node.level):
            for alias in node.names:
                whole = getattr(node, "module", alias.name)
                tops[alias.asname or alias.name.partition(".")[0]] = whole.partition(".")[0]
    return tops


def _root(node: ast.AST) -> str:
    """The first name in `a.b.c`."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return name_of(node)


def _last_telling_part(pattern: str) -> str:
    """A file's name or a folder's, since the rest of a path may be relative to anything."""
    return next((part for part in reversed(composed(pattern).lower().split("/")) if part.strip("*.")), UNKNOWN)
