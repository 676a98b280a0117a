"""Where a game keeps its saves: on the disk, or in memory."""

import os
from pathlib import Path
from typing import Any

from pyengine.base import home
from pyengine.base.files import composed

FOLDER_VARIABLE = "PYENGINE_SAVES"


class Saves:
    def __init__(self, *, on_disk: bool, replayed: dict[str, Any] | None) -> None:
        """A replay starts from its recording's saves, and never touches the player's."""
        self._on_disk, self._replaying, self._home = on_disk, replayed is not None, home.current()
        self.memory = {composed(name): stored for name, stored in (replayed or {}).items()}
        self.first_found: dict[str, Any] | None = None  # a recording's `saves`, while one is made

    def paths_of(self, name: str) -> list[Path]:
        """Where a save is written, and then where else it may be found. None if it is kept in memory."""
        chosen = os.environ.get(FOLDER_VARIABLE)
        if self._replaying or not (chosen or self._on_disk):
            return []
        from pyengine.runtime.save_folders import file_name, game_folder, shared_folder

        own, shared = (Path(chosen).absolute(),) * 2 if chosen else (game_folder(self._home), shared_folder())
        return [own / file_name(f"{composed(name)}.json"), shared / file_name(f"{name}.json")]
