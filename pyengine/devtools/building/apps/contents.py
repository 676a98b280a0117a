"""What is the same in every download of a game: an app, a port or a web page."""

from typing import NamedTuple

from PIL.Image import Image

from pyengine.devtools.building.apps import pictures
from pyengine.devtools.building.pack.baker import Baked
from pyengine.devtools.building.project import Project
from pyengine.devtools.building.wheel_file import Wheel


class Contents(NamedTuple):
    project: Project
    platform: str
    left_out: frozenset[str]  # the project's files that the pack stands in for
    importers: bool
    screenshot: Image
    icon: Image

    @classmethod
    def of(cls, project: Project, platform: str, baked: Baked, *, importers: bool) -> "Contents":
        """It plays the game, to take the screenshot."""
        screenshot = pictures.screenshot(project.wheel_files(platform, baked.data))
        return cls(project, platform, baked.replaced, importers, screenshot, pictures.icon(project.folder, screenshot))

    def files_of(self, game: Wheel) -> dict[str, bytes]:
        """Without those that are left out."""
        packed = {f"{self.project.package}/project/{name}" for name in self.left_out}
        return {name: content for name, content in game.files.items() if name not in packed}
