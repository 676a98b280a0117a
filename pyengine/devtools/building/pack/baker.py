"""Watches a game's trial play, and then packs what it worked out together with all of its assets."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pyengine.assets.packing.packed_project import measured
from pyengine.base.files import size_of
from pyengine.base.listing import Listing
from pyengine.base.storage import FilePath, read_bytes
from pyengine.core.base.arrays import Array
from pyengine.devtools.building.needs.references import ASSIMP_FORMATS
from pyengine.devtools.building.needs.trial import watching
from pyengine.devtools.building.pack.imports import Importer, Job, Outcome
from pyengine.devtools.building.pack.own_reads import own_reads
from pyengine.devtools.building.pack.writer import PackWriter
from pyengine.runtime.project_file import PROJECT_FILE, SCRIPT, keeps_importers

T = TypeVar("T")

_IMAGES = ".png .jpg .jpeg .jpe .jfif .bmp .dib .gif .ppm .pgm .pbm .pnm .webp .tif .tiff .xpm .pcx .tga"
_SUFFIXES = {
    "model": [".obj", ".gltf", ".glb", *ASSIMP_FORMATS],
    "drawing": [".svg", ".svgz"],
    "image": _IMAGES.split(),
    "outline font": [".ttf", ".otf", ".ttc"],
    "bitmap font": [".fnt"],
    "grid map": [".cub"],
    "sound": [".wav", ".ogg", ".oga", ".mp3"],
    "settings": [".toml"],
}
_KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes}
_LARGEST_MAP = 1 << 23  # bytes


class Baked(NamedTuple):
    """Files go by their names within the project."""

    data: bytes  # of assets.pack
    replaced: frozenset[str]  # the game needs neither these files nor their importers
    kept: dict[str, str]  # packed, but needed too; with the reason
    outside: list[str]  # what the trial imported that does not ship. For those the game needs its importers
    counts: Counter[str]  # by kind or step
    warnings: list[str]


class Baker:
    """The trial is played inside `with using(baker):`."""

    listing: Listing | None = None

    def __init__(self, folder: Path) -> None:
        self._folder, self._writer = folder, PackWriter()
        self._asked: set[tuple[str, str]] = set()  # kinds and paths

    def imported(self, kind: str, path: FilePath, images: Any, read: Callable[[], T]) -> T:
        with watching():  # so that these are not taken for the script's own reads
            result = read()
        self._asked.add((kind, os.path.abspath(path)))  # noqa: PTH100 - a link keeps its own name
        return result

    def derived(self, key: str, make: Callable[[], T], unpack: Callable[[Any], T]) -> T:
        result = make()
        if key not in self._writer.entries:
            self._writer.entries[key] = self._writer.value(result)
        return result

    def fingerprint(self, path: FilePath) -> object:
        with watching():
            return measured(path)

    def known_digest(self, array: object) -> None:
        """Nothing lies in a pack yet."""

    def release_pages(self) -> None:
        """Nothing lies in a pack yet."""

    def finish(self, files: Iterable[Path], opened: Iterable[str] = (), platform: str = "") -> Baked:
        """`files` are all that ship, and `opened` those that the scripts opened in the trial."""
        listing = Listing(self._folder, (file.as_posix() for file in files))
        importer, asked = Importer(listing, self._writer), ((kind, listing.name_of(path)) for kind, path in self._asked)
        played = {Job(kind, name) for kind, name in asked if name and name in listing.files}
        counts = Counter(key.partition("/")[0] for key in self._writer.entries)
        read, replaceable, failed, said = set[str](), set[str](), set[str](), list[str]()
        for job, outcomes in self._import_all(importer, listing, played):
            importer.store(job, outcomes)
            read.update(*(each.sources for each in outcomes))
            best, is_usual = outcomes[0], kind_of(job.name) == job.kind
            counts[job.kind] += not best.failed
            said += best.warnings
            if is_usual and best.failed:
                failed.add(job.name)
                said.append(f"{importer.within(str(best.result))}. The game gets this error if it loads the file")
            elif is_usual:
                replaceable.update(*(each.sources for each in outcomes))
        replaceable -= {*failed, PROJECT_FILE, platform}
        kept = self._still_needed(listing, replaceable, opened)
        replaced = frozenset(replaceable - kept.keys())
        sources = {name: measured(listing.root / name) for name in sorted(read)}
        data = self._writer.to_bytes(files=sorted(listing.files), sources=sources, replaced=sorted(replaced))
        outside = sorted({path for _, path in self._asked if listing.name_of(path) not in listing.files})
        return Baked(data, replaced, kept, outside, +counts, [*dict.fromkeys(said)])

    def _import_all(
        self, importer: Importer, listing: Listing, played: set[Job]
    ) -> Iterator[tuple[Job, list[Outcome]]]:
        """Any image may be a heightmap, any model a curve and any text a map, so the scripts' words decide."""
        scripts = b"".join(read_bytes(listing.root / name) for name in listing.files if name.endswith(".py"))
        kinds = {job.kind for job in played}
        uses_heights = b"Heightmap" in scripts or "heightmap" in kinds
        uses_maps = b"GridMap" in scripts or "grid map" in kinds
        uses_curves, done = b"from_curve" in scripts or "curve" in kinds, set[Job]()
        for name in sorted(listing.files):
            kind, job = kind_of(name), Job(kind_of(name) or "grid map", name)
            is_map = uses_maps and not name.endswith(".py") and size_of(listing.root / name) <= _LARGEST_MAP
            if kind is None and not is_map:
                continue
            done.add(job)
            outcomes = importer.outcomes(job)
            if kind == "model" and uses_curves:
                done.add(curve := Job("curve", name))
                yield curve, (curves := importer.outcomes(curve))
                if outcomes[0].failed and not curves[0].failed and curves[0].result and job not in played:
                    continue  # it is only a curve
            yield job, outcomes
            if kind == "image" and (uses_heights or _is_grey(outcomes[0].result)):
                done.add(job := Job("heightmap", name))
                yield job, importer.outcomes(job)
        for job in sorted(played - done):
            yield job, importer.outcomes(job)

    def _still_needed(self, listing: Listing, names: set[str], opened: Iterable[str]) -> dict[str, str]:
        if keeps_importers(listing.root / SCRIPT):
            return dict.fromkeys(sorted(names), "the game keeps its importers")
        scripts = sorted(Path(name) for name in listing.files if name.endswith(".py"))
        kept = {name: f"{place} may read it" for name, place in own_reads(listing.root, scripts, names).items()}
        for other in sorted(name for name in map(listing.name_of, opened) if name and name in names):
            alike = (name for name in names if Path(name).suffix.lower() == Path(other).suffix.lower())
            kept = dict.fromkeys(alike, f"the game opens {other} itself") | kept
        return dict(sorted(kept.items()))


def kind_of(name: str) -> str | None:
    return _KINDS.get(Path(name).suffix.lower())


def _is_grey(pixels: object) -> bool:
    """One that is no texture may only be too long for one."""
    if not isinstance(pixels, Array):
        return True
    colors = pixels.numpy()
    return bool((colors[..., :3] == colors[..., :1]).all() and colors[..., 3].min() == 255)
