import numpy as np
import pytest
from helpers import expected
from pytest import approx

import pyengine as pe
from pyengine.examples import racer
from pyengine.examples.racer.car import Car, fitted_model
from pyengine.examples.racer.laps import Laps
from pyengine.examples.racer.scenery import RUN_OFF


def car_in(game):
    return next(entity for entity in game._scene.entities if isinstance(entity, Car))


@pytest.mark.parametrize("name", [None, *(name for name, facts in expected("svg").items() if facts["track"])])
def test_the_autopilot_laps_the_circuit(request, new_game, name):
    game = new_game("handheld")
    racer.setup(game, track=name and request.getfixturevalue("shared") / name)
    game.autopilot, car, laps = True, car_in(game), Laps(0, closed=True)
    assert sum(map(len, game._scene.crowds)) >= 300
    while not laps.done and game.time < 240:
        game.step(10, draw=False)
        laps.update(car.t, 10 * game.dt)
    assert laps.done


def test_a_accelerates_and_the_barriers_hold(new_game):
    game = new_game("handheld")
    racer.setup(game)
    car = car_in(game)
    game.step(30, draw=False)
    assert car.speed == 0
    game.input.press(pe.Key.A)
    game.step(120, draw=False)
    assert car.speed > 20
    yaw = car.yaw
    game.input.press(pe.Key.LEFT)
    game.step(20, draw=False)
    assert car.yaw > yaw + 5
    for _ in range(300):
        game.step(draw=False)
        assert car.position.distance(car.track.point(car.t)) < car.track.width / 2 + RUN_OFF


@pytest.mark.parametrize("yaw", [0, 90, 180])
def test_a_foreign_car_is_fitted_to_the_road(yaw):
    own = pe.load_model(racer.DATA / "car.obj")
    foreign = own.transformed(
        pe.Mat4.translate((5, 9, 1)) @ pe.Mat4.rotate(pe.Quat.from_angles(yaw)) @ pe.Mat4.scale(300)
    )
    assert np.array(fitted_model(foreign).meshes[0].positions) == approx(own.meshes[0].positions, abs=0.05)


def test_reversing_over_the_line_wins_no_lap():
    laps = Laps(0.01, closed=True)
    laps.update(0.98, 1)
    assert laps.progress < 0.1  # behind a rival at 10 of 100
    laps.update(0.02, 1)
    assert (laps.done, laps.best) == (0, None)
    for t in (0.3, 0.6, 0.9, 0.02):
        laps.update(t, 1)
    assert laps.done == 1
