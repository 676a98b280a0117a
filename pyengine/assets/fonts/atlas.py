"""The sheets of one font: that of its usual letters, and small ones for texts that have others."""

from collections.abc import Callable
from functools import lru_cache

from pyengine.assets.fonts.glyphs import Sheet
from pyengine.assets.fonts.spelling import Spelling, is_layout

_DIGITS = "0123456789"  # on every sheet, so that a score never needs a new one
_GROWN_SIDE = 256  # units; the largest texture of the smallest platform
_SHEETS_KEPT = 16


class Atlas:
    def __init__(
        self,
        name: str,
        has: Callable[[str], bool],
        pack: Callable[[frozenset[str], int], Sheet],
        usual: str,
        sharpest: int = 1,
    ) -> None:
        """An outline font is packed again for a finer screen, at up to `sharpest` texels a unit."""
        self.name, self.spelling, self._has, self._sharpest = name, Spelling(has), has, sharpest
        self._usual_letters = frozenset(each for each in usual if not is_layout(each) and has(each))
        self._packed = lru_cache(_SHEETS_KEPT)(pack)
        self._usual = {1: pack(self._usual_letters, 1)}
        self._measured = self._usual[1]

    def sheet(self, spelled: str, pixels_a_unit: int, former: Sheet | None = None) -> Sheet:
        """One with these letters. While there is room it keeps those of `former`, which may well come back."""
        if former is not None and former.letters.issuperset(spelled):
            return former
        scale = max(each for each in range(1, self._sharpest + 1) if pixels_a_unit % each == 0)
        if former is None and self._usual[1].letters.issuperset(spelled):
            if scale not in self._usual:
                self._usual[scale] = self._packed(self._usual_letters, scale)
            return self._usual[scale]
        letters = frozenset(spelled).union(filter(self._has, _DIGITS))
        if former is not None and former not in self._usual.values():
            grown = self._packed(letters | former.letters, scale)
            if max(grown.texture.size) <= _GROWN_SIDE * scale:
                return grown
        return self._packed(letters, scale)

    def measure(self, text: str) -> tuple[float, float]:
        spelled = self.spelling.of(text)
        if self._usual[1].letters.issuperset(spelled):
            return self._usual[1].typeface.measure(spelled)
        self._measured = self.sheet(spelled, 1, self._measured)
        return self._measured.typeface.measure(spelled)
