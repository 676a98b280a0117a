"""Opening image files."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from pyengine.errors import AssetError
from pyengine.storage import FilePath, read_bytes

if TYPE_CHECKING:
    from PIL.Image import Image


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

    header = re.search(rb'"\s*\d+\s+\d+\s+(\d+)\s+\d+', data)
    return _XPM_COLOR.sub(rewrite, data, int(header[1])) if header else data


@contextmanager
def opened_image(path: FilePath) -> Iterator["Image"]:
    """Pillow decodes when the pixels are first read, so the whole block is watched for damage."""
    from PIL import Image, UnidentifiedImageError

    data = read_bytes(path)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            with Image.open(io.BytesIO(_plain_xpm(data) if data.startswith(b"/* XPM") else data)) as image:
                if image.format == "EPS":  # Pillow would run it as a program, in Ghostscript
                    raise UnidentifiedImageError
                yield image
    except AssetError:
        raise
    except UnidentifiedImageError:
        raise AssetError(path, "is not an image in a known format, such as PNG or JPEG") from None
    except Image.DecompressionBombError as error:
        raise AssetError(path, f"is too large: {error}") from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise AssetError(path, f"is a damaged image: {error}") from None
