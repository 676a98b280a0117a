"""A time trial on any circuit drawn as SVG."""

from functools import partial
from pathlib import Path

import pyengine as pe

from .car import Car, fitted_model
from .chase import Chase
from .dashboard import Dashboard, PauseMenu
from .driver import Driver
from .laps import Laps
from .scenery import build_scenery, build_sky

DATA = Path(__file__).with_name("data")
OWN_LAP, FOREIGN_LAP = 2200.0, 4000.0  # metres


def setup(game: pe.Game, track: Path | None = None, car: Path | None = None, length: float | None = None) -> None:
    if length is None:
        length = OWN_LAP if track is None else FOREIGN_LAP
    if not 200 <= length <= 100_000:
        raise pe.BadValueError(f"the lap's length must be from 200 to 100,000 metres, got {length:g}")
    road = pe.Track.from_svg(track or DATA / "circuit.svg", length=length)
    race(game, road, fitted_model(pe.load_model(car or DATA / "car.obj")))


def race(game: pe.Game, track: pe.Track, model: pe.Model) -> None:
    game.spawn(track, name="road")
    build_scenery(game, track)
    car = game.spawn(cls=Car, name="car")
    car.put_on(track, model)
    chase, sky = Chase(game.camera, car), build_sky(game)
    laps, dashboard = Laps(car.t, closed=track.closed), Dashboard(game.hud, track)

    game.on_autopilot(partial(Driver(track).drive, car, game.input))
    game.on_press(pe.Key.START)(PauseMenu(game, restart=partial(race, track=track, model=model)).toggle)
    game.on_press(pe.Key.Y)(car.recover)

    @game.on_update
    def follow(dt: float) -> None:
        chase.update(dt)
        sky.position = game.camera.position
        laps.update(car.t, dt)
        if game.tick % 4 == 0:  # faster than this, figures cannot be read
            dashboard.show(car, laps)

    dashboard.show(car, laps)
