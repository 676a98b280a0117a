"""Keeps loaded, and charged, the sheet of a font that one widget's text needs."""

from pyengine.assets.fonts.atlas import Atlas
from pyengine.assets.fonts.glyphs import Sheet
from pyengine.base.cleanup import Holdings
from pyengine.core.scene.typefaces import Typeface
from pyengine.scene.resource_cache import NO_TEXTURE, Residency


class Lettering:
    __slots__ = ("_atlas", "_holdings", "_pixels_a_unit", "_residency", "_sheet", "_texture")

    def __init__(self, atlas: Atlas, residency: Residency, pixels_a_unit: int) -> None:
        self._atlas, self._residency, self._pixels_a_unit = atlas, residency, pixels_a_unit
        self._sheet: Sheet | None = None
        self._holdings, self._texture = Holdings(), NO_TEXTURE

    def prepare(self, text: str) -> tuple[str, Typeface, int]:
        """The text in the font's letters, their shapes and their texture. If it fails, the last ones still hold."""
        spelled = self._atlas.spelling.of(text)
        sheet = self._atlas.sheet(spelled, self._pixels_a_unit, self._sheet)
        if sheet is not self._sheet:
            self._residency.check_thread()
            with Holdings() as holdings:
                self._texture = self._residency.texture(holdings, sheet.texture, "font")
            self.release()
            self._sheet, self._holdings = sheet, holdings
        return spelled, sheet.typeface, self._texture

    def release(self) -> None:
        self._holdings.release()
