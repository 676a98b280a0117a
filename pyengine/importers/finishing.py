"""Work on an importer's result that is too slow for every load, and worth doing once for a pack."""

from contextlib import suppress
from typing import Any

from pyengine.assets.fonts.outline import OutlineFont
from pyengine.assets.sound_file import LONGEST_EFFECT, SoundFile, decoded
from pyengine.errors import PlatformError
from pyengine.importers.fonts.hinting import with_hinted_advances


def finished(result: Any, name: str) -> Any:
    if isinstance(result, SoundFile) and result.frames <= LONGEST_EFFECT * result.rate:
        with suppress(PlatformError):  # the player's own sound library will decode it
            return decoded(result, name)
    if isinstance(result, OutlineFont):
        with suppress(OSError):  # FreeType refuses it, which the game is told if it loads it
            return with_hinted_advances(result)
    return result
