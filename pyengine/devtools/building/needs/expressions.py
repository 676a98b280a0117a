"""Works out, without running a script, what text or path an expression may give: as patterns for `glob`."""

import ast
import glob
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import islice, product
from pathlib import Path

UNKNOWN = "*"

_MOST = 256  # patterns for one expression
_DEEPEST = 12  # names that stand for names
_FIELD = re.compile(r"\{[^{}]*\}|%(\(\w+\))?[-+0#\d.]*[sdirfx]")
_JOINS = ("Path", "PurePath", "PurePosixPath", "joinpath")
_KEEPS = ("str", "fspath", "abspath", "realpath", "normpath", "sorted", "list", "tuple", "choice", "open")
_METHODS_THAT_KEEP = ("resolve", "absolute", "as_posix", "expanduser", "values")
_LISTS = {"listdir": "*", "scandir": "*", "iterdir": "*", "walk": "**/*", "Resources": "**/*"}


def name_of(node: ast.AST) -> str:
    """The last name in `a.b.c`."""
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def is_exact(pattern: str) -> bool:
    return UNKNOWN not in pattern.replace("[*]", "")


def unescaped(pattern: str) -> str:
    return re.sub(r"\[([*?[])\]", r"\1", pattern)


class Expressions:
    """A name stands for all that its script gives it, or else for all that the other scripts do."""

    def __init__(self, scripts: dict[Path, ast.Module]) -> None:
        """Each script is under its path within the project, which is what its `__file__` gives."""
        self.parts: set[ast.AST] = set()  # the nodes that went into a longer path
        self._given: dict[str, list[tuple[Path, ast.expr]]] = defaultdict(list)
        self._known: dict[tuple[str, Path], list[str]] = {}
        self._depth = 0
        for file, tree in scripts.items():
            for node in ast.walk(tree):
                for name, value in _bindings(node):
                    self._given[name].append((file, value))

    def patterns(self, node: ast.AST, file: Path) -> list[str]:
        return list(dict.fromkeys(self._patterns(node, file)))[:_MOST] or [UNKNOWN]

    def _patterns(self, node: ast.AST, file: Path) -> Iterable[str]:
        match node:
            case ast.Constant(str(text)):
                return [glob.escape(text.replace("\\", "/"))]
            case ast.Name("__file__"):
                return [glob.escape(file.as_posix())]
            case ast.Attribute(value, "parent"):
                return self._combine(file, _up, value)
            case ast.Subscript(ast.Attribute(value, "parents"), ast.Constant(int(count))) if 0 <= count < 99:
                return self._combine(file, lambda path: _up(path, count + 1), value)
            case ast.Name(name) | ast.Attribute(attr=name):
                return self._named(name, file)
            case ast.FormattedValue(value) | ast.Subscript(value) | ast.Starred(value):
                return self.patterns(value, file)
            case ast.JoinedStr(values):
                return self._combine(file, _added, *values)
            case ast.BinOp(left, ast.Add(), right):
                return self._combine(file, _added, left, right)
            case ast.BinOp(left, ast.Div(), right):
                return self._combine(file, _joined, left, right)
            case ast.BinOp(left, ast.Mod()) | ast.Call(ast.Attribute(left, "format")):
                return self._combine(file, lambda text: _FIELD.sub(UNKNOWN, text), left)
            case ast.IfExp(_, body, other):
                return [*self.patterns(body, file), *self.patterns(other, file)]
            case ast.List(values) | ast.Tuple(values) | ast.Set(values) | ast.Dict(_, values) | ast.BoolOp(_, values):
                return [each for value in values for each in self.patterns(value, file)]
            case ast.Call(function, arguments):
                return self._called(function, arguments, file)
        return [UNKNOWN]

    def _called(self, function: ast.expr, arguments: list[ast.expr], file: Path) -> Iterable[str]:
        name, owner = name_of(function), getattr(function, "value", None)
        own = [] if owner is None or name_of(owner) in ("os", "path", "pathlib", "glob", "pe", "pyengine") else [owner]
        if name in ("cwd", "getcwd", "home"):
            return ["~" if name == "home" else "."]
        if name in _JOINS or (name == "join" and not own):
            return self._combine(file, _joined, *([owner] if owner and name == "joinpath" else []), *arguments)
        if name in ("glob", "iglob", "rglob") and arguments:
            within = "**/" * (name == "rglob")
            whole = [owner] if owner and name_of(owner) != "glob" else []
            return self._combine(file, lambda *to: _joined(*to[:-1], within + unescaped(to[-1])), *whole, arguments[0])
        if name in _LISTS and (folder := arguments[:1] or ([owner] if owner else [])):
            return self._combine(file, lambda path: _joined(path, _LISTS[name]), *folder)
        if owner and arguments and name == "with_name":
            return self._combine(file, lambda path, new: _joined(_up(path), new), owner, arguments[0])
        if owner and arguments and name == "with_suffix":
            return self._combine(file, lambda path, new: posixpath.splitext(path)[0] + new, owner, arguments[0])
        if arguments and name == "dirname":
            return self._combine(file, _up, arguments[0])
        if arguments and name in (*_KEEPS, "expanduser"):
            return self.patterns(arguments[0], file)
        return self.patterns(owner, file) if owner and name in _METHODS_THAT_KEEP else [UNKNOWN]

    def _combine(self, file: Path, function: Callable[..., str], *nodes: ast.AST) -> list[str]:
        self.parts.update(nodes)
        choices = product(*(self.patterns(node, file) for node in nodes))
        return [function(*choice)[:1024] for choice in islice(choices, _MOST)]

    def _named(self, name: str, file: Path) -> list[str]:
        if (name, file) not in self._known and self._depth < _DEEPEST:
            self._known[name, file] = [UNKNOWN]  # for a name that is made from itself
            given = [each for each in self._given[name] if each[0] == file] or self._given[name]
            self._depth += 1
            self._known[name, file] = [each for script, value in given for each in self.patterns(value, script)]
            self._depth -= 1
        return self._known.get((name, file), [])


def _bindings(node: ast.AST) -> list[tuple[str, ast.expr]]:
    match node:
        case ast.Assign(targets, value):
            return [(name_of(target), value) for target in targets]
        case ast.AnnAssign(target, _, ast.expr() as value) | ast.For(target, value) | ast.comprehension(target, value):
            return [(name_of(target), value)]
        case ast.arg(name):  # whatever else has that name, a caller may pass anything
            return [(name, ast.Constant(None))]
    return []


def _added(*texts: str) -> str:
    return re.sub(r"(?<![/*])\*\*+|\*\*+(?!/)", UNKNOWN, "".join(texts))


def _joined(*parts: str) -> str:
    return posixpath.normpath(posixpath.join(".", *parts))


def _up(path: str, count: int = 1) -> str:
    return UNKNOWN if path == UNKNOWN else _joined(path, *[".."] * count)
