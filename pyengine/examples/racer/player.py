"""One person in a race: their car, their part of the screen, and what they hear and feel."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import cycle

import pyengine as pe

from .cars import Racer, add_trails
from .dashboard import Dashboard, clock
from .noise import Noise
from .records import Records
from .settings import Kind
from .style import GOLD, RED

HARMLESS, VIOLENT = 7.0, 20.0  # impacts, in m/s
SHOTS = (("chase", False), ("chase", True), ("cockpit", True), ("trackside", False))  # each with the mirror or not
MIRROR = 0.35, 0.1, 0.3, 0.15  # its part of the player's view
MIRROR_SIGHT = 120.0  # metres


@dataclass
class Player:
    car: Racer
    view: pe.View
    dashboard: Dashboard
    noise: Noise
    records: Records
    explode: Callable[[pe.Vec3], None]

    def start(self, assets: pe.Resources, *, headlights: bool) -> None:
        car, game, race = self.car, self.car.game, self.car.race
        number = car.driver.player if isinstance(car.driver, pe.Pad) else None
        self._input = game.input if number is None else game.player(number)
        self._mirror: pe.View | None = None
        self._shots, self._drift_began = cycle(SHOTS), 0.0
        self._engine, self._skid = (self.noise.play(name, 0, loop=True) for name in ("engine", "skid"))
        add_trails(race, car, assets)
        if car.tag is not None:
            self.view.hide(car.tag)
        if headlights:  # from above the roof, or they would only graze the road
            game.add_light(
                parent=car, position=(0, 3.5, -1), pitch=-16, color="#fff0d0", cone=70, range=70, brightness=3
            )
        self._next_shot()
        game.on_press(pe.Key.SELECT)(lambda: self._next_shot() if self._input.pressed & pe.Key.SELECT else None)
        game.every(0.1, self._rev)
        race.record(car)
        race.on("lap", car)(self._end_lap)
        race.on("impact", car)(self._crash)
        race.on("drift", car)(self._drift)
        race.on("place", car)(lambda _: self.dashboard.show_standing())
        race.on("wrong_way", car)(lambda event: self.dashboard.announce("WRONG WAY" if event.value else "", RED, 60))
        race.on("boost", car)(lambda event: self.noise.play("boost") if event.value else None)
        race.on("land", car)(lambda _: self.noise.play("bump", 0.4, 0.7))

    def watch(self, shot: str, mirror: bool) -> None:
        camera, watch = self.view.camera, partial(self.car.race.watch, self.car, camera=self.view.camera)
        fov = 58 if self.view.rect[2] <= 1.5 * self.view.rect[3] else 42  # a half of the screen is very wide
        if shot == "chase":
            watch(distance=6.8 if fov > 50 else 9, height=3.2, fov=fov)
        else:
            watch("cockpit" if shot == "cockpit" else "trackside", fov=fov)
        if mirror and self._mirror is None:
            self._mirror = self._fit_mirror(camera.near)
        if self._mirror is not None:
            self._mirror.visible = mirror

    def _next_shot(self) -> None:
        self.watch(*next(self._shots))

    def _fit_mirror(self, near: float) -> pe.View:
        (x, y, width, height), (left, top, across, down) = self.view.rect, MIRROR
        mirror = self.car.game.add_view(rect=(x + left * width, y + top * height, across * width, down * height))
        camera, mirror.mirrored = mirror.camera, True
        camera.parent, camera.position, camera.yaw, camera.pitch = self.car, (0, 1.6, 1), 180, -3
        camera.horizontal_fov, camera.near, camera.far = 65, near, MIRROR_SIGHT
        mirror.hide(self.car)
        for anchor, size in {"top": (999, 1), "bottom": (999, 1), "left": (1, 999), "right": (1, 999)}.items():
            mirror.hud.sprite(None, size=size, anchor=anchor, color="black")
        return mirror

    def collect(self, kind: Kind) -> None:
        car = self.car
        car.coins += kind.coins
        car.health, car.energy = min(car.health + kind.health, 1), min(car.energy + kind.energy, 1)
        self.noise.play("coin" if kind.coins else "pickup", 0.45)
        self.dashboard.show_standing()

    def hurt(self, damage: float) -> None:
        """A wreck costs the player their speed and half their coins."""
        if (car := self.car).finish_time is not None:
            return
        car.health -= damage
        self._input.rumble(min(0.4 + 2 * damage, 1))
        if car.health <= 0:
            self.explode(car.position)
            self.view.flash(RED, 0.5)
            self.dashboard.announce("WRECKED!", RED)
            car.health, car.coins = 1, car.coins // 2
            car.respawn()
        self.dashboard.show_standing()

    def _rev(self) -> None:
        gear, within = divmod(abs(self.car.speed), 18)
        self._engine.volume, self._engine.pitch = 0.25 * self.view.rect[3], 0.8 + 0.28 * gear + within / 18

    def _end_lap(self, event: pe.RaceEvent) -> None:
        """A piece each tick: on the handheld, all at once would drop several frames."""
        record, after, dt = self.records.offer(self.car.ghost), self.car.game.after, self.car.game.dt
        after(dt, partial(self._announce_lap, event.value, record))
        after(2 * dt, partial(self.noise.play, "lap"))
        after(3 * dt, self.dashboard.show_standing)

    def _announce_lap(self, seconds: float, record: bool) -> None:
        if self.car.finish_time is None:  # which has its own banner
            heading = "FINAL LAP" if self.car.laps == self.car.race.laps - 1 else "RECORD!" if record else "LAP"
            self.dashboard.announce(f"{heading}\n{clock(seconds)}", GOLD if record else "white")

    def _crash(self, event: pe.RaceEvent) -> None:
        self.noise.play("bump", min(event.value / VIOLENT, 1))
        if event.value > VIOLENT:
            self.explode(event.point)
        if event.value > HARMLESS:
            self.hurt((event.value - HARMLESS) / 120)

    def _drift(self, event: pe.RaceEvent) -> None:
        """A long drift ends in a boost."""
        self._skid.volume = 0.3 * event.value
        if event.value:
            self._drift_began = self.car.race.time
        elif (seconds := self.car.race.time - self._drift_began) > 0.7:
            self.car.boost(min(seconds / 2, 1))
