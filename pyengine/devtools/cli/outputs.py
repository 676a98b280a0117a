"""What the commands that write files have in common."""

import io
import os
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

from pyengine.devtools.stamps import png_output
from pyengine.errors import AssetError

if TYPE_CHECKING:
    from PIL.Image import Image

_SCREENSHOT = png_output("a screenshot")


def check_distinct(*paths: Path | None) -> None:
    """No two of a command's files may be one. Give the inputs first; None is an option that was not given."""
    for first, second in combinations(filter(None, paths), 2):
        if first.exists() and second.exists():
            same = first.is_file() and first.samefile(second)  # /dev/null may be given twice
        else:  # the disk may not tell capitals apart
            same = os.path.realpath(first).casefold() == os.path.realpath(second).casefold()
        if same:
            raise AssetError(second, f"would overwrite {first}; choose another name")


def check_screenshot(path: Path) -> None:
    """Before the game plays: raises AssetError if the file is there, and is not an unedited screenshot."""
    _SCREENSHOT.check(path)


def save_screenshot(image: "Image", path: Path) -> None:
    image.save(picture := io.BytesIO(), "PNG")
    _SCREENSHOT.write(path, picture.getvalue())
