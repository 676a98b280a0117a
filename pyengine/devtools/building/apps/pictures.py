"""A game's screenshot and icon."""

import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps

from pyengine.assets.importing import import_file
from pyengine.devtools.building.needs.rehearsal import unpack
from pyengine.devtools.building.tools import run

ICON = "icon.png"

_TICKS, _SIDE = 120, 256


def screenshot(files: Mapping[str, bytes]) -> Image.Image:
    """`files` are those of the game's wheel. It is black if the game closes itself before then."""
    with TemporaryDirectory(prefix="pyengine-") as scratch:
        package, path = unpack(files, Path(scratch)), Path(scratch, "screenshot.png")
        options = "--headless", "--renderer=software", f"--frames={_TICKS}", f"--screenshot={path}"
        command = sys.executable, "-m", package, *options
        run("Taking a screenshot", *command, folder=Path(scratch), variables={"PYENGINE_SAVES": ""})
        return Image.open(path).convert("RGB") if path.exists() else Image.new("RGB", (_SIDE, _SIDE))


def icon(folder: Path, otherwise: Image.Image) -> Image.Image:
    if (folder / ICON).is_file():
        return ImageOps.pad(Image.fromarray(import_file("image", folder / ICON).numpy()), (_SIDE, _SIDE))
    return ImageOps.fit(otherwise.convert("RGBA"), (_SIDE, _SIDE))
