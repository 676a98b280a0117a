import math
import warnings

import numpy as np
import pytest
from helpers import expected
from pytest import approx
from roads import block, heard, plain_template, play, play_until, ring, start, straight, values

import pyengine as pe

CIRCUITS = [name for name, facts in expected("svg").items() if facts.get("track")]


@pytest.mark.parametrize("length", [None, 4000])
@pytest.mark.parametrize("name", CIRCUITS)
def test_the_autopilot_laps_each_circuit_and_eight_racers_finish(shared, new_game, name, length):
    with warnings.catch_warnings(action="ignore"):
        track = pe.Track.from_svg(shared / name, length=length)
    game = new_game()
    race = start(game, track, laps=1)
    player, respawns = race.add(driver=pe.Pad()), heard(race, "respawn")
    game.on_autopilot(player.autopilot)
    game.autopilot = True
    play_until(game, lambda: player.laps, track.length / 12)
    assert not respawns

    game = new_game(tick_rate=2)
    race = start(game, track, laps=1)
    for index in range(8):
        race.add(driver=pe.Driver(skill=0.65 + index / 20, lane=(index % 3 - 1) / 2))
    play_until(game, lambda: race.over, 1.6 * player.finish_time)
    times = [car.finish_time for car in race.standings]
    assert times == sorted(times)


def test_a_lap_can_be_driven_on_keys_alone_with_slow_reactions(game, tmp_path):
    track = plain_template(tmp_path)
    race = start(game, track, laps=1)
    car, impacts, pending = race.add(driver=pe.Pad()), heard(race, "impact"), 0
    while not race.over and race.time < 45:
        game.input.release()
        game.input.press(pe.Key.A | pending)  # what was decided a tenth of a second ago
        aim = track.point(car.t + (10 + 0.6 * car.speed) / track.length)
        error = pe.math.angle_difference(car.yaw, pe.math.angle_to(car.position, aim))
        pending = pe.Key.LEFT if error > 4 else pe.Key.RIGHT if error < -4 else 0
        play(game, 0.1)
    assert race.over
    assert len([event for event in impacts if event.other is None]) <= 2


def test_a_driver_brakes_to_what_a_bend_allows(game):
    race = start(game, ring(200), laps=99)
    car, impacts = race.add(), heard(race, "impact")
    play(game, 20)
    assert 0.8 < car.speed / math.sqrt(42 * 200 / math.tau) < 1
    assert not impacts


@pytest.mark.parametrize("seed", range(6))
def test_a_driver_threads_a_slalom(game, seed):
    gaps = np.random.default_rng(seed).uniform(-4.5, 4.5, 12)
    walls = [
        block(*sides, 200 + 45 * index, 201 + 45 * index)
        for index, gap in enumerate(gaps)
        for sides in ((-9, gap - 2.5), (gap + 2.5, 9))
    ]
    race = start(game, straight(900, obstacles=walls))
    car, impacts = race.add(), heard(race, "impact")
    play_until(game, lambda: race.over, 35)
    assert not impacts
    play(game, 5)
    assert (car.speed, impacts) == (approx(0, abs=0.5), [])  # it stops before the road ends


def test_a_driver_passes_slow_cars_and_patrols_without_touching(game):
    race = start(game, straight())
    slow = [race.add(t=t, driver=pe.Driver(pace=pace)) for t, pace in ((0.05, 0.5), (0.1, 0.3), (0.2, 0))]
    mine = game.spawn()
    race.patrol(mine, t=0.8, to=0.5, speed=5, radius=2)
    car, impacts, nearest = race.add(), heard(race, "impact"), math.inf
    places = heard(race, "place", car)
    while car.finish_time is None:
        game.step(draw=False)
        nearest = min(nearest, (car.position - mine.position).length)
    assert (race.standings, values(places), impacts) == ((car, *slow), [3, 2, 1], [])
    assert (nearest > 3, car.finish_time < 36) == (True, True)


def test_a_driver_gets_out_of_a_dead_end(game):
    pocket = [block(-3, 3, 110, 111), block(-3, -2, 95, 110), block(2, 3, 95, 110)]
    race = start(game, straight(400, obstacles=pocket))
    car = race.add(t=105 / 400)
    assert tuple(car.position) == approx((0, 0, -105))
    play_until(game, lambda: race.over, 30)


def test_a_hunter_waits_until_it_sees_its_prey(game):
    race = start(game, straight())
    prey = race.add(driver=pe.Driver(pace=0.5), t=0.02)
    hunter = race.add(t=0.15, offset=4, competes=False, driver=pe.Driver(hunts=prey, pace=0, sight=60, reload=2))
    sights, attacks, times = heard(race, "sight"), heard(race, "attack"), []
    race.on("attack")(lambda _: times.append(race.time))
    play_until(game, lambda: sights, 20)
    assert (hunter.speed, prey.z - hunter.z) == (approx(0, abs=0.5), approx(60, abs=4))
    play(game, 20)
    assert len(attacks) > 4
    assert all(event.other is prey and event.value <= 12 for event in attacks)
    assert min(np.diff(times)) >= 2 - 1e-9
    assert (race.standings, hunter.place) == ((prey,), 0)
    prey.destroy()
    play(game, 4)
    assert (values(sights), hunter.speed) == ([1, 0], approx(0, abs=0.1))


@pytest.mark.parametrize(
    ("track", "sees"),
    [(straight(200), True), (straight(200, obstacles=[block(-2, 2, 80, 81)]), False), (ring(200), False)],
)
def test_obstacles_and_bends_hide_the_prey(game, track, sees):
    race = start(game, track)
    race.add(t=0.25, driver=pe.Driver(hunts=race.add(driver=None, t=0.6), pace=0))
    sights = heard(race, "sight")
    play(game, 0.2)
    assert bool(sights) == sees


def test_the_autopilot_records_and_replays(new_game, tmp_path):
    def run(autopilot, **options):
        game = new_game(**options)
        race = start(game, ring(), countdown=1)
        player = [race.add(driver=driver) for driver in (pe.Driver(), pe.Driver(skill=0.5), pe.Pad())][-1]
        race.watch(player)
        game.on_autopilot(player.autopilot)
        game.autopilot = autopilot
        play(game, 20)
        result = game.state_hash(), player.laps
        game.close()
        return result

    recorded = run(True, record=tmp_path / "lap.json")
    assert recorded[1] == 1
    assert run(False, replay=tmp_path / "lap.json") == recorded != run(False)
