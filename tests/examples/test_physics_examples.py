import pytest

import pyengine as pe
from pyengine.examples import crates, racer


def named(game, name):
    return [each for each in game._runtime.scene.entities if each.name == name]


def test_the_tower_stands_until_balls_knock_it_into_the_pit():
    pytest.importorskip("pyb2d3")
    with pe.Game("handheld", headless=True, renderer="software") as game:
        crates.setup(game)
        game.step(180, draw=False)
        assert [crate.body.asleep for crate in named(game, "crate")] == [True] * 21
        game.autopilot = True
        game.step(500, draw=False)
        assert 0 < len(named(game, "crate")) < 18


def test_in_the_racers_simulation_cars_knock_cones_about():
    pytest.importorskip("pybullet")
    with pe.Game("handheld", headless=True, renderer="software", physics="bullet") as game:
        racer.setup(game, length=1500)
        props = {each: each.position for each in named(game, "cone") + named(game, "drum")}
        game.autopilot = True
        game.step(1200, draw=False)
        cars = [each for each in game._runtime.scene.entities if isinstance(each, pe.Vehicle) and each.place]
        assert [car.body.gear > 0 and car.t > 0.15 for car in cars] == [True] * 8
        moved = [each.position.distance(start) for each, start in props.items()]
        assert max(moved) > 5
        assert min(moved) < 0.1


def test_the_racer_refuses_a_flat_engine():
    pytest.importorskip("pyb2d3")
    game = pe.Game(headless=True, renderer="software", physics="box2d")
    with game, pytest.raises(pe.BadValueError, match="--physics bullet"):
        racer.setup(game)
