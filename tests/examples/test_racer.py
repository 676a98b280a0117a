import json
import subprocess
import sys

import numpy as np
import pytest
from helpers import expected, wait_for
from pytest import approx

import pyengine as pe
from pyengine.examples import racer
from pyengine.examples.racer.cars import Racer, fitted_model
from pyengine.examples.racer.objects import Thing
from pyengine.testing import assert_fits

pytestmark = pytest.mark.filterwarnings("ignore::pyengine.racing.track.TrackWarning")
COUNTDOWN = 181  # ticks


def named(game, name):
    return [entity for entity in game._runtime.scene.entities if entity.name == name]


def contest_in(game):
    return next(entity.contest for entity in game._runtime.scene.entities if isinstance(entity, Thing))


def texts(game):
    return [widget.text for widget in game.hud._board.widgets if widget.visible and hasattr(widget, "text")]


def tap(game, *keys):
    for key in keys:
        game.input.press(key)
        game.input.release(key)
        game.step(draw=False)


def run_until(game, condition, seconds=300):
    end = game.tick + 60 * seconds
    while not condition():
        assert game.tick < end
        game.step(10, draw=False)


@pytest.fixture
def game(new_game):
    return new_game("handheld")


@pytest.fixture
def contest(game):
    """The first world, just after the start."""
    racer.setup(game, car=racer.DATA / "common/hunter.obj")
    game.step(COUNTDOWN, draw=False)
    return contest_in(game)


def drive_into(contest, label):
    thing, track = named(contest.game, label)[0], contest.track
    t = track.locate(thing.position)
    contest.racers[-1].put(t - 6 / track.length, track.offset_of(thing.position, t))
    contest.racers[-1].push(track.direction(t) * 25)
    contest.game.step(20, draw=False)
    return thing


@pytest.mark.parametrize("name", [name for name, facts in expected("svg").items() if facts["track"]])
def test_the_autopilot_laps_a_foreign_circuit(shared, game, name):
    racer.setup(game, track=shared / name)
    game.autopilot, player = True, contest_in(game).racers[-1]
    assert sum(map(len, game._runtime.scene.crowds.values())) >= 300 and len(named(game, "coin")) >= 50
    run_until(game, lambda: player.laps)
    assert player.best_lap > racer.FOREIGN_LAP / (player.handling.top_speed * player.handling.boost)


def test_the_autopilot_plays_from_the_title_through_both_worlds(game):
    racer.setup(game)
    game.autopilot, lengths = True, set()
    game.step(3, draw=False)
    for _ in range(2):
        contest = contest_in(game)
        lengths.add(contest.track.length)
        assert sum(isinstance(entity, Racer) for entity in game._runtime.scene.entities) == 8
        run_until(game, lambda: contest.racers[-1].finish_time)  # noqa: B023
        game.autopilot = False
        run_until(game, lambda: "Next world" in texts(game))
        assert f"{contest.racers[-1].place} YOU" in texts(game) and len(contest.racers[-1].lap_times) == 3
        game.step()
        game.autopilot = True
        game.step(3, draw=False)
    assert len(lengths) == 2 and any("bridge" in note for note in contest.track.notes)


@pytest.mark.filterwarnings("error")  # such as for what the geometry unit cannot hold
@pytest.mark.parametrize("world", [0, 1, 2])
def test_each_world_fits_on_a_playstation(new_game, world):
    game = new_game("ps1")
    racer.setup(game)
    tap(game, *[pe.Key.DOWN] * world, pe.Key.A)
    game.autopilot, player = True, contest_in(game).racers[-1]
    while not player.laps and game.time < 60:
        game.step(100, draw=False)
        game.step()
    assert player.laps and 1000 < game.stats.triangles < 6000


def test_a_accelerates_and_start_pauses(game, contest):
    player = contest.racers[-1]
    game.step(30, draw=False)
    assert player.speed == approx(0, abs=0.1)
    game.input.press(pe.Key.A)
    game.step(120, draw=False)
    assert player.speed > 20
    tap(game, pe.Key.START)
    still = player.position
    game.step(10, draw=False)
    assert player.position == still and "Resume" in texts(game)
    tap(game, pe.Key.START, pe.Key.UP)
    assert player.position != still and "Resume" not in texts(game)


def test_most_ticks_run_none_of_the_games_python(game, contest):
    game.autopilot, busy = True, set()

    def note(frame, event, argument):
        if frame.f_code.co_filename.startswith(str(racer.DATA.parent)):
            busy.add(game.tick)

    sys.setprofile(note)
    try:
        game.step(900, draw=False)
    finally:
        sys.setprofile(None)
    assert contest.racers[-1].t > 0.2 and 0 < len(busy) < 0.4 * 900


def test_a_coin_counts_once_and_comes_back(game, contest):
    coin = drive_into(contest, "coin")
    drive_into(contest, "coin")
    assert (contest.racers[-1].coins, coin.visible) == (1, False)
    run_until(game, lambda: coin.visible, seconds=13)


def test_a_barrel_explodes_and_hurts_and_a_repair_heals(game, contest):
    drive_into(contest, "barrel")
    assert contest.racers[-1].health < 0.85 and named(game, "explosion")[0].alive > 10
    drive_into(contest, "repair")
    assert contest.racers[-1].health == 1


def test_a_wreck_costs_half_the_coins(game, contest):
    contest.racers[-1].health, contest.racers[-1].coins = 0.1, 9
    drive_into(contest, "barrel")
    assert "WRECKED!" in texts(game) and (contest.racers[-1].health, contest.racers[-1].coins) == (1, 4)
    assert abs(contest.racers[-1].speed) < 1


@pytest.mark.parametrize(("label", "effect"), [("pad", "boosting"), ("ramp", "airborne")])
def test_pads_and_ramps(contest, label, effect):
    drive_into(contest, label)
    assert getattr(contest.racers[-1], effect)


def test_mines_move_and_the_hunter_attacks(game, contest):
    mine, hunter = named(game, "mine")[0], named(game, "hunter")[0]
    before = mine.position
    game.step(50, draw=False)
    assert mine.position.distance(before) > 1
    contest.racers[-1].put(hunter.t + 30 / contest.track.length)
    run_until(game, lambda: contest.racers[-1].health < 1, seconds=8)


def test_the_best_lap_comes_back_as_a_ghost_and_changes_no_state(new_game, tmp_path, monkeypatch):
    monkeypatch.setenv("PYENGINE_SAVES", str(tmp_path))
    hashes, known = [], []
    for _ in range(2):
        game = new_game("handheld")
        racer.setup(game, length=900)
        game.autopilot, contest = True, contest_in(game)
        known.append((contest.records.best, named(game, "ghost")[0].visible))
        run_until(game, lambda: contest.racers[-1].laps == 2)  # noqa: B023
        hashes.append(game.state_hash())
        gap = named(game, "ghost")[0].position.distance(contest.racers[-1].position)
        game.close()
    assert known == [(None, False), (approx(contest.racers[-1].best_lap), True)]
    assert hashes[0] == hashes[1] and gap < 30


def test_a_best_lap_is_saved_while_the_race_goes_on(game, tmp_path, monkeypatch):
    monkeypatch.setenv("PYENGINE_SAVES", str(tmp_path))
    racer.setup(game, length=400)
    game.autopilot, player = True, contest_in(game).racers[-1]
    run_until(game, lambda: player.laps)
    (saved,) = wait_for(game.save_file("pyengine-racer/best-laps").read, "the save").values()
    assert saved["time"] == player.best_lap and np.array_equal(pe.Ghost.from_data(saved).poses, player.ghost.poses)
    (ghost,) = named(game, "ghost")
    assert ghost.visible and ghost.position.distance(player.ghost.poses[0, 1:4]) < 5  # setting off again


def test_each_circuit_and_length_has_a_record_of_its_own(new_game, tmp_path, monkeypatch):
    monkeypatch.setenv("PYENGINE_SAVES", str(tmp_path))
    new_game().save_file("pyengine-racer/best-laps").write({"meadow": pe.Ghost(61, [[0] * 7 + [1]]).to_data()})
    ring, oval = '<circle id="road" r="99"/>', '<ellipse id="road" rx="99" ry="70"/>'
    known = []
    for shape, length in [(ring, 900), (oval, 900), (ring, 910), (ring, 900)]:
        (tmp_path / "circuit.svg").write_text(f"<svg>{shape}</svg>")
        racer.setup(game := new_game(), track=tmp_path / "circuit.svg", length=length)
        known.append((records := contest_in(game).records).best)
        records.offer(pe.Ghost(20, [[0] * 7 + [1]]))
        game.close()
    assert known == [None, None, None, 20]
    assert racer.records.saved_ghost(new_game(), racer.Session(None, None).circuit_name("meadow")).time == 61


@pytest.mark.parametrize("content", ["{", None])
def test_a_damaged_save_is_left_alone(game, tmp_path, monkeypatch, content):
    monkeypatch.setenv("PYENGINE_SAVES", str(tmp_path))
    save = game.save_file("pyengine-racer/best-laps", version=1)
    save.write([1])
    save.path.write_text(before := content or save.path.read_text())
    with pytest.warns(pe.AssetWarning, match="best laps? cannot be") as warned:
        racer.setup(game, length=900)
        game.autopilot = True
        run_until(game, lambda: contest_in(game).racers[-1].laps)
        game.close()
    assert save.path.read_text() == before and len(warned.list) >= 2


CHANGING_WORLDS = """
import json, sys, pyengine as pe
from pathlib import Path
from pyengine.examples import racer
from pyengine.examples.racer.screens import race_screen

with pe.Game("handheld", headless=True) as game:
    data, before, resident = pe.Resources(racer.DATA), game.memory.assets, []
    session = racer.Session(data, data.settings("detail.toml", dict[str, racer.Detail])["full"])
    for change in range(100):
        game.change_scene(lambda game: race_screen(game, session, session.data.worlds[change % 2]))
        game.step()
        resident.append(int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 2**20)
    game.change_scene(lambda game: None)
    print(json.dumps([game.memory.assets == before, resident]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_hundred_world_changes_leak_nothing():
    restored, resident = json.loads(subprocess.check_output([sys.executable, "-c", CHANGING_WORLDS]))
    assert restored and min(resident[-20:]) < min(resident[10:30]) + 2  # MiB


@pytest.mark.parametrize("yaw", [0, 90, 180])
def test_a_foreign_car_is_fitted_to_the_road(yaw):
    own = pe.load_model(racer.DATA / "common/trim.obj")
    foreign = own.transformed(
        pe.Mat4.translate((5, 9, 1)) @ pe.Mat4.rotate(pe.Quat.from_angles(yaw)) @ pe.Mat4.scale(300)
    )
    assert np.array(fitted_model(foreign).meshes[0].positions) == approx(own.meshes[0].positions, abs=0.35)


@pytest.mark.parametrize("count", [2, 3, 4])
def test_players_join_and_race_on_a_split_screen(new_game, count):
    game = new_game("arm-linux")
    racer.setup(game)
    tap(game, *[pe.Key.DOWN] * 3, pe.Key.A)
    for pad in range(count):
        game._runtime.events.pad_control(pad, "pad_a", True)
        game._runtime.events.pad_control(pad, "pad_a", False)
    game.player(1).tap(pe.Key.START)
    game.step(2, draw=False)
    assert f"Players: {count}" in texts(game)
    tap(game, pe.Key.A)
    game._runtime.events.pad_axes(1, (0, 0), (0, 0), (0, 1))
    game.player(0).tap(pe.Key.SELECT)
    game.step(COUNTDOWN + 60, draw=False)
    players = [*contest_in(game).players.values()]
    assert [each.car.thrust for each in players] == [0, 1, 0, 0][:count]
    assert len(game._runtime.screens.views) == count + 1  # the first has a mirror
    game._runtime.events.pad_axes(1, (0, 0), (0, 0), (0, 0))
    game.autopilot = True
    assert_fits(game)
    run_until(game, lambda: all(each.car.finish_time for each in players))
    game.autopilot = False
    run_until(game, lambda: texts(game).count("Next world") == 1)
