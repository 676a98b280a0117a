"""The look that every screen shares."""

from collections.abc import Callable, Mapping
from typing import Any

import pyengine as pe

GOLD, RED, GREEN, BLUE, INK = "#ffd23f", "#ff4d4d", "#4ee06a", "#35c8ff", "#14122a"


class Style:
    def __init__(self, assets: pe.Resources, hud: pe.Hud) -> None:
        """Each font comes in three sizes, for the pixels that a unit of the HUD has."""
        density = max(each for each in (1, 2, 3) if hud.scale % each == 0)
        self._small, self._plain, self._large = (
            assets.font(f"{name}{density}.png", cell=(size * density,) * 2, size=size, proportional=True)
            for name, size in (("small", 16), ("plain", 16), ("large", 32))
        )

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
