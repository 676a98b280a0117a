"""Runs a project's files through their importers, and stores what comes of each."""

import os
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pyengine.assets.importing import import_file
from pyengine.assets.packing.pack import digest
from pyengine.assets.packing.pack_file import Place
from pyengine.assets.resources import find_image, search_places
from pyengine.assets.textures.sharing import ImageFiles, shared_texture
from pyengine.assets.textures.texture import Texture, options_of, texels_of
from pyengine.base.files import find_beside
from pyengine.base.listing import Listing, listed, without_disk
from pyengine.devtools.building.needs.trial import watching
from pyengine.devtools.building.pack.writer import PackWriter, Recipe
from pyengine.errors import AssetError, AssetWarning
from pyengine.importers.finishing import finished

Finder = Callable[[Path, str], Path | None]
Search = tuple[str | None, str, str | None]  # the file that names an image, the name, and the file that was found


class Job(NamedTuple):
    kind: str
    name: str


class Outcome(NamedTuple):
    result: Any  # or the AssetError
    sources: list[str]  # the files that were read for it
    warnings: list[str]
    searches: list[Search]
    images: dict[Texture, Recipe]  # those that are files of their own

    @property
    def failed(self) -> bool:
        return isinstance(self.result, AssetError)


class Importer:
    """It finds only the files that ship, as on a player's machine."""

    def __init__(self, listing: Listing, writer: PackWriter) -> None:
        self._listing, self._writer = listing, writer

    def outcomes(self, job: Job) -> list[Outcome]:
        """A model has several if `Resources` could find images that are not beside it. The best comes first."""
        outcomes = [self._run(job, find_beside)]
        if not all(found for *_, found in outcomes[0].searches):
            tried = (self._run(job, find) for find in self._finders(job.name))
            outcomes = [*{tuple(each.searches): each for each in (*outcomes, *tried)}.values()]
        return sorted(outcomes, key=lambda each: (each.failed, len(each.warnings)))

    def store(self, job: Job, outcomes: list[Outcome]) -> None:
        versions = [[each.sources, [*map(list, each.searches)], self._stored(job, each)] for each in outcomes]
        self._writer.entries[f"{job.kind}/{job.name}"] = self._writer.value(versions)

    def within(self, text: str) -> str:
        """Without the project's folder, which is its author's business."""
        return text.replace(f"{self._listing.root}{os.sep}", "")

    def _finders(self, name: str) -> Iterator[Finder]:
        """Any folder above the model may be that of a `Resources`, and the next one down a world."""
        parts = name.split("/")[:-1]
        for depth in range(len(parts) + 1):
            folder = self._listing.root.joinpath(*parts[:depth])
            yield partial(find_image, search_places(folder))
            yield partial(find_image, search_places(folder, *parts[depth : depth + 1]))

    def _run(self, job: Job, find: Finder) -> Outcome:
        name_of, searches, textures = self._listing.name_of, dict[Search, None](), dict[Texture, Recipe]()

        def search(start: Path, reference: str) -> Path | None:
            found = find(start, reference)
            searches[name_of(start), reference, None if found is None else name_of(found)] = None
            return found

        def load(path: Path, **options: Any) -> Texture:
            texture = shared_texture(path, **options)
            textures[texture] = "image", {"file": name_of(path), "options": options}
            return texture

        images = ImageFiles(search, load) if job.kind == "model" else None
        with listed(self._listing), without_disk(), watching() as reads, warnings.catch_warnings(record=True) as said:
            warnings.simplefilter("always", AssetWarning)
            try:
                result = finished(import_file(job.kind, path := self._listing.root / job.name, images), str(path))
            except AssetError as error:
                result = error
        sources = sorted({job.name, *self._listing.files.intersection(map(name_of, reads.read))})
        texts = [self.within(str(each.message)) for each in said if issubclass(each.category, AssetWarning)]
        return Outcome(result, sources, texts, [*searches], textures)

    def _stored(self, job: Job, outcome: Outcome) -> Place:
        def link(value: Any) -> Recipe | None:
            if isinstance(value, AssetError):
                file = self._listing.name_of(value.path) or job.name
                return "error", {"file": file, "cause": self.within(value.cause), "line": value.line}
            if isinstance(value, Texture) and job.kind == "model":
                embedded = {"data": digest(texels_of(value)), "image": texels_of(value)}
                return outcome.images.get(value) or ("SharedTexture", embedded | options_of(value))
            return None

        return self._writer.value(outcome.result, link)
