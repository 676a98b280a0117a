"""Time here is a clock that the tests advance, so that every reading has an exact answer."""

import numpy as np
import pytest
from helpers import command

import pyengine as pe
from pyengine.base import timing
from pyengine.devtools.profiling.estimate import host_speed, python_clock, throttle
from pyengine.devtools.profiling.estimate.meter import Meter, estimate_running, model_of
from pyengine.runtime import real_time


class Host:
    """A machine `slowness` times slower than the reference desktop, whose clock takes time to read."""

    def __init__(self):
        self.now = self.cpu = 0.0
        self.slowness = 1

    def work(self, microseconds):
        self.now += self.slowness * microseconds / 1e6
        self.cpu += self.slowness * microseconds / 1e6

    def sleep(self, seconds):
        self.now += seconds

    def perf_counter(self):
        self.work(0.25)
        return self.now

    def thread_time(self):
        self.work(0.25)
        return self.cpu

    def reference_loop(self):
        self.work(host_speed.REFERENCE_SECONDS * 1e6)
        return self.slowness * host_speed.REFERENCE_SECONDS


@pytest.fixture
def host(monkeypatch):
    host = Host()
    for module in (timing, host_speed, python_clock, throttle, real_time):
        for name in {"perf_counter", "thread_time", "sleep"} & vars(module).keys():
            monkeypatch.setattr(module, name, getattr(host, name))
    monkeypatch.setattr(host_speed, "_reference_loop", host.reference_loop)
    monkeypatch.setattr(python_clock, "_waits", lambda: 0)
    return host


@pytest.fixture
def handheld(new_game):
    return lambda: new_game("handheld", size=(40, 24))


def python_a_tick(game, frames=5):
    meter = Meter(game._runtime)
    for _ in range(frames):
        meter.step()
    return meter.typical.tick_python * 1e6


@pytest.mark.parametrize("slowness", [0.5, 1, 7])
def test_fast_and_slow_hosts_agree_and_the_timers_cost_nothing(host, handheld, slowness):
    host.slowness, game = slowness, handheld()
    game._runtime.stopwatch.times_callbacks = True

    def think(dt):
        with game.zone("thinking"):
            host.work(1)

    for _ in range(50):
        game.on_update(think)
    assert python_a_tick(game) == pytest.approx(50, abs=1)


def test_compiled_work_and_the_autopilot_are_not_python(host, handheld):
    class Cars:
        def __init__(self):
            self.work = {"vehicles": 6}

        def advance(self):
            host.work(5000)
            return ["lap"]

        def dispatch(self, events, call):
            host.work(10)

    game = handheld()
    game._runtime.scene.systems[Cars()], game.autopilot = None, True
    game.on_autopilot(lambda: host.work(700))
    assert python_a_tick(game) == pytest.approx(10, abs=0.5)
    assert game._runtime.stopwatch.last_frames()[-1][timing.PHYSICS] == pytest.approx(5010e-6, abs=1e-6)


def test_time_that_the_host_gave_to_others_is_left_out(host, handheld):
    game = handheld()
    game.on_update(lambda dt: (host.work(40), host.sleep(0.004)))
    assert python_a_tick(game) == pytest.approx(40, abs=1)


def test_rehearsals_keep_the_games_spikes_and_drop_the_hosts(host, handheld):
    def opened(usual, disturbed):
        game = handheld()
        game.on_update(lambda dt: host.work(usual + 100 * (game.tick == 2) + 900 * (game.tick == disturbed)))
        return game

    meter = Meter(opened(35, None)._runtime)
    for _ in range(4):
        meter.step()
    for disturbed in (1, 3, 4):
        meter.rehearse(opened(20, disturbed)._runtime)
    assert [work.tick_python * 1e6 for work in meter.frames] == pytest.approx([20, 120, 20, 20], abs=0.5)


def test_a_running_game_can_be_estimated(host, handheld, new_game):
    game = handheld()
    game.on_update(lambda dt: host.work(30))
    assert estimate_running(game._runtime, 40).stage_ms["python"] == pytest.approx(30 * 0.18, rel=0.02)
    assert game.tick == 40
    assert estimate_running(new_game()._runtime, 2) is None


def test_the_work_is_that_of_the_scene(handheld):
    game = handheld()
    game.spawn(pe.Mesh.cube(), position=(0, 0, -4), body=pe.Body.sphere(1))
    game.spawn_many(pe.Mesh.cube(), np.tile((0, 0, 50), (9, 1)))
    meter = Meter(game._runtime)
    meter.step()
    work = meter.typical
    assert (work.bodies, work.objects, work.draws, work.triangles) == (1, 10, 1, 12)
    assert work.tick_python > 0


def test_stereo_doubles_the_drawing(new_game, renderer):
    def stages(stereo):
        game = new_game("handheld", stereo=stereo, renderer=renderer)
        game.spawn(pe.Mesh.sphere(), position=(0, 0, -3))
        return estimate_running(game._runtime, 1).stage_ms

    mono, stereo = stages(None), stages("anaglyph")
    for name in ("draws", "vertices", "pixels"):
        assert stereo[name] == pytest.approx(2 * mono[name], rel=0.02)


def test_zones_nest_and_add_up(host, game):
    stopwatch = game._runtime.stopwatch

    @game.on_update
    def think(dt):
        with game.zone("ai"):
            for _ in range(3):
                with game.zone("path"):
                    host.work(1000)
            host.work(500)

    game.step(2)
    zones = {span.name: (span.calls, round(span.seconds, 4)) for span in stopwatch.last_zones()}
    assert zones == {"ai": (1, 0.0035), "path": (3, 0.003)}
    assert stopwatch.last_callbacks() == []
    with pytest.raises(TypeError, match="zone's name"):
        game.zone(3)


def test_callbacks_are_named_with_their_lines(host, game):
    class Coin(pe.GameObject):
        def update(self, dt):
            host.work(1000)

    def jump():
        host.work(2000)

    def ring():
        host.work(4000)

    for _ in range(3):
        game.spawn(cls=Coin)
    game.on_press(pe.Key.A)(jump)
    game.after(0, ring)
    game.input.press(pe.Key.A)
    game._runtime.stopwatch.times_callbacks = True
    game.step()
    spans = {
        span.name: (span.origin, span.calls, round(span.seconds, 4))
        for span in game._runtime.stopwatch.last_callbacks()
    }
    assert spans == {
        name: (f"test_meter.py:{function.__code__.co_firstlineno}", calls, seconds)
        for name, function, calls, seconds in [
            ("Coin.update", Coin.update, 3, 0.003), ("jump", jump, 1, 0.002), ("ring", ring, 1, 0.004),
        ]
    }  # fmt: skip


@pytest.mark.parametrize(
    ("microseconds", "fps"),
    [
        (5, 59.831),
        (87, (1 - 60 * 0.01571) / 0.00104),  # 55: a second tick in one frame of twelve
        (89, (1 - 60 * 0.01607) / 0.00104),  # 34: in three frames of four
        (200, 1 / (6 * 0.03605 + 0.00104)),
    ],
)
def test_throttle_plays_at_the_estimated_pace(host, new_game, tmp_path, microseconds, fps):
    costs = "tick = { value = 50_000 }\nframe = { value = 1_040_000 }\nscreen = { value = 0 }"
    (tmp_path / "round.toml").write_text(f"extends = 'handheld'\n[costs]\n{costs}")
    game, starts = new_game(tmp_path / "round.toml", size=(40, 24)), []
    game.on_update(lambda dt: host.work(microseconds))
    pace = throttle.Throttle(game._runtime, model_of(game._runtime))
    real_time.play(game._runtime, 60, lambda started: (starts.append(started), pace.wait(started)))
    assert 4 / (starts[-1] - starts[-5]) == pytest.approx(fps, rel=0.02)


def test_throttle_needs_an_estimate():
    refused = command("demo", "cube", "--headless", "--throttle")
    assert (refused.returncode, "desktop has no estimate for --throttle" in refused.stderr) == (2, True)
    assert command("demo", "cube", "--headless", "--throttle", "--platform", "handheld", "--frames", 5).returncode == 0


def test_the_command_line_draws_in_stereo(tmp_path):
    (tmp_path / "game.py").write_text("def setup(game):\n    print(game.stereo)")
    assert (
        command("run", tmp_path / "game.py", "--headless", "--frames", 1, "--stereo", "anaglyph").stdout == "anaglyph\n"
    )
