"""Opening image files."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from pyengine.errors import AssetError
from pyengine.storage import FilePath, read_bytes

if TYPE_CHECKING:
    from PIL.Image import Image


@contextmanager
def opened_image(path: FilePath) -> Iterator["Image"]:
    """Pillow decodes when the pixels are first read, so the whole block is watched for damage."""
    from PIL import Image, UnidentifiedImageError

    data = read_bytes(path)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            with Image.open(io.BytesIO(data)) as image:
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
