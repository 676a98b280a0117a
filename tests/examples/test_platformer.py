from pathlib import Path

from helpers import command

import pyengine as pe
from pyengine.examples import platformer
from pyengine.testing import assert_fits


def test_the_autopilot_gathers_every_coin_within_the_budget_and_the_replay_holds(tmp_path):
    with pe.Game("handheld", headless=True, renderer="software", record=tmp_path / "run") as game:
        game.autopilot = True
        platformer.setup(game)
        for _ in range(19):
            game.step(59, draw=False)
            game.step()
            assert_fits(game, triangles=6000, draw_calls=60)
        assert game.save_file("sky-hop").read()["coins"] == 11
        state = game.state_hash()
    with pe.Game(headless=True, renderer="software", replay=tmp_path / "run") as game:
        platformer.setup(game)
        game.step(19 * 60, draw=False)
        assert game.state_hash() == state
    assert len(Path(platformer.__file__).read_text().splitlines()) < 250


def test_start_pauses_and_goes_on(new_game):
    game = new_game("handheld")
    platformer.play(game)
    for paused in (True, False, True):
        game.input.tap(pe.Key.START)
        game.step(2)
        assert game.paused == paused
    game.input.tap(pe.Key.A)
    game.step()
    assert not game.paused


def test_an_animated_model_does_not_make_the_profiler_charge_for_numpy():
    report = command("profile", "platformer", "--platform", "handheld", "--frames", "60").stdout
    assert "2 scenes: setup, play" in report
    assert "numpy" not in report
