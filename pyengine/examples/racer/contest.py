"""One race in one world. Driving, laps and the camera step in the core; this only answers their events."""

from functools import partial
from itertools import cycle

import pyengine as pe

from .cars import Racer, add_trails, fill_grid, painted_car
from .dashboard import Dashboard, clock
from .minimap import draw_map
from .records import Records
from .session import Session
from .settings import Kind, World
from .style import GOLD, RED, Style
from .world import build_world

LAPS = 3
HARMLESS, VIOLENT = 7.0, 20.0  # impacts, in m/s
GHOSTLY = pe.Material(color=(150, 220, 255, 90), lit=False)
SOUNDS = ("engine", "skid", "coin", "pickup", "lap", "beep", "boost", "bump", "explosion")


class Contest:
    def __init__(self, game: pe.Game, session: Session, world: str) -> None:
        self.game, self.assets = game, session.data.world(world)
        self.style = Style(self.assets)
        settings = self.assets.settings("world.toml", World)
        title = settings.title if session.track is None else "Guest circuit"
        self.track = build_world(game, session, self.assets, settings)
        self.race = pe.Race(game, self.track, laps=LAPS if self.track.closed else 1)
        self.racers = fill_grid(game, self.race, self.track, session, human=True)
        self.player = self.racers[-1]
        self.records = game.spawn(cls=Records, name=session.circuit_name(world))
        minimap = partial(draw_map, self.assets, self.track, self.racers)
        self.dashboard = Dashboard(self.assets, self.style, self.racers, minimap, title, self.records)
        self._blast = game.emit(**pe.effects.explosion())
        self._drift_began = 0.0

    def start(self, session: Session) -> None:
        """Once all that lies on the road is there."""
        add_trails(self.race, self.player, self.assets)
        self._start_sound(session)
        ghost_car = painted_car(session, "white")
        self.race.add_ghost(self.records.ghost, ghost_car, against=self.player, material=GHOSTLY, improves=True)
        self._listen()

    def play(self, sound: str, volume: float = 0.7, pitch: float = 1) -> None:
        self.game.audio.play(self._sounds[sound], volume=volume, pitch=pitch)

    def collect(self, kind: Kind) -> None:
        player = self.player
        player.coins += kind.coins
        player.health, player.energy = min(player.health + kind.health, 1), min(player.energy + kind.energy, 1)
        self.play("coin" if kind.coins else "pickup", 0.45)
        self.dashboard.show_standing()

    def explode(self, point: pe.Vec3) -> None:
        if (loudness := 1 - point.distance(self.player.position) / 150) > 0:
            self._blast.position = point + (0, 1, 0)
            self._blast.burst(20)
            self.play("explosion", loudness)

    def hurt(self, racer: Racer, damage: float) -> None:
        """A wreck costs the player their speed and half their coins."""
        if racer is not self.player or racer.finish_time is not None:
            return
        racer.health -= damage
        if racer.health <= 0:
            self.explode(racer.position)
            self.dashboard.announce("WRECKED!", RED)
            racer.health, racer.coins = 1, racer.coins // 2
            racer.respawn()
        self.dashboard.show_standing()

    def _start_sound(self, session: Session) -> None:
        audio, player = self.game.audio, self.player
        self._sounds = {name: session.sound(self.assets, f"{name}.wav") for name in SOUNDS}
        audio.load(*self._sounds.values())
        audio.music(session.sound(self.assets, "music.ogg"), volume=0.5)
        engine = audio.play(self._sounds["engine"], volume=0.25, loop=True)
        self._skid = audio.play(self._sounds["skid"], volume=0, loop=True)

        def rev() -> None:
            gear, within = divmod(abs(player.speed), 18)
            engine.pitch = 0.8 + 0.28 * gear + within / 18

        self.game.every(0.1, rev)

    def _listen(self) -> None:
        game, race, player, dashboard = self.game, self.race, self.player, self.dashboard
        watch = partial(race.watch, player)
        views = cycle(
            (partial(watch, distance=6.8, height=3.2), partial(watch, "cockpit"), partial(watch, "trackside"))
        )
        next(views)()
        game.on_press(pe.Key.SELECT)(lambda: next(views)())
        game.on_autopilot(player.autopilot)
        race.on("countdown")(self._count_down)
        race.on("lap", player)(self._end_lap)
        race.on("impact", player)(self._crash)
        race.on("drift", player)(self._drift)
        race.on("place", player)(lambda _: dashboard.show_standing())
        race.on("wrong_way", player)(lambda event: dashboard.announce("WRONG WAY" if event.value else "", RED, 60))
        race.on("boost", player)(lambda event: self.play("boost") if event.value else None)
        race.on("land", player)(lambda _: self.play("bump", 0.4, 0.7))

    def _count_down(self, event: pe.RaceEvent) -> None:
        self.dashboard.announce(f"{event.value:.0f}" if event.value else "GO!", GOLD, 0.8)
        self.play("beep", 0.5, 1 if event.value else 2)

    def _end_lap(self, event: pe.RaceEvent) -> None:
        """A piece each tick: on the handheld, all at once would drop several frames."""
        record, after, dt = self.records.offer(self.player.ghost), self.game.after, self.game.dt
        after(dt, partial(self._announce_lap, event.value, record))
        after(2 * dt, partial(self.play, "lap"))
        after(3 * dt, self.dashboard.show_standing)

    def _announce_lap(self, seconds: float, record: bool) -> None:
        if self.player.finish_time is None:  # which has its own banner
            heading = "FINAL LAP" if self.player.laps == self.race.laps - 1 else "RECORD!" if record else "LAP"
            self.dashboard.announce(f"{heading}\n{clock(seconds)}", GOLD if record else "white")

    def _crash(self, event: pe.RaceEvent) -> None:
        self.play("bump", min(event.value / VIOLENT, 1))
        if event.value > VIOLENT:
            self.explode(event.point)
        if event.value > HARMLESS:
            self.hurt(self.player, (event.value - HARMLESS) / 120)

    def _drift(self, event: pe.RaceEvent) -> None:
        """A long drift ends in a boost."""
        self._skid.volume = 0.3 * event.value
        if event.value:
            self._drift_began = self.race.time
        elif (seconds := self.race.time - self._drift_began) > 0.7:
            self.player.boost(min(seconds / 2, 1))
