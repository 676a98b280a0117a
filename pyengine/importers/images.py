"""Opens image files, through Pillow."""

import codecs
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from pyengine.assets.textures.pillow import pixels_of, upright
from pyengine.base import limits
from pyengine.base.files import check_limit
from pyengine.base.libraries import check_pillow
from pyengine.base.storage import FilePath, read_bytes
from pyengine.core.base.arrays import Array
from pyengine.errors import AssetError

if TYPE_CHECKING:
    from PIL.Image import Image

# Not all that Pillow reads: it hands EPS and WMF to other programs to run. TGA has no signature, so it is last.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "PPM", "WEBP", "TIFF", "XPM", "PCX", "TGA")
_XPM_COLOR = re.compile(rb'(?m)^(".{1,4}?\s+c\s+)(?!None")(#[0-9a-fA-F]+|[a-zA-Z][\w ]*)"')


def _plain_xpm(data: bytes) -> bytes:
    """With every colour as #rrggbb: Pillow refuses names, and misreads other numbers of digits."""
    from PIL import ImageColor

    def rewrite(found: re.Match[bytes]) -> bytes:
        color = found[2].decode().replace(" ", "").lower()
        digits = (len(color) - 1) // 3
        if color == "none":
            return found[1] + b'None"'
        if color.startswith("#") and digits:
            parts = [int(color[1 + k * digits :][:digits], 16) * 255 // (16**digits - 1) for k in range(3)]
        elif grey := re.fullmatch(r"gr[ae]y(\d\d?|100)", color):
            parts = [round(int(grey[1]) * 2.55)] * 3
        else:
            parts = list(ImageColor.getrgb(color)[:3])
        return found[1] + b"#" + bytes(parts).hex().encode() + b'"'

    data = data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    header = re.search(rb'"\s*\d+\s+\d+\s+(\d{1,9})\s+\d+', data)
    return _XPM_COLOR.sub(rewrite, data, int(header[1])) if header else data


def _parsed(data: bytes) -> "Image":
    from PIL import Image, PngImagePlugin

    if data.startswith(b"\x89PNG\r\n\x1a\n"):  # `open` would first import the readers of four other formats
        return PngImagePlugin.PngImageFile(io.BytesIO(data))
    return Image.open(io.BytesIO(_plain_xpm(data) if b"/* XPM" in data[:16] else data), "r", _FORMATS)


@contextmanager
def opened_image(path: FilePath, data: bytes | None = None, *, heights: bool = False) -> Iterator["Image"]:
    """Pillow decodes when the pixels are first read, so the whole block is watched for damage."""
    from PIL import Image, UnidentifiedImageError

    check_pillow()
    data = read_bytes(path) if data is None else data
    rule = f"it may have {limits.HEIGHTS:,} pixels" if heights else f"each side may be {limits.TEXTURE_SIDE}"
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="PIL")  # about metadata, and a size that is checked here
            with _parsed(data) as image:
                width, height = image.size
                if width * height > limits.HEIGHTS if heights else max(width, height) > limits.TEXTURE_SIDE:
                    raise AssetError(path, f"is too large: {rule} at the most, and it is {width} x {height}")
                yield image
    except AssetError:
        raise
    except UnidentifiedImageError:
        raise AssetError(path, "is not an image in a known format, such as PNG or JPEG") from None
    except Image.DecompressionBombError:
        raise AssetError(path, f"is too large: {rule} at the most") from None
    except Exception as error:  # Pillow's many parsers raise many kinds
        raise AssetError(path, f"is a damaged image: {error}") from None


def check_texels(path: FilePath, count: int, sources: Iterable[Path | bytes]) -> None:
    """For the images that one file names, from their headers. Each may be a thousand times its size in memory."""
    if count * limits.TEXTURE_SIDE**2 <= limits.TEXELS:
        return
    texels = 0
    for source in sources:
        name, data = (path, source) if isinstance(source, bytes) else (source, None)
        with suppress(AssetError), opened_image(name, data) as image:  # loading it will say why
            texels += image.width * image.height
        check_limit(path, "texels in its images", texels, limits.TEXELS)


def read_pixels(path: FilePath) -> Array:
    """RGBA, (height, width, 4)."""
    with opened_image(path) as image:
        return pixels_of(upright(image))
