"""A game's `data/` folder: finds files in it, and loads each once."""

import os
from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, TypeVar, overload

from pyengine.assets.fonts.font import Font
from pyengine.assets.importing import import_file
from pyengine.assets.model import Model, read_model
from pyengine.assets.sound import Sound
from pyengine.assets.textures.sharing import ImageFiles, shared_texture
from pyengine.assets.textures.texture import Texture
from pyengine.base import checks, listing
from pyengine.base.files import find_beside, find_within
from pyengine.base.home import locate
from pyengine.base.storage import FilePath
from pyengine.errors import AssetError

T = TypeVar("T")

_SHARED = ("common", "gui", "font")


class Resources:
    """Loads a game's files by name from a data folder, each only once. A world is a level with a subfolder of its own.

    It looks in the world's folder, if this is a world, then in `common/`, `gui/`, `font/` and the folder itself.

    What came from a world's folder is let go when that world is left. The rest stays for the next.
    """

    __slots__ = ("_current", "_folder", "_loaded", "_parent", "_paths", "_places")

    def __init__(self, folder: FilePath) -> None:
        self._folder = Path(locate(folder)).resolve()
        if not listing.is_dir(self._folder):
            raise AssetError(folder, "there is no such folder")
        self._places = search_places(self._folder)
        self._loaded: dict[Hashable, Any] = {}
        self._paths: dict[FilePath, Path] = {}
        self._parent: Resources | None = None
        self._current: Resources | None = None

    @property
    def worlds(self) -> tuple[str, ...]:
        """The names of the worlds, in order: every subfolder but `common`, `gui` and `font`."""
        names = (name for name in listing.names_in(self._folder) if listing.is_dir(self._folder / name))
        return tuple(sorted(name for name in names if name.lower() not in _SHARED and name[0] not in "._"))

    def world(self, name: str) -> "Resources":
        """Enters a world, and leaves the last one unless it is the same."""
        if self._parent is not None:
            return self._parent.world(name)
        if name not in (worlds := self.worlds):
            hint = checks.suggestion(name, worlds) if worlds else "make a folder for it"
            raise AssetError(self._folder, f"has no world {name!r}; {hint}")
        if self._current is None or self._current._places[0].name != name:
            self.leave()
            self._current = Resources(self._folder)
            self._current._parent = self
            self._current._places = search_places(self._folder, name)
        return self._current

    def leave(self) -> None:
        """Lets go of the world's assets. Each is freed when the scene has done with it too."""
        top = self._parent or self
        if top._current is not None and self in (top, top._current):
            top._current._loaded.clear()
            top._current = None

    def path(self, name: FilePath) -> Path:
        """`name` may have folders in it, as in "road/asphalt.png". Letter case does not matter."""
        if name not in self._paths:
            self._paths[name] = Path(os.path.normpath(self._find(name)[0]))
        return self._paths[name]

    def load(self, name: FilePath, reader: Callable[..., T], /, **options: Any) -> T:
        """`reader(path, **options)`, called once for each file, reader and options."""
        return self._once(checks.function("reader", reader), self.path(name), **options)

    def texture(self, name: FilePath, /, **options: Any) -> Texture:
        return self.load(name, shared_texture, **options)

    def model(self, name: FilePath, /, **options: Any) -> Model:
        """Takes the options of `load_model`. A texture that is not beside the model is looked for like any file."""
        path = self.path(name)
        return self._once(self._keeper(path)._read_model, path, **options)

    def sound(self, name: FilePath, /, **options: Any) -> Sound:
        return self.load(name, Sound, **options)

    def font(self, name: FilePath, /, **options: Any) -> Font:
        return self.load(name, Font, **options)

    @overload
    def settings(self, name: FilePath) -> dict[str, Any]: ...
    @overload
    def settings(self, name: FilePath, kind: type[T]) -> T: ...
    def settings(self, name: FilePath, kind: Any = None) -> Any:
        """A TOML file. The world's keys go over those of the same file in `common/`.

        `kind` is a dataclass, or `dict[str, SomeDataclass]`; with it, an unknown key or a wrong type is an error.
        """
        from pyengine.base.toml_files import build, merged

        paths, table = self._find(name), dict[str, Any]()
        for path in reversed(paths):
            merged(table, import_file("settings", path))
        if kind is None:
            return _Table(table, paths[0], "")
        try:
            return build(kind, table, "")
        except (ValueError, TypeError) as error:
            beneath = "".join(f" (read over {path})" for path in paths[1:])
            raise AssetError(paths[0], f"{error}{beneath}") from None

    def _keeper(self, path: Path) -> "Resources":
        return self if self._parent is None or path.is_relative_to(self._places[0]) else self._parent

    def _once(self, reader: Callable[..., T], path: Path, /, **options: Any) -> T:
        loaded, key = self._keeper(path)._loaded, (path, reader, _frozen(options))
        if key not in loaded:
            loaded[key] = reader(path, **options), options
        asset: T = loaded[key][0]
        return asset

    def _read_model(self, path: Path, **options: Any) -> Model:
        load = shared_texture if options else partial(self._once, shared_texture)  # to keep only what is drawn
        return read_model(path, ImageFiles(partial(find_image, self._places), load), **options)

    def _find(self, name: FilePath) -> list[Path]:
        """In each place that has it."""
        name = os.fspath(name)
        if found := [path for place in self._places if (path := find_within(place, name))]:
            return found
        places = ", ".join(f"{place.name}/" for place in self._places[:-1])
        files = {file for place in self._places for file in listing.files_under(place)}
        hint = checks.suggestion(name, sorted(files))
        hint = f"; {hint}" if hint.endswith("?") else ""
        raise AssetError(name, f"is not in {self._folder}: looked in {places} and the folder itself{hint}")


def search_places(folder: Path, *worlds: str) -> list[Path]:
    return [*(folder / name for name in (*worlds, *_SHARED)), folder]


def find_image(places: list[Path], library: Path, name: str) -> Path | None:
    """Beside the file that names it, or else as if that file were in each of the places."""
    starts = (library, *(place / library.name for place in places))
    found = next(filter(None, (find_beside(start, name) for start in starts)), None)
    return found and Path(os.path.normpath(found))


class _Table(dict[str, Any]):
    """Names its file when a key is missing."""

    def __init__(self, table: dict[str, Any], path: Path, prefix: str) -> None:
        self._path, self._prefix = path, prefix
        for key, value in table.items():
            self[key] = _Table(value, path, f"{prefix}{key}.") if isinstance(value, dict) else value

    def __missing__(self, key: str) -> NoReturn:
        hint = checks.suggestion(key, self) if self else "that table is empty"
        raise AssetError(self._path, f"has no key '{self._prefix}{key}'; {hint}")


def _frozen(value: Any) -> Hashable:
    """What cannot be hashed counts as itself; the cache keeps it, so its id stays its own."""
    if isinstance(value, dict):
        return frozenset((key, _frozen(item)) for key, item in value.items())
    if isinstance(value, (list, tuple)):
        return tuple(map(_frozen, value))
    try:
        hash(value)
    except TypeError:
        return id(value)
    return (value,)
