from contextlib import ExitStack

import pytest

import pyengine as pe

LIBRARIES = {"bullet": "pybullet", "box2d": "pyb2d3"}


@pytest.fixture
def open_game():
    with ExitStack() as games:

        def opened(engine, **options):
            pytest.importorskip(LIBRARIES[engine])
            options = {"size": (160, 120), **options}
            return games.enter_context(pe.Game(headless=True, renderer="software", physics=engine, **options))

        yield opened


@pytest.fixture(params=LIBRARIES)
def engine(request):
    return request.param


@pytest.fixture
def world(open_game, engine):
    """A game on each engine, with a floor whose top is at y = 0."""
    game = open_game(engine)
    game.spawn(name="floor", position=(0, -1, 0), body=pe.Body.box((2000, 2, 200), static=True))
    return game


@pytest.fixture(params=[None, "bullet", "box2d"])
def any_game(request, open_game):
    return open_game(request.param) if request.param else request.getfixturevalue("game")
