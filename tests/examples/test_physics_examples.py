import pytest

import pyengine as pe
from pyengine.examples import crates


def named(game, name):
    return [each for each in game._scene.entities if each.name == name]


def test_the_tower_stands_until_balls_knock_it_into_the_pit():
    pytest.importorskip("pyb2d3")
    with pe.Game("handheld", headless=True, renderer="software") as game:
        crates.setup(game)
        game.step(180, draw=False)
        assert [crate.body.asleep for crate in named(game, "crate")] == [True] * 21
        game.autopilot = True
        game.step(500, draw=False)
        assert 0 < len(named(game, "crate")) < 18
