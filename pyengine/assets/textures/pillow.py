"""Reads a Pillow image that a script or an importer has opened, so Pillow is there."""

import math
import warnings
from typing import TYPE_CHECKING

from pyengine.core.base.arrays import Array, over
from pyengine.core.textures.texels import from_grey

if TYPE_CHECKING:
    from PIL.Image import Image

# By EXIF orientation. ImageOps.exif_transpose also rewrites the metadata, and can raise on a malformed tag.
_TURNS: dict[object, str] = {
    2: "FLIP_LEFT_RIGHT", 3: "ROTATE_180", 4: "FLIP_TOP_BOTTOM", 5: "TRANSPOSE", 6: "ROTATE_270", 7: "TRANSVERSE",
    8: "ROTATE_90",
}  # fmt: skip


def exif_turn(image: "Image") -> str | None:
    """What its EXIF orientation asks for, by the metadata that has been read so far."""
    from PIL import ExifTags, Image

    try:
        with warnings.catch_warnings(action="ignore"):
            return _TURNS.get(Image.Image.getexif(image).get(ExifTags.Base.Orientation))  # a PNG's own would decode it
    except Exception:  # viewers show an image whose metadata is damaged
        return None


def upright(image: "Image") -> "Image":
    """Turned as its EXIF orientation says, which is how viewers and editors show it."""
    from PIL import Image

    image.load()  # which turns a TIFF, and finds a tag that follows a PNG's pixels
    turn = exif_turn(image)
    return image if turn is None else image.transpose(Image.Transpose[turn])


def pixels_of(image: "Image") -> Array:
    """RGBA, (height, width, 4)."""
    if not image.mode.startswith(("I", "F")):
        return over(image.convert("RGBA").tobytes(), "uint8", image.height, image.width, 4)
    # Grey of 16 bits or of floats, which Pillow's conversion to RGBA would clip.
    levels = over(image.convert("F").tobytes(), "float32", image.height, image.width)
    return from_grey(levels, 1 if image.mode == "F" else 65535, image.info.get("transparency", math.nan))
