"""Four views, beside four games of a view's size in the same run."""

from contextlib import ExitStack
from itertools import product

from levels import rolling_land
from turns import quickest

import pyengine as pe


def test_four_views(benchmark, renderer, capsys):
    def opened(size):
        game = games.enter_context(pe.Game(headless=True, renderer=renderer, size=size))
        game.spawn(rolling_land(100, 100, 1))
        game.spawn(pe.Sky.gradient("blue", "white"))
        return game

    with ExitStack() as games:
        split, alone = opened((640, 480)), [opened((320, 240)) for _ in range(4)]
        views = [split.view, *(split.add_view() for _ in range(3))]
        for view, game, (x, y) in zip(views, alone, product((0, 0.5), repeat=2), strict=True):
            view.rect = x, y, 0.5, 0.5
            for camera in (view.camera, game.camera):
                camera.y, camera.yaw, camera.pitch = 6, 360 * x + 180 * y, -10
        ours, theirs = quickest(
            split.step, lambda: [each.step() for each in alone], rounds=200 if benchmark.enabled else 1
        )
        assert split.stats.triangles == sum(each.stats.triangles for each in alone) > 0
    if benchmark.enabled:
        with capsys.disabled():
            print(f"\nfour views in {renderer}: {ours * 1e3:.2f} ms, {ours / theirs:.2f} times four games")
