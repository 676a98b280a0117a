"""The look that every screen shares."""

from collections.abc import Callable, Mapping
from typing import Any

import pyengine as pe

GOLD, RED, GREEN, BLUE, INK = "#ffd23f", "#ff4d4d", "#4ee06a", "#35c8ff", "#14122a"


class Style:
    def __init__(self, assets: pe.Resources) -> None:
        self._small = assets.font("small.png", cell=(16, 16), proportional=True)
        self._plain = assets.font("plain.png", cell=(16, 16), proportional=True)
        self._large = assets.font("large.png", cell=(32, 32), proportional=True)

    def small(self, hud: pe.Hud, text: str, position: tuple[float, float], anchor: str, **options: Any) -> pe.Text:
        return hud.text(text, position, anchor=anchor, font=self._small, shadow=False, **options)

    def large(self, hud: pe.Hud, text: str, position: tuple[float, float], anchor: str, **options: Any) -> pe.Text:
        return hud.text(text, position, anchor=anchor, font=self._large, **options)

    def menu(
        self, hud: pe.Hud, choices: Mapping[str, Callable[[], object]], x: float, y: float, anchor: str = "center"
    ) -> list[pe.Widget]:
        """Buttons, one under another."""
        return [
            hud.button(text, action, (x, y + 23 * row), size=(140, 20), anchor=anchor, color=GOLD, font=self._plain)
            for row, (text, action) in enumerate(choices.items())
        ]
