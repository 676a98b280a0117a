import numpy as np
import pytest

import pyengine as pe
from pyengine.assets.color import rgba
from pyengine.base.timing import DRAW, SCRIPTS
from pyengine.render.overlay import _rates
from pyengine.render.stage_colors import STAGE_COLORS


def lower(game):
    return np.asarray(game.screenshot("lower")).astype(int)


def test_f3_turns_the_pages_and_the_compact_one_leaves_the_screen_free(new_game):
    game = new_game("handheld")
    game.lower.sprite(None, color="white")
    game.step()
    covered = {}
    for _ in range(3):
        game._runtime.events.shortcuts["f3"]()
        covered[game.overlay.page] = (lower(game) != 255).any(axis=2).mean()
    assert list(covered) == ["compact", "full", "off"]
    assert covered["off"] == 0 < covered["compact"] < 0.12 < covered["full"] < 0.6
    assert not np.asarray(game.screenshot()).any()
    with pytest.raises(pe.BadValueError, match="full"):
        game.overlay.page = "ful"


def test_the_graph_stacks_stages_up_to_the_line_of_their_rate(new_game, monkeypatch):
    now = [0.0]
    monkeypatch.setattr("pyengine.base.timing.perf_counter", lambda: now[0])
    game = new_game("handheld")
    game.overlay.page = "full"

    def graph(scripts, draw):
        for _ in range(240):
            for stage, seconds in ((SCRIPTS, scripts), (DRAW, draw)):
                now[0] += seconds
                game._runtime.stopwatch.lap(stage)
            game._runtime.stopwatch.end_frame()
        return lower(game)[14:62, 100]

    def rows(column, stage):
        return np.flatnonzero((column == rgba(STAGE_COLORS[stage])[:3]).all(axis=1))

    line_30, line_60 = np.flatnonzero(graph(0, 0).min(axis=1) > 100)
    column = graph(1 / 60, 1 / 60)
    assert (rows(column, "draw").min(), rows(column, "draw").max()) == (line_30 + 1, line_60 - 1)
    assert (rows(column, "scripts").min(), rows(column, "scripts").max()) == (line_60 + 1, 47)


def test_a_zone_gets_a_line_and_a_full_pool_turns_red(new_game):
    game = new_game("handheld", budget="warn")
    game.overlay.page = "full"
    game.step()
    before = lower(game)
    with game.zone("ai"), pytest.warns(pe.BudgetWarning):
        game.emit(capacity=500_000)
    game.step()
    after = lower(game)
    heights = [np.flatnonzero(each.any(axis=(1, 2))).max() for each in (before, after)]
    assert heights[1] == heights[0] + 11
    assert [(each == (0xD0, 0x30, 0x30)).all(axis=2).any() for each in (before, after)] == [False, True]


def test_the_one_percent_low():
    assert _rates([0.1, 0.3] + [0.01] * 198) == pytest.approx((100, 5))
