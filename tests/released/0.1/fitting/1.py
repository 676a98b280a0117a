import pytest
from pyengine.testing import assert_fits

from park import setup


@pytest.mark.pyengine("handheld", seed=1)
def test_the_park(headless_game, screenshots):
    setup(headless_game)
    headless_game.step(10)
    screenshots.assert_matches(headless_game, "park")
    assert_fits(headless_game, triangles=20_000, draw_calls=40)
