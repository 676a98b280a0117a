"""A game's folder, and the wheel that is made of it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from pyengine.base import checks
from pyengine.base.libraries import TOOLS
from pyengine.base.storage import read_bytes
from pyengine.devtools.building.contents.files import Contents
from pyengine.devtools.building.wheel_file import Wheel
from pyengine.errors import AssetError
from pyengine.runtime.project_file import PROJECT_FILE, SCRIPT, project_table

_COMMANDS_IN_USE = ("activate", "pip", "pip3", "pyengine", "python", "python3")

_LAUNCHER = """from pathlib import Path

from pyengine.player.launcher import launch


def main():
    launch(Path(__file__).parent, title={title!a}, platform={platform!a})


if __name__ == "__main__":
    main()
"""


@dataclass(frozen=True)
class Project:
    folder: Path
    title: str
    name: str  # of its wheel and its command
    version: str
    dependencies: list[Requirement]
    contents: Contents
    files: list[Path]  # those that ship, within the folder

    @classmethod
    def read(cls, folder: Path, output: Path) -> "Project":
        if not (folder / SCRIPT).is_file():
            raise AssetError(folder, f"has no {SCRIPT}, the script with the game's setup(game); see `pyengine new`")
        folder = folder.resolve()
        table = project_table(folder / SCRIPT, "project") or {}
        try:
            title = checks.instance("name", table.get("name", folder.name), str)
            version = str(Version(checks.instance("version", table.get("version", "1.0"), str)))
            dependencies = [*map(Requirement, checks.instance("dependencies", table.get("dependencies", []), list))]
        except (ValueError, TypeError, AttributeError) as error:
            raise AssetError(folder / PROJECT_FILE, f"has a bad [project] table: {error}") from None
        try:
            contents = Contents(folder / SCRIPT, output)
        except OSError as error:
            raise AssetError(error.filename, f"cannot be read: {error.strerror}") from None
        return cls(folder, title, _plain_name(title), version, dependencies, contents, contents.files)

    @property
    def package(self) -> str:
        return f"{'_' * self.name[0].isdigit()}{self.name.replace('-', '_')}_game"

    def wheel_files(self, platform: str, baked: bytes) -> dict[str, bytes]:
        """`platform` is a profile's name, or its path within the folder."""
        files = {f"project/{file.as_posix()}": read_bytes(self.folder / file) for file in self.files}
        launcher = _LAUNCHER.format(title=self.title, platform=platform)
        files |= {"__init__.py": b"", "__main__.py": launcher.encode(), "assets.pack": baked}
        return {f"{self.package}/{path}": content for path, content in files.items()}

    def wheel(self, engine: Wheel, extras: Iterable[str], platform: str, baked: bytes) -> Wheel:
        needs = [canonicalize_name(need.name) for need in engine.requirements + self.dependencies]
        taken = {*_COMMANDS_IN_USE, engine.name, *TOOLS.values(), *needs}
        name = f"{self.name}-game" if self.name in taken else self.name
        metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {self.version}"]
        metadata += [f"Requires-Dist: {need}" for need in self._requirements(engine, set(extras))]
        info = {
            "METADATA": metadata,
            "WHEEL": ["Wheel-Version: 1.0", "Generator: pyengine", "Root-Is-Purelib: true", "Tag: py3-none-any"],
            "entry_points.txt": ["[console_scripts]", f"{name} = {self.package}.__main__:main"],
        }
        return Wheel(
            name,
            self.version,
            "py3-none-any",
            self.wheel_files(platform, baked),
            {path: "".join(f"{line}\n" for line in lines).encode() for path, lines in info.items()},
        ).labelled()

    def _requirements(self, engine: Wheel, extras: set[str]) -> Iterator[Requirement]:
        """Of what the project asks of the engine, only the extras count."""
        for need in self.dependencies:
            if canonicalize_name(need.name) == engine.name:
                extras = extras | need.extras
            elif need.url:
                cause = f"{need.name} comes from a URL, which the target may not reach; put its wheel in a folder"
                raise AssetError(self.folder / PROJECT_FILE, f"{cause}, and name that in PIP_FIND_LINKS")
            else:
                yield need
        yield Requirement(f"{engine.name}[{','.join(sorted(extras))}]=={engine.version}")


def _plain_name(title: str) -> str:
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", letters[:60])) or "game"
