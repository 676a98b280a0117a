"""Keeps loaded, and charged, the sheet of a font that one widget's text needs."""

from pyengine.assets.fonts.atlas import Atlas
from pyengine.assets.fonts.glyphs import Sheet
from pyengine.base.cleanup import Cleanup
from pyengine.core.scene.typefaces import Typeface
from pyengine.scene.resource_cache import NO_TEXTURE, ResourceCache


class Lettering:
    __slots__ = ("_atlas", "_cache", "_cleanup", "_pixels_a_unit", "_sheet", "_texture")

    def __init__(self, atlas: Atlas, cache: ResourceCache, pixels_a_unit: int) -> None:
        self._atlas, self._cache, self._pixels_a_unit = atlas, cache, pixels_a_unit
        self._sheet: Sheet | None = None
        self._cleanup, self._texture = Cleanup(), NO_TEXTURE

    def prepare(self, text: str) -> tuple[str, Typeface, int]:
        """The text in the font's letters, their shapes and their texture. If it fails, the last ones still hold."""
        spelled = self._atlas.spelling.of(text)
        sheet = self._atlas.sheet(spelled, self._pixels_a_unit, self._sheet)
        if sheet is not self._sheet:
            self._cache.check_thread()
            with Cleanup() as cleanup:
                self._texture = self._cache.texture(cleanup, sheet.texture, "font")
            self.release()
            self._sheet, self._cleanup = sheet, cleanup
        return spelled, sheet.typeface, self._texture

    def release(self) -> None:
        self._cleanup.release()
