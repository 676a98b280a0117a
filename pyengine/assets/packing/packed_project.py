"""A built game's files, as its pack has them."""

import warnings
import zlib
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from pyengine.assets.packing.pack_file import PackFile, Place
from pyengine.assets.packing.pack_values import read_value
from pyengine.base.files import find_within, size_of
from pyengine.base.listing import Listing, is_file, without_disk
from pyengine.base.storage import FilePath, read_bytes
from pyengine.errors import AssetError, AssetWarning

T = TypeVar("T")

_KEEP_IMPORTERS = "put `importers = true` under [tool.pyengine] in the game's pyproject.toml, and build it again"


class Pack:
    """Use it inside `with using(pack):`. `root` is the project's folder, which may lack the files in `replaced`."""

    def __init__(self, path: Path, root: Path) -> None:
        self._file = file = PackFile(path)
        with file.reading("its index"):
            self._entries: dict[str, Place] = dict(file.index["entries"])
            self._sources = {name: (size, checksum) for name, (size, checksum) in file.index["sources"].items()}
            self.listing = Listing(root, file.index["files"])
            self.replaced = frozenset[str](file.index["replaced"])
        self.lacked = Counter[str]()  # by kind or step
        self.known_digest, self.release_pages = file.known_digest, file.release_pages

    def counts(self) -> Counter[str]:
        """Of the entries, by kind or step."""
        return Counter(key.partition("/")[0] for key in self._entries)

    def imported(self, kind: str, path: FilePath, images: Any, read: Callable[[], T]) -> T:
        name = self._name_of(path)
        place, changed = self._choose(f"{kind}/{name}", name, images) if name else (None, None)
        if place is None or changed:
            self.lacked[kind] += 1
            try:
                return read()
            except (ModuleNotFoundError, AssetError) as error:
                if isinstance(error, AssetError) and not self._is_left_out(error.path):
                    raise
                if place is None:
                    raise self._unreadable(kind, path, name) from None
            cause = f"has changed since the game was built, which plays it as it was. To change that, {_KEEP_IMPORTERS}"
            warnings.warn(f"{changed}: {cause}", AssetWarning, stacklevel=2)

        def refuse(file: str, cause: str, line: int | None) -> NoReturn:
            raise AssetError(path if file == name else self.listing.root / file, cause, line)

        def load(file: str, options: dict[str, Any]) -> Any:
            return images.load(self.listing.root / file, **options)

        with self._file.reading(f"its copy of {name}"):
            result: T = read_value(self._file, place, error=refuse, image=load)
        return result

    def derived(self, key: str, make: Callable[[], T], unpack: Callable[[Any], T]) -> T:
        step = key.partition("/")[0]
        if key in self._entries:
            try:
                with self._file.reading(f"an entry for {step!r}"):
                    return unpack(read_value(self._file, self._entries[key]))
            except AssetError as error:
                warnings.warn(f"{error}. For now, that is worked out again", AssetWarning, stacklevel=2)
        self.lacked[step] += 1
        try:
            return make()
        finally:
            self.release_pages()

    def fingerprint(self, path: FilePath) -> object:
        if (name := self._name_of(path)) in self._sources and not Path(path).is_file():
            return self._sources[name]
        return measured(path)

    def _name_of(self, path: FilePath) -> str | None:
        name = self.listing.name_of(path)
        if name is None or name in self.listing.files or size_of(path):
            return name
        with without_disk():  # its author's disk may have ignored letter case
            found = find_within(self.listing.root, name)
        return None if found is None else self.listing.name_of(found)

    def _choose(self, key: str, name: str, images: Any) -> tuple[Place | None, str | None]:
        """The version whose searches for images end as these do, and any file behind it that has been changed."""
        if key not in self._entries:
            return None, None
        root = self.listing.root
        with self._file.reading(f"its copy of {name}"):
            for sources, searches, place in read_value(self._file, self._entries[key]):
                with without_disk():
                    found = [images.find(root / start, reference) for start, reference, _ in searches]
                if [each and self.listing.name_of(each) for each in found] == [answer for *_, answer in searches]:
                    return list(place), next(filter(self._has_changed, sources), None)
        return None, None

    def _has_changed(self, name: str) -> bool:
        path = self.listing.root / name
        return path.is_file() and measured(path) != self._sources[name]

    def _is_left_out(self, path: FilePath) -> bool:
        return self.listing.name_of(path) in self.replaced and not Path(path).exists()

    def _unreadable(self, kind: str, path: FilePath, name: str | None) -> AssetError:
        if name not in self.listing.files and not is_file(path):
            return AssetError(path, "there is no such file")
        cause = f"is not one of the {kind} files that were packed when the game was built"
        return AssetError(path, f"{cause}. To read others, {_KEEP_IMPORTERS}")


def measured(path: FilePath) -> tuple[int, int]:
    """Its size and CRC-32."""
    data = read_bytes(path)
    return len(data), zlib.crc32(data)
