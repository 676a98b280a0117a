"""Opening image files, and resizing images."""

import codecs
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pyengine.base import limits
from pyengine.base.files import check_limit
from pyengine.base.libraries import check_pillow
from pyengine.base.storage import FilePath, read_bytes
from pyengine.errors import AssetError

if TYPE_CHECKING:
    from PIL.Image import Image

# Not all that Pillow reads: it hands EPS and WMF to other programs to run. TGA has no signature, so it is last.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "PPM", "WEBP", "TIFF", "XPM", "PCX", "TGA")
_LOW_BYTES = {"RGB;16B": "RGB;16L", "RGBA;16B": "RGBA;16L", "LA;16B": "RGBA"}
# By EXIF orientation. ImageOps.exif_transpose also rewrites the metadata, and can raise on a malformed tag.
_TURNS: dict[object, str] = {
    2: "FLIP_LEFT_RIGHT", 3: "ROTATE_180", 4: "FLIP_TOP_BOTTOM", 5: "TRANSPOSE", 6: "ROTATE_270", 7: "TRANSVERSE",
    8: "ROTATE_90",
}  # fmt: skip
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


def resized(pixels: NDArray[np.uint8], size: tuple[int, int], method: str) -> NDArray[np.uint8]:
    """RGBA, by "nearest", "bilinear" or "box". Colour is weighed by alpha, but survives where all is clear."""
    from PIL import Image

    def scaled(values: NDArray[Any]) -> NDArray[Any]:
        return np.array(Image.fromarray(values).resize(size, Image.Resampling[method.upper()]))

    if method == "nearest" or pixels[..., 3].min() == 255:
        return scaled(pixels)
    weights = pixels[..., 3] + np.float32(1e-3)  # Pillow's own weighing has 8 bits, and blackens what is clear
    total = scaled(weights)
    colors = [scaled(pixels[..., k] * weights) / total for k in range(3)]
    return np.asarray(np.rint(np.dstack([*colors, total])).clip(0, 255), np.uint8)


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


def low_bytes(image: "Image") -> "Image | None":
    """Pillow keeps only the high bytes of a 16-bit PNG that is not plain grey. This decodes the others, as RGB."""
    tiles: list[Any] = getattr(image, "tile", [])
    if image.format != "PNG" or not tiles or tiles[0].args not in _LOW_BYTES:
        return None
    layout = tiles[0].args
    tiles[0] = tiles[0]._replace(args=_LOW_BYTES[layout])
    return image.getchannel("G").convert("RGB") if layout.startswith("LA") else image.convert("RGB")
