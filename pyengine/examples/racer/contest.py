"""One race in one world. Driving, laps and the cameras step in the core; this only answers their events."""

from functools import partial

import pyengine as pe

from .cars import Racer, fill_grid, painted_car
from .dashboard import Dashboard, fill_lower_screen
from .minimap import draw_map
from .noise import Noise
from .player import Player
from .records import Records
from .session import Session
from .style import GOLD, INK, Style
from .world import build_world

LAPS = 3
GHOSTLY = pe.Material(color=(150, 220, 255, 90), lit=False)
HALVES = (0, 0, 1, 0.497), (0, 0.503, 1, 0.497)
QUARTERS = [(x, y, 0.498, 0.497) for y in (0, 0.503) for x in (0, 0.502)]


class Contest:
    def __init__(self, game: pe.Game, session: Session, world: str) -> None:
        self.game, (self.assets, self._world) = game, session.enter(world)
        self.style = Style(self.assets, game.hud)
        self.track = build_world(game, session, self.assets, self._world)
        self.race = pe.Race(game, self.track, laps=LAPS if self.track.closed else 1)
        self.racers = fill_grid(game, self.race, self.track, session, human=True)
        self.records = game.spawn(cls=Records, name=session.circuit_name(world))
        self.noise = Noise(game, session, self.assets)
        cars = self.racers[-max(len(session.players), 1) :]
        minimap = partial(draw_map, self.assets, self.track, self.racers, cars)
        self.players: dict[pe.GameObject, Player] = {}
        for car, view in zip(cars, _split_screen(game, len(cars)), strict=True):
            hud = view.hud if cars[1:] else game.hud
            dashboard = Dashboard(hud, self.assets, car, minimap if game.lower is None and not cars[2:] else None)
            self.players[car] = Player(car, view, dashboard, self.noise, self.records, self.explode)
        if game.lower is not None:
            title = self._world.title if session.track is None else "Guest circuit"
            fill_lower_screen(game.lower, self.style, self.racers, minimap, title, self.records)
        if len(cars) == 3:  # the spare quarter
            width, height = game.hud.size / 2
            game.hud.sprite(None, size=(width, height), anchor="bottom-right", color=INK)
            minimap(game.hud, (1.5 * width - height / 2, 0), int(height))
        self._blast = game.emit(**pe.effects.explosion())

    def start(self, session: Session) -> None:
        """Once all that lies on the road is there."""
        for player in self.players.values():
            player.start(self.assets, headlights=self._world.headlights)
        if not session.players:
            ghost, car = self.records.ghost, painted_car(session, "white")
            self.race.add_ghost(ghost, car, against=self.racers[-1], material=GHOSTLY, improves=True)
        self.game.on_autopilot(self._drive if session.players else self.racers[-1].autopilot)
        self.race.on("countdown")(self._count_down)

    def explode(self, point: pe.Vec3) -> None:
        if (loudness := 1 - min(point.distance(car.position) for car in self.players) / 150) > 0:
            self._blast.position = point + (0, 1, 0)
            self._blast.burst(20)
            self.noise.play("explosion", loudness)

    def hurt(self, racer: Racer, damage: float) -> None:
        if racer in self.players:
            self.players[racer].hurt(damage)

    def _drive(self) -> None:
        for player in self.players.values():
            player.car.autopilot()

    def _count_down(self, event: pe.RaceEvent) -> None:
        for player in self.players.values():
            player.dashboard.announce(f"{event.value:.0f}" if event.value else "GO!", GOLD, 0.8)
        self.noise.play("beep", 0.5, 1 if event.value else 2)


def _split_screen(game: pe.Game, count: int) -> list[pe.View]:
    views = [game.view, *(game.add_view() for _ in range(count - 1))]
    for view, rect in zip(views, QUARTERS if count > 2 else HALVES[: 2 * count - 2], strict=False):
        view.rect, view.camera.near, view.camera.far = rect, game.camera.near, game.camera.far
    return views
