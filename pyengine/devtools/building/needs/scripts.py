"""What a game's scripts say that they will import, read and use, however late in play."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import dropwhile, takewhile
from pathlib import Path

from pyengine.base.storage import read_bytes
from pyengine.devtools.building.needs.borrowing import borrowed
from pyengine.devtools.building.needs.expressions import UNKNOWN, Expressions, is_exact, name_of
from pyengine.errors import AssetError
from pyengine.physics.engine import ENGINES

_FOR_TYPES = ("TYPE_CHECKING", "typing.TYPE_CHECKING")
_MAIN_GUARD = "__name__ == '__main__'"
_STARTS = re.compile(r"(pe|pyengine)\.run\(")
_SOME_MACHINES = re.compile(r"\b(sys\.platform|sys\.version_info|os\.name|platform\.system|find_spec)\b")
_CATCHES_IMPORTS = {"ImportError", "ModuleNotFoundError"}
_LOOKS = ("exists", "is_file", "isfile", "FileNotFoundError", "OSError", "IOError", "AssetError", "Exception")
_WRITING_METHODS = ("write_text", "write_bytes", "touch", "unlink", "mkdir")
_WRITING_FUNCTIONS = ("save", "savez", "savetxt", "FileHandler", "makedirs", "save_file")
_PATH_CALLS = ("Path", "open", "join", "joinpath", "with_name")


@dataclass(frozen=True)
class Mention:
    text: str
    place: str  # as "game.py:3"
    optional: bool = False


@dataclass
class Scripts:
    """Paths and modules are patterns for `glob`."""

    imports: list[Mention] = field(default_factory=list)  # dotted names
    members: list[Mention] = field(default_factory=list)  # "a.b" for `from a import b`, which may be no module
    roots: list[str] = field(default_factory=list)  # added to sys.path
    paths: list[Mention] = field(default_factory=list)
    written: set[str] = field(default_factory=set)
    looks_first: bool = False  # whether they are ready for a file to be missing
    words: set[str] = field(default_factory=set)  # every text
    physics: set[str] = field(default_factory=set)  # with UNKNOWN, if play decides
    models: set[str] = field(default_factory=set)
    borrowed: dict[str, str] = field(default_factory=dict)  # modules that the engine would import for them, and why

    @classmethod
    def read(cls, folder: Path, files: list[Path], main: Path) -> "Scripts":
        trees, found = {file: parse_script(folder / file) for file in files}, cls()
        expressions, found.borrowed = Expressions(trees), borrowed(trees)
        for file, tree in trees.items():
            with suppress(RecursionError):  # generated code may hold a sum of thousands
                found._read_physics(tree, file, expressions)
                for node, optional in _in_play(tree, _FOR_TYPES if file == main else (*_FOR_TYPES, _MAIN_GUARD)):
                    place = f"{file.as_posix()}:{getattr(node, 'lineno', 1)}"
                    found._read_imports(node, file, expressions, Mention("", place, optional))
                    found._read_paths(node, file, expressions, place)
        return found

    def _read_physics(self, tree: ast.Module, file: Path, expressions: Expressions) -> None:
        called = set()
        for node in ast.walk(tree):
            choices: list[ast.expr] = []
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                self.words.add(node.value)
            elif isinstance(node, ast.Call) and name_of(node.func) == "use_physics":
                called.add(node.func)
                choices = node.args[:1] or [each.value for each in node.keywords if each.arg != "plane"]
            elif isinstance(node, ast.Call) and name_of(node.func) in ("run", "Game"):
                choices = [each.value for each in node.keywords if each.arg == "physics"]
            elif name_of(node) == "use_physics" and node not in called:  # handed to a timer or a button
                self.physics.add(UNKNOWN)
            for choice in choices:
                if not (isinstance(choice, ast.Constant) and choice.value is None):
                    self.physics.update(n if n in ENGINES else UNKNOWN for n in expressions.patterns(choice, file))

    def _read_imports(self, node: ast.AST, file: Path, expressions: Expressions, at: Mention) -> None:
        names: list[str] = []
        match node:
            case ast.Import(aliases):
                names = [alias.name for alias in aliases]
            case ast.ImportFrom(module, aliases, level):
                package = file.parts[:-level] if level else ()
                names = [name] if (name := ".".join(filter(None, (*package, module)))) else []
                self.members += [Mention(f"{name}.{alias.name}".strip("."), at.place) for alias in aliases]
            case ast.Call(function, [first, *_]) if name_of(function) in ("import_module", "__import__", "run_module"):
                names = [re.sub(r"^\.+", f"{UNKNOWN}.", name) for name in expressions.patterns(first, file)]
            case ast.Call(function, [*_, last]) if name_of(function) in ("insert", "append", "extend", "addsitedir"):
                if ast.unparse(function).startswith(("sys.path.", "site.")):
                    self.roots += filter(is_exact, expressions.patterns(last, file))
        self.imports += [Mention(name, at.place, at.optional) for name in names]

    def _read_paths(self, node: ast.AST, file: Path, expressions: Expressions, place: str) -> None:
        self.looks_first |= name_of(node) in _LOOKS or (isinstance(node, ast.ExceptHandler) and not node.type)
        if (target := written_to(node)) is not None:
            self.written.update(expressions.patterns(target, file))
            expressions.parts.update(ast.walk(node) if name_of(getattr(node, "func", node)) == "open" else [target])
        if isinstance(node, ast.Call) and name_of(node.func) in ("load_model", "model") and node.args:
            self.models.update(expressions.patterns(node.args[0], file))
        if node in expressions.parts or not isinstance(node, (ast.Constant, ast.JoinedStr, ast.BinOp, ast.Call)):
            return
        is_path = isinstance(getattr(node, "op", 0), ast.Div) or name_of(getattr(node, "func", node)) in _PATH_CALLS
        for pattern in expressions.patterns(node, file):
            if (is_path or "." in pattern or "/" in pattern) and re.search(r"\w", pattern) and pattern.isprintable():
                self.paths.append(Mention(pattern, place))


def parse_script(path: Path) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(read_bytes(path), path)
    except SyntaxError as error:
        raise AssetError(path, f"is not valid Python: {error.msg}", error.lineno) from None


def _in_play(node: ast.AST, never: tuple[str, ...], optional: bool = False) -> Iterator[tuple[ast.AST, bool]]:
    """Outer nodes first, each with whether the game goes on without a module that it imports."""
    yield node, optional
    skipped: list[ast.stmt] = []
    guarded: list[ast.stmt] = []
    if isinstance(node, ast.If):
        test = ast.unparse(node.test)
        skipped = node.body if test in never else []
        if test == _MAIN_GUARD and not skipped:  # the commands stop at its `pe.run`
            skipped = list(dropwhile(lambda each: not _STARTS.match(ast.unparse(each)), node.body))[1:]
        guarded = node.body + node.orelse if _SOME_MACHINES.search(test) else []
    elif isinstance(node, ast.Try) and any(_forgives(each, _CATCHES_IMPORTS) for each in node.handlers):
        guarded = node.body
    elif isinstance(node, ast.Try) and any(_forgives(each, {"Exception"}) for each in node.handlers):
        guarded = list(takewhile(lambda each: isinstance(each, (ast.Import, ast.ImportFrom)), node.body))
    elif isinstance(node, ast.With) and _forgives(node.items[0], _CATCHES_IMPORTS):  # contextlib.suppress
        guarded = node.body
    for child in ast.iter_child_nodes(node):
        if child not in skipped:
            yield from _in_play(child, never, optional or child in guarded)


def _forgives(handler: ast.ExceptHandler | ast.withitem, errors: set[str]) -> bool:
    inside = list(ast.walk(handler))
    gives_up = any(isinstance(node, ast.Raise) or name_of(node) in ("exit", "quit") for node in inside)
    caught = ["Exception"] if getattr(handler, "type", handler) is None else map(name_of, inside)
    return not gives_up and not errors.isdisjoint(caught)


def written_to(node: ast.AST) -> ast.expr | None:
    if not isinstance(node, ast.Call):
        return node.value if isinstance(node, ast.keyword) and node.arg == "record" else None
    name, owner = name_of(node.func), getattr(node.func, "value", None)
    if name == "open":
        for at, mode in enumerate([*node.args[:2], *(each.value for each in node.keywords if each.arg == "mode")]):
            if isinstance(mode, ast.Constant) and re.fullmatch(r"[wax][bt+]*", str(mode.value)):
                return node.args[0] if at else owner
    if name in ("replace", "rename") and node.args and (len(node.args) == 1 or name_of(owner or node) == "os"):
        return node.args[-1]
    if name == "basicConfig":
        return next((each.value for each in node.keywords if each.arg == "filename"), None)
    if name in _WRITING_FUNCTIONS and node.args:
        return node.args[0]
    return owner if name in _WRITING_METHODS else None
