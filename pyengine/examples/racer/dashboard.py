"""The HUD and the pause menu."""

from collections.abc import Callable

import pyengine as pe

from . import art
from .car import Car
from .laps import Laps

GOLD = "#ffd23f"


def clock(seconds: float | None) -> str:
    if seconds is None:
        return "-:--.--"
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


class Dashboard:
    def __init__(self, hud: pe.Hud, track: pe.Track) -> None:
        outline, self._on_map = art.minimap(track)
        self._map_corner = pe.Vec2(4, hud.size.y - outline.size[1] - 4)
        hud.sprite(outline, self._map_corner)
        self._marker = hud.sprite(None, size=(4, 4), color="#ff3b30")
        self._lap = hud.text("", (-6, 3), anchor="top-right", scale=2, color=GOLD)
        self._times = hud.text("", (-6, 26), anchor="top-right")
        self._speed = hud.text("", (-34, -2), anchor="bottom-right", scale=3)
        hud.text("km/h", (-6, -6), anchor="bottom-right", color=GOLD)
        self._hint = hud.text("Arrows drive   V recovers   Enter pauses", (0, -20), anchor="center")

    def show(self, car: Car, laps: Laps) -> None:
        self._lap.text = "FINISH" if laps.finished else f"LAP {laps.done + 1}"
        self._times.text = f"time {clock(laps.time)}\nbest {clock(laps.best)}"
        self._speed.text = round(abs(car.speed) * 3.6)
        self._marker.position = self._map_corner + self._on_map(car.position) - (2, 2)
        if car.speed > 10:
            self._hint.visible = False


class PauseMenu:
    def __init__(self, game: pe.Game, restart: Callable[[pe.Game], None]) -> None:
        self._game, self._restart = game, restart
        self._widgets: list[pe.Widget] = []

    def toggle(self) -> None:
        game, hud = self._game, self._game.hud
        game.paused = not game.paused
        while self._widgets:
            self._widgets.pop().destroy()
        if game.paused:
            self._widgets = [
                hud.sprite(None, color=(0, 0, 0, 120)),
                hud.text("PAUSED", (0, -52), anchor="center", scale=2),
                hud.button("Resume", self.toggle, (0, -16), color=GOLD),
                hud.button("Restart", lambda: game.change_scene(self._restart), (0, 8), color=GOLD),
                hud.button("Quit", game.quit, (0, 32), color=GOLD),
            ]
