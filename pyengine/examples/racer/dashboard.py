"""The figures over the race, and the map."""

from collections.abc import Callable

import pyengine as pe

from .cars import Racer
from .records import Records
from .style import BLUE, GOLD, GREEN, INK, RED, Style

Minimap = Callable[[pe.Hud, tuple[float, float], int], pe.Sprite]  # draws it at a place and a size

BAR = 76  # units long


def clock(seconds: float | None) -> str:
    if seconds is None:
        return "-:--.--"
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


def ordinal(place: int) -> str:
    return f"{place}{ {1: 'ST', 2: 'ND', 3: 'RD'}.get(place, 'TH') }"


class Dashboard:
    def __init__(self, hud: pe.Hud, assets: pe.Resources, player: Racer, minimap: Minimap | None) -> None:
        self._player, game, style = player, player.game, Style(assets, hud)
        large, row = (style.large, 29) if hud.size.y >= 170 else (style.small, 14)  # less in a small view
        left = hud.size.x - BAR - 8
        self._widgets: list[pe.Widget] = [
            hud.sprite(None, (left - 1, -5), size=(BAR + 2, 14), anchor="bottom-left", color=INK),
            health := hud.sprite(None, (left, -13), size=(BAR, 5), anchor="bottom-left"),
            energy := hud.sprite(None, (left, -6), size=(BAR, 5), anchor="bottom-left", color=BLUE),
            hud.sprite(assets.texture("coin.png"), (6, -5), anchor="bottom-left"),
            coins := style.small(hud, "", (25, -5), "bottom-left"),
            lap := style.small(hud, "", (-9, 2 + row), "top-right"),
            time := style.small(hud, "", (hud.size.x / 2 - 30 if hud.size.x > 250 else 6, 4), "top-left"),
            style.small(hud, "KM/H", (-8, -19), "bottom-right", color=GOLD),
            speed := large(hud, "", (-8, -31), "bottom-right"),
            place := large(hud, "", (-8, 2), "top-right", color=GOLD),
            banner := large(hud, "", (0, -1.5 * row), "center", align="center"),
        ]
        self._health, self._energy, self._coins, self._lap = health, energy, coins, lap
        self._time, self._speed, self._place, self._banner = time, speed, place, banner
        self._hide_banner: pe.Timer | None = None
        if minimap is not None:
            self._widgets.append(minimap(hud, (4, -22), min(72, int(hud.size.y / 2.5))))
        self.show_standing()
        self._show_motion()
        game.every(0.13, self._show_motion)  # faster than this, figures cannot be read

    def show_standing(self) -> None:
        """What only an event can change."""
        player, laps = self._player, self._player.race.laps
        self._place.text, self._coins.text = ordinal(player.place), player.coins
        self._lap.text = f"LAP {min(player.laps + 1, laps)}/{laps}"
        self._health.size, self._health.color = (BAR * player.health, 5), GREEN if player.health > 0.35 else RED

    def announce(self, text: str, color: str, seconds: float = 2) -> None:
        self._banner.text, self._banner.color = text, color
        if self._hide_banner is not None:
            self._hide_banner.cancel()
        self._hide_banner = self._player.game.after(seconds, lambda: setattr(self._banner, "text", ""))

    def hide(self) -> None:
        for widget in self._widgets:
            widget.visible = False

    def _show_motion(self) -> None:
        player = self._player
        self._speed.text = round(abs(player.speed) * 3.6)
        self._time.text = clock(player.lap_time)
        self._energy.size = BAR * player.energy, 5


def fill_lower_screen(
    hud: pe.Hud, style: Style, racers: list[Racer], minimap: Minimap, title: str, records: Records
) -> None:
    hud.sprite(None, color=INK)
    minimap(hud, (24, -2), 172)
    style.small(hud, title, (-10, 14), "top-right", color=GOLD)
    best = style.small(hud, "", (-10, 34), "top-right")
    names = {racer: style.small(hud, racer.name, (0, 0), "top-left", color=racer.color) for racer in racers}
    style.small(hud, "\n".join(str(place + 1) for place in range(len(names))), (226, 92), "top-left")

    def refresh() -> None:
        best.text = f"BEST {clock(records.best)}"
        for racer, name in names.items():
            name.position = 244, 76 + 16 * racer.place

    refresh()
    records.game.every(0.7, refresh)
