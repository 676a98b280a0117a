"""What a game says of itself in the pyproject.toml beside its script."""

from pathlib import Path
from typing import Annotated, Any

from pyengine.assets.importing import import_file
from pyengine.base.frozen import frozen
from pyengine.base.toml_files import build
from pyengine.errors import AssetError, BadValueError

SCRIPT, PROJECT_FILE = "game.py", "pyproject.toml"

_USUAL_SCRIPTS = ("game", "main", "__main__", "__init__")


@frozen
class _Options:
    """`[tool.pyengine]`."""

    title: str | None = None
    tick_rate: Annotated[int, 1, 1000] | None = None
    importers: bool = False  # whether the built game can still read files that are not in its pack


def project_table(script: Path, *keys: str) -> Any:
    """What stands under these keys, or None."""
    path = script.with_name(PROJECT_FILE)
    table: Any = import_file("settings", path) if path.is_file() else None
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table


def _options(script: Path) -> _Options:
    table = project_table(script, "tool", "pyengine")
    try:
        options: _Options = build(_Options, {} if table is None else table, "tool.pyengine")
    except (BadValueError, TypeError) as error:
        raise AssetError(script.with_name(PROJECT_FILE), str(error)) from None
    return options


def project_options(script: Path, name: str | None = None) -> dict[str, Any]:
    """As keywords for `Game`."""
    options = _options(script)
    given = {"title": options.title, "tick_rate": options.tick_rate}
    return {"title": name or game_name(script)} | {key: value for key, value in given.items() if value is not None}


def keeps_importers(script: Path) -> bool:
    return _options(script).importers


def declared_name(script: Path) -> str | None:
    name = project_table(script, "project", "name")
    return name if isinstance(name, str) and name else None


def game_name(script: Path) -> str:
    """Its project's or its folder's; a script with a name of its own, such as maze.py, is a game of its own."""
    project = declared_name(script)
    if script.stem.lower() in (*_USUAL_SCRIPTS, (project or "").lower()):
        return project or script.parent.name
    return f"{project} {script.stem}" if project else script.stem
