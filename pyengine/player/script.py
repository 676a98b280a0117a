"""Reads a game's script as `python game.py` would, up to the point where the game starts."""

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from pyengine.base import checks, home
from pyengine.base.script_code import is_script
from pyengine.base.storage import read_bytes
from pyengine.errors import AssetError
from pyengine.game import Game
from pyengine.launch import Launch, intercepting
from pyengine.player.status import say
from pyengine.runtime.project_file import SCRIPT, project_options


class Script:
    """Read it and play it inside `with script.at_home():`."""

    def __init__(self, path: Path, *, installed_as: str | None = None) -> None:
        """A project's folder stands for its game.py."""
        path = path / SCRIPT if (path / SCRIPT).is_file() else path
        read_bytes(path)  # a wrong name is reported as it was typed, and before a window opens
        if path.suffix.lower() != ".py":
            raise AssetError(path, "is not a Python script: its name must end in .py")
        self.path, self._name, self._started_in = path.resolve(), installed_as, Path.cwd()
        self._modules_before = set(sys.modules)
        self._unplayed: Launch | None = None

    @contextmanager
    def at_home(self, *, alone: bool = False) -> Iterator[None]:
        """With `alone` it finds no file through the folder where the command was given, as on a player's machine."""
        arguments, sys.argv = sys.argv, [str(self.path)]  # the command's are not the script's
        try:
            with home.entered(home.Home(self.path, None if alone else self._started_in, self._name)):
                yield
        finally:
            sys.argv = arguments

    def defaults(self) -> dict[str, Any]:
        return project_options(self.path, self._name)

    def options(self) -> dict[str, Any]:
        """Runs the script, for what it gives to `pe.run`, over its pyproject.toml. The next `setup` is this run's."""
        self._unplayed = self._read()
        options = self.defaults() | self._unplayed.options
        if options.get("record") is not None:
            options["record"] = self._started_in / options["record"]
        return options

    def setup(self, game: Game) -> None:
        """Each call has a run of the script to itself, so that no game sees another's globals."""
        launch, self._unplayed = self._unplayed or self._read(), None
        checks.finished(launch.setup(game))

    def _read(self) -> Launch:
        for name in self._its_modules():
            del sys.modules[name]
        if (folder := str(self.path.parent)) not in sys.path:
            sys.path.insert(0, folder)
        tree = ast.parse(read_bytes(self.path), self.path)
        _let_the_launch_through(tree)
        module = sys.modules["__game__"] = ModuleType("__game__")
        vars(module).update(__file__=str(self.path), __launching__=lambda: isinstance(sys.exception(), Launch))
        try:
            with intercepting():
                exec(compile(tree, self.path, "exec"), vars(module))
                if _starts_a_game(tree, self.path.parent, [*self._its_modules().values()]):
                    self._run_main_block(tree, module)
        except Launch as launch:
            return launch.with_traceback(None)
        if not callable(setup := getattr(module, "setup", None)):
            raise AssetError(self.path.name, "has no setup function; add `def setup(game): ...`")
        return Launch(checks.callback("setup", setup, "game"), {})

    def _run_main_block(self, tree: ast.Module, module: ModuleType) -> None:
        body = [statement for guard in _main_guards(tree) for statement in guard.body]
        try:
            exec(compile(ast.Module(body, []), self.path, "exec"), vars(module))
        except (Exception, SystemExit) as stop:  # it may need arguments, which the commands do not have
            if not hasattr(module, "setup"):
                raise
            say(f"Warning: {self.path.name} stops before pe.run ({stop!r}), so it gives no options.")

    def _its_modules(self) -> dict[str, Path]:
        names = sys.modules.keys() - self._modules_before
        files = {name: Path(str(getattr(sys.modules[name], "__file__", ""))) for name in names}
        return {n: file for n, file in files.items() if file.is_relative_to(self.path.parent) and is_script(str(file))}


def _let_the_launch_through(tree: ast.Module) -> None:
    """An `except` or `finally` around `pe.run` is for after play: run before it, one might save an empty game."""
    for node in [node for node in ast.walk(tree) if isinstance(node, ast.Try)]:
        for block in filter(None, (node.finalbody, *(handler.body for handler in node.handlers))):
            block.insert(0, check := ast.parse("if __launching__(): raise").body[0])
            for part in ast.walk(check):
                ast.copy_location(part, block[1])


def _main_guards(tree: ast.Module) -> list[ast.If]:
    tests = ("__name__ == '__main__'", "'__main__' == __name__")
    return [each for each in tree.body if isinstance(each, ast.If) and ast.unparse(each.test) in tests]


def _starts_a_game(tree: ast.Module, folder: Path, imported: list[Path]) -> bool:
    """A main block that does not lead to `pe.run` is for something else, and is left alone."""
    if not _main_guards(tree):
        return False
    if _names_run(tree):
        return True
    trees = []
    for node in ast.walk(tree):
        names = [each.name for each in node.names] if isinstance(node, (ast.Import, ast.ImportFrom)) else []
        if isinstance(node, ast.ImportFrom):
            names = [f"{node.module}", *(f"{node.module}.{name}" for name in names)]
        for place in (folder.joinpath(*name.split(".")) for name in names):
            imported += (place.with_suffix(".py"), place / "__init__.py")  # the block may import it
    for file in set(imported):
        with suppress(AssetError, SyntaxError, ValueError):
            trees.append(ast.parse(read_bytes(file)))
    return any(map(_names_run, trees))


def _names_run(tree: ast.Module) -> bool:
    nodes = list(ast.walk(tree))
    imported = [alias for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    engine = {alias.asname or "pyengine" for alias in imported if alias.name.partition(".")[0] == "pyengine"}
    return any(
        (isinstance(node, ast.Attribute) and node.attr == "run" and getattr(node.value, "id", None) in engine)
        or (
            isinstance(node, ast.ImportFrom)
            and node.module == "pyengine"
            and any(alias.name in ("run", "*") for alias in node.names)
        )
        for node in nodes
    )
