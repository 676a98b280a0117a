import gc
import itertools
import json
import math
import sys
import tracemalloc

import numpy as np
import pytest
from pytest import approx
from roads import heard, play, play_until, ring, road, start, straight, values

import pyengine as pe


def test_the_grid_waits_for_the_countdown(game):
    race = pe.Race(game, ring())
    cars, counts = [race.add() for _ in range(8)], []
    race.on("countdown")(lambda event: counts.append((event.value, round(game.time, 1))))
    grid = [car.position for car in cars]
    assert (race.time, race.standings) == (-3, tuple(cars))
    assert all(0.9 < car.t < 1 for car in cars)
    assert min((a - b).length for a, b in itertools.combinations(grid, 2)) > 4.2
    play(game, 3)
    assert [car.position for car in cars] == grid
    play(game, 1)
    assert counts == [(3, 0), (2, 1), (1, 2), (0, 3)]
    assert min(car.speed for car in cars) > 5


def test_laps_are_not_won_by_reversing(game):
    race = start(game, ring(100))
    car, rival = race.add(driver=None, t=0.01, offset=-3), race.add(driver=None, t=0.1, offset=3)
    car.control(brake=1)
    play_until(game, lambda: 0.5 < car.t <= 0.98, 5)
    assert race.standings == (rival, car)
    car.driver = pe.Driver()
    play_until(game, lambda: 0.02 <= car.t < 0.5, 5)
    assert (car.laps, car.lap_times, car.best_lap) == (0, (), None)
    play_until(game, lambda: car.t > 0.5, 9)
    play_until(game, lambda: 0.02 <= car.t < 0.5, 9)
    assert (car.laps, len(car.lap_times), car.place) == (1, 1, 1)


@pytest.mark.parametrize("rate", [1, 60])
def test_checkpoints_laps_and_the_finish(new_game, rate):
    game = new_game(tick_rate=rate)
    race, log = start(game, ring(), laps=2, checkpoints=2), []
    slow, car = race.add(driver=pe.Driver(pace=0.5)), race.add()
    for kind in ("checkpoint", "lap", "finish"):
        race.on(kind, car)(log.append)
    play_until(game, lambda: race.over, 60)
    laps = [[("checkpoint", 1), ("checkpoint", 2), ("lap", time)] for time in car.lap_times]
    assert [(event.kind, event.value) for event in log] == [*laps[0], *laps[1], ("finish", 1)]
    assert (sum(car.lap_times), car.best_lap) == (approx(car.finish_time), car.lap_time)
    assert (race.gates, race.standings) == (approx((0, 1 / 3, 2 / 3, 1)), (car, slow))


def test_a_finish_is_timed_between_ticks(game):
    race = start(game, straight(1000))
    car = race.add(driver=None)
    car.control(thrust=1)
    play(game, 14)
    due = race.time + (970 + car.z) / car.speed
    play_until(game, lambda: race.over, 5)
    assert (race.laps, car.finish_time) == (1, approx(due, abs=0.001))


def test_wrong_way_and_respawn(game):
    race = start(game, straight())
    car, warnings, respawns = race.add(driver=None, t=0.5), heard(race, "wrong_way"), heard(race, "respawn")
    car.yaw = 180
    car.control(thrust=1)
    play(game, 2)
    t = car.t
    assert car.wrong_way
    car.respawn()
    assert (car.t, car.yaw, car.speed) == approx((t, 0, 0))
    game.step()
    assert (values(warnings), len(respawns)) == ([1, 0], 1)


def test_cars_keep_to_their_own_level_at_a_bridge(game):
    angles = np.linspace(0, math.tau, 4001)
    eight = np.c_[120 * np.sin(angles), 4 + 4 * np.cos(angles), 60 * np.sin(2 * angles)]
    gone = np.r_[0, np.linalg.norm(np.diff(eight[:, ::2], axis=0), axis=1).cumsum()]
    track = road(np.column_stack([np.interp(np.linspace(0, gone[-1], 501), gone, x) for x in eight.T]), closed=True)
    race = start(game, track, laps=1)
    above, below = race.add(driver=None, t=0), race.add(driver=None, t=0.5)
    play(game, 1)
    assert (*above.position, *below.position) == approx((0, 8, 0, 0, 0, 0), abs=0.01)
    above.driver = pe.Driver()
    play_until(game, lambda: above.laps, 30)
    assert above.finish_time > track.length / 88


def test_a_ghost_drives_the_best_lap_again(new_game, tmp_path):
    def open_race():
        game = new_game()
        race = start(game, ring(4000), laps=1, countdown=0.5)
        return game, race, race.add(driver=pe.Driver(pace=0.6))

    game, race, car = open_race()
    race.record(car)
    assert car.ghost is None
    play_until(game, lambda: race.over, 150)  # long enough to fill the tape
    car.ghost.save(tmp_path / "best.json")
    ghost = pe.Ghost.load(tmp_path / "best.json")
    assert (ghost.time, pe.Ghost.from_data(ghost.to_data()).time) == (car.best_lap, car.best_lap)
    game, race, car = open_race()
    shown = race.add_ghost(ghost, pe.Mesh.cube(), against=car)
    for _ in range(100):
        play(game, 1)
        assert (shown.position - car.position).length < 0.15
        assert shown.forward.angle_between(car.forward) < 3


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "upgrade"),
        ({"time": "soon"}, "time must be a number"),
        ({"poses": ""}, "one row or more"),
        ({"poses": "A" * 43 + "="}, "length 1"),
        ({"poses": "AAAA"}, "whole rows"),
    ],
)
def test_a_damaged_ghost_is_refused(tmp_path, change, message):
    path = tmp_path / "ghost.json"
    pe.Ghost(1, [(0, 0, 0, 0, 0, 0, 0, 1)]).save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(pe.AssetError, match=message):
        pe.Ghost.load(path)


def test_patrols_and_spinners(game):
    race, guard, coin = start(game, straight(1000)), game.spawn(), game.spawn(position=(1, 2, 3))
    race.patrol(guard, t=0.1, to=0.12, speed=10, offset=1, sway=3, period=4, height=2)
    race.spin(coin, 90, bob=0.5)
    assert tuple(guard.position) == approx((1, 2, -100))
    play(game, 0.5)
    assert (coin.yaw, *coin.position) == approx((45, 1, 2.5, 3))
    play(game, 2.5)
    assert (*guard.position, guard.forward.z) == approx((-2, 2, -110, 1))


@pytest.mark.parametrize("rate", [2, 30, 144])
def test_the_chase_camera_closes_in_alike_at_any_tick_rate(new_game, rate):
    game = new_game(tick_rate=rate)
    race = start(game, straight())
    car = race.add(driver=None, t=0.5)
    race.watch(car)
    seat = game.camera.position
    game.camera.x += 10
    race.watch(car, stiffness=5, glide=True)
    for _ in range(rate):
        game.step(draw=False)
        assert game.camera.x > seat.x
    assert (game.camera.position - seat).length == approx(10 * math.exp(-5))


def test_the_chase_camera_swings_the_short_way(new_game):
    game = new_game(tick_rate=1)
    race = start(game, straight())
    car = race.add(driver=None, t=0.5)
    car.yaw = 1090
    game.step()
    game.camera.yaw = 350
    race.watch(car, stiffness=math.log(2), glide=True)
    game.step()
    assert game.camera.yaw == approx(0, abs=1e-9)


@pytest.mark.parametrize("view", ["chase", "cockpit", "trackside"])
def test_each_camera_keeps_to_its_car(game, view):
    race, camera, seats = start(game, ring(bank=10)), game.camera, set()
    car = race.add()
    race.watch(car, view)
    for _ in range(40):
        play(game, 0.3)
        seats.add(tuple(camera.position))
        if view == "cockpit":
            assert tuple(car.to_local(camera.position)) == approx((0, 1.25, -1))
        else:
            assert camera.forward.angle_between(car.position - camera.position) < camera.fov / 3
    assert len(seats) == 40 if view != "trackside" else 4 < len(seats) < 9
    race.watch(None)
    game.step()
    assert tuple(camera.position) in seats


def test_listeners_may_destroy_anything(game):
    before = game.memory.assets

    def setup(game):
        race = start(game, ring(300))
        first, second, third = (race.add(pe.Mesh.cube()) for _ in range(3))
        race.watch(first)
        race.record(first)
        race.spin(coin := game.spawn())
        race.add_ghost(None, against=first)
        race.on("checkpoint", first)(lambda event: (event.vehicle.destroy(), coin.destroy()))
        race.on("checkpoint", first)(lambda event: pytest.fail("it is gone"))
        race.on("lap")(lambda event: game.change_scene(lambda game: None))
        return race, first, second, third

    race, first, second, third = setup(game)
    assert any("collision data" in asset.name for asset in game.memory.assets)
    play_until(game, lambda: not first.exists, 9)
    assert {second.place, third.place} == {1, 2}
    play_until(game, lambda: not second.exists, 20)
    assert (game.memory.assets, second.laps + third.laps) == (before, 1)
    for late in (race.add, second.respawn, lambda: race.watch(None)):
        with pytest.raises(pe.StateError):
            late()
    race = setup(game)[0]
    race.on("place")(lambda event: race.destroy())
    play(game, 20)
    assert race.vehicles == ()


def test_a_scene_change_frees_the_road_at_once(game):
    def setup(game):
        race = start(game, track := ring())
        race.watch(car := race.add())
        race.on("lap")(lambda event: car.speed)
        race.spin(game.spawn())
        return track._road.centres

    gc.disable()
    try:
        centres = setup(game)
        holders = sys.getrefcount(centres)
        game.step()
        game.change_scene(lambda game: None)
        assert sys.getrefcount(centres) == holders - 1
    finally:
        gc.enable()


def test_a_ghost_leaves_the_hash_alone(new_game):
    hashes = set()
    for ghost in (None, pe.Ghost(9, [(0, 0, 0, 0, 0, 0, 0, 1), (9, 5, 5, 5, 0, 1, 0, 0)])):
        race = start(game := new_game(), ring())
        assert race.add_ghost(ghost, against=race.add()).visible == (ghost is not None)
        play(game, 1)
        hashes.add(game.state_hash())
    assert len(hashes) == 1


def test_a_subclass_starts_in_its_race_and_a_failure_leaves_nothing(game):
    class Kart(pe.Vehicle):
        def on_spawn(self):
            self.first_place = 2 // (2 - self.place)

    race = start(game, ring())
    kart, before = race.add(cls=Kart), game.memory.assets
    with pytest.raises(ZeroDivisionError):
        race.add(cls=Kart)
    assert (kart.first_place, race.vehicles, game.memory.assets) == (2, (kart,), before)
    with pytest.raises(pe.StateError, match=r"race\.add"):
        game.spawn(cls=Kart)


def test_the_hash_covers_what_no_transform_shows(game):
    car = start(game, ring()).add()
    hashes = {game.state_hash()}
    for change in (lambda: car.push((1, 0, 0)), lambda: car.boost(1), lambda: setattr(car, "energy", 0.5)):
        change()
        hashes.add(game.state_hash())
    assert len(hashes) == 4


def test_a_race_keeps_no_memory_as_it_runs(game):
    race = start(game, ring(), laps=99)
    for _ in range(8):
        race.watch(race.add())
    play(game, 5)
    tracemalloc.start()
    for _ in range(240):
        race._system.advance()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 400


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda race: pe.Handling(width=0), "width must be from"),
        (lambda race: pe.Driver(skill=math.nan), "skill must be a finite"),
        (lambda race: pe.Pad(boost=1 << 13), "not a Key"),
        (lambda race: race.add(driver="me"), "driver must be"),
        (lambda race: race.add(driver=pe.Driver(hunts=3)), "hunts must be a Vehicle"),
        (lambda race: race.add().control(thrust=1), "set its driver to None"),
        (lambda race: race.add().push((math.inf, 0, 0)), "finite"),
        (lambda race: race.on("laps"), "did you mean 'lap'"),
        (lambda race: race.spin(race.add()), "is a vehicle"),
        (lambda race: [race.add() for _ in range(65)], "at most 64"),
    ],
)
def test_mistakes_are_named(game, mistake, message):
    with pytest.raises((pe.EngineError, TypeError), match=message):
        mistake(start(game, ring()))


def test_a_closed_game_refuses_a_race(game):
    track = ring()
    game.close()
    with pytest.raises(pe.StateError, match="closed"):
        pe.Race(game, track)
