"""A whole tick of 8 simulated cars, a 5 km road and 1,000 props, beside the time inside pybullet's own functions.

The same race is run twice, a tick of each in turn: one as it is, and one with a clock round each call to pybullet.
"""

import time
from contextlib import ExitStack

import pytest

import pyengine as pe

pybullet = pytest.importorskip("pybullet")

CIRCUIT = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1000 700"><path id="road" stroke="black" fill="none"
d="M300 80H750C980 80 980 330 780 360S900 620 620 620S480 380 330 480S40 600 60 330S120 80 300 80Z"/></svg>"""


class Clocked:
    """Stands for the module. It takes off what reading the clock itself costs."""

    def __init__(self):
        self.seconds, self._overhead = 0.0, min(-time.perf_counter() + time.perf_counter() for _ in range(1000))

    def __getattr__(self, name):
        function, clock = getattr(pybullet, name), time.perf_counter

        def timed(*arguments, **options):
            start = clock()
            result = function(*arguments, **options)
            self.seconds += clock() - start - self._overhead
            return result

        setattr(self, name, timed if callable(function) else function)
        return getattr(self, name)


def start_race(games, track, near):
    game = games.enter_context(pe.Game(headless=True, renderer="software", physics="bullet"))
    game.physics.add_scenery(track)
    race = pe.Race(game, track, countdown=0)
    cars = [race.add(driver=pe.Driver(skill=1 - i / 20, lane=i % 3 - 1), body=pe.Body.car()) for i in range(8)]
    if near:
        game.physics.keep_near(cars[-1])
    bodies = pe.Body.hull(pe.Mesh.cone(8), mass=4), pe.Body.box(1, mass=10), pe.Body.box(1, static=True)
    for i in range(1000):
        t, offset = (i + 0.5) / 1000, (5.0, -5.0, 8.0)[i % 3]
        game.spawn(position=track.point(t, offset) + (0, 0.5, 0), body=bodies[i % 3])
    return game, cars


@pytest.mark.parametrize("near", [True, False], ids=["far props leave", "all props stay"])
def test_a_tick_beside_bullets_own_calls(benchmark, capsys, monkeypatch, tmp_path, near):
    from pyengine.physics import bullet

    (tmp_path / "circuit.svg").write_text(CIRCUIT)
    track, clocked = pe.Track.from_svg(tmp_path / "circuit.svg", length=5000), Clocked()
    warm_up, ticks = (300, 1800) if benchmark.enabled else (0, 40)
    with ExitStack() as games:
        game, cars = start_race(games, track, near)
        monkeypatch.setattr(bullet, "p", clocked)
        twin, twin_cars = start_race(games, track, near)
        whole = 0.0
        for tick in range(warm_up + ticks):
            if tick == warm_up:
                whole = clocked.seconds = 0.0
            monkeypatch.setattr(bullet, "p", pybullet)
            start = time.perf_counter()
            game.step(draw=False)
            whole += time.perf_counter() - start
            monkeypatch.setattr(bullet, "p", clocked)
            twin.step(draw=False)
        own = clocked.seconds
        monkeypatch.setattr(bullet, "p", pybullet)
        assert [car.position for car in cars] == [car.position for car in twin_cars]
        assert sum(car.speed > 1 for car in cars) >= 6  # one may just have hit a prop
        benchmark(game.step, draw=False)
    if benchmark.enabled:
        with capsys.disabled():
            print(f"\na tick {whole / ticks * 1e6:.0f} us, Bullet {own / ticks * 1e6:.0f} us: {whole / own:.2f} times")
        assert whole / own <= 1.5
