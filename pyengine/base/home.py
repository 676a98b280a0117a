"""Where the running game lives, so that it finds the same files and saves from whatever folder it was started."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from pyengine.base import listing

AnyPath = TypeVar("AnyPath", bound=str | os.PathLike[str])


class Home(NamedTuple):
    script: Path | None  # None for a test, a notebook or an example
    started_in: Path | None  # where the files are that the player named
    name: str | None = None  # of a game that is installed, and so is not known by its script


_entered: Home | None = None
_started_in: Path | None = None
with suppress(OSError):  # the folder has been deleted
    _started_in = Path.cwd()


def current() -> Home:
    if _entered is not None:
        return _entered
    main = sys.modules.get("__main__")
    return of_main(vars(main) if main and getattr(main, "__spec__", None) is None else {})  # `python game.py`


def of_main(names: Mapping[str, object]) -> Home:
    """By the globals of a program's script."""
    file = str(names.get("__file__"))
    if file.endswith((".py", ".pyw")) and not names.get("__package__"):
        return Home(Path(_started_in or "", file).resolve(), _started_in)
    return Home(None, None)


@contextmanager
def entered(home: Home) -> Iterator[None]:
    """Makes the script's folder the current one, so that its own `open` finds its files too."""
    global _entered
    before, _entered = _entered, home
    try:
        with nullcontext() if home.script is None else chdir(home.script.parent):
            yield
    finally:
        _entered = before


def locate(path: AnyPath) -> AnyPath | Path:
    """A relative name is the file beside the game's script, or failing that, the one where the game was started."""
    home = current()
    with suppress(OSError, ValueError, TypeError):  # its reader will say what is wrong with it
        if home.script is not None and not Path(path).is_absolute():
            here = Path.cwd()
            for folder in (None if here == home.started_in else here, home.script.parent, home.started_in):
                if folder is not None and listing.exists(folder / path):
                    return path if folder == here else folder / path
    return path
