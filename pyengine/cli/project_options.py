"""What a game must say before it is opened: `[tool.pyengine]`, in the pyproject.toml beside its script."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pyengine.assets.settings import build, read_toml
from pyengine.errors import AssetError, BadValueError


@dataclass(frozen=True)
class ProjectOptions:
    title: str | None = None
    tick_rate: Annotated[int, 1, 1000] | None = None

    @classmethod
    def read(cls, folder: Path) -> "ProjectOptions":
        path = folder / "pyproject.toml"
        tools = read_toml(path).get("tool") if path.is_file() else None
        if not isinstance(tools, dict) or "pyengine" not in tools:
            return cls()
        try:
            options: ProjectOptions = build(cls, tools["pyengine"], "tool.pyengine")
        except (BadValueError, TypeError) as error:
            raise AssetError(path, str(error)) from None
        return options
