import dataclasses
import math

import numpy as np
import pytest
from helpers import seeds, small_game
from hypothesis import given, settings
from pytest import approx
from roads import block, heard, play, play_until, ring, start, straight, values

import pyengine as pe
from pyengine.core.base.arrays import array_of
from pyengine.racing.handling import _RANGES
from pyengine.racing.road.prisms import Obstacle

FAST = pe.Handling(top_speed=1000, acceleration=10_000)


def test_thrust_and_brakes_follow_their_formulas(game):
    car = start(game, straight()).add(driver=None, handling=pe.Handling(top_speed=50, acceleration=20, braking=30))
    car.control(thrust=1)
    play(game, 3)
    assert car.speed == approx(50 * math.tanh(20 * 3 / 50), rel=0.01)  # v' = a (1 - v² / top²)
    play(game, 12)
    speed, z = car.speed, car.z
    assert speed == approx(50, rel=0.01)
    car.control(brake=1)
    play_until(game, lambda: car.speed <= 0, 2)
    assert 0.7 < (z - car.z) / (speed**2 / (2 * 30)) < 1  # drag helps
    play(game, 3)
    assert -10 < car.speed < -5


def test_a_car_takes_the_same_path_at_any_tick_rate(new_game):
    ends = []
    for rate in (1, 30, 60, 240):
        game = new_game(tick_rate=rate)
        car = start(game, straight(half=500, walls=500)).add(driver=None, t=0.5)
        car.control(thrust=1, steer=0.2)
        play(game, 4)
        ends.append(car.position)
    assert ends[0].x > 30
    assert tuple(ends[0]) == approx(tuple(ends[2])) == tuple(ends[1])
    assert (ends[3] - ends[2]).length < 2


@pytest.mark.parametrize(("key", "side"), [(pe.Key.RIGHT, 1), (pe.Key.STICK_LEFT, -1), (None, 1)])
def test_the_pad_drives(game, key, side):
    car = start(game, straight(half=50, walls=50)).add(driver=pe.Pad(), offset=0)
    game.input.press(pe.Key.A | (key or 0))
    game.input.stick = (0 if key else 0.7, 0)
    play(game, 1)
    assert min(car.speed, side * car.offset * 5, -side * car.yaw) > 15
    game.input.press(pe.Key.Y)
    game.input.release()
    game.step()
    assert (car.offset, car.yaw, car.speed) == approx((0, 0, 0), abs=0.3)


def test_a_drift_turns_tighter_and_slides_more(game):
    race = start(game, straight(half=500, walls=500))
    cars, drifts = [race.add(driver=None, t=t) for t in (0.3, 0.6)], heard(race, "drift")
    for car, drift in zip(cars, (False, True), strict=True):
        car.push((0, 0, -50))
        car.control(thrust=1, steer=1, drift=drift)
    play(game, 1)
    gripping, drifting = (car.velocity.angle_between(car.forward) for car in cars)
    assert cars[1].yaw < 1.4 * cars[0].yaw < 0
    assert drifting > 3 * gripping
    assert [(event.vehicle, event.value) for event in drifts] == [(cars[1], 1)]


def test_boost_spends_energy_and_the_verge_is_slow(game):
    race = start(game, straight(4000, walls=20))
    car, stray = race.add(driver=None, offset=0), race.add(driver=None, offset=12)
    boosts, strays = heard(race, "boost"), heard(race, "off_road")
    for each in (car, stray):
        each.control(thrust=1)
    play(game, 10)
    assert (stray.speed, strays[0].vehicle) == (approx(65 * 0.65, rel=0.02), stray)
    car.control(boost=True)
    play(game, 2)
    assert (car.energy, car.speed > 80) == (approx(0.2, abs=0.01), True)
    play(game, 1)
    assert values(boosts) == [1, 0]
    car.control()
    car.boost(8)
    play(game, 7.9)
    assert (car.speed, car.energy < 0.1) == (approx(65 * 1.35, rel=0.02), True)


def test_it_slides_along_a_barrier(game):
    race = start(game, straight(half=8))
    car, impacts, scrapes = race.add(driver=None, offset=5), heard(race, "impact"), heard(race, "scrape")
    car.yaw = -20
    car.push(car.forward * 50)
    car.control(thrust=1)
    play(game, 1)
    assert [(event.other, event.point.x) for event in impacts] == [(None, approx(8, abs=0.4))]
    assert impacts[0].value == approx(50 * math.sin(math.radians(20)), rel=0.06)
    assert (car.speed > 45, abs(car.yaw) < 5, values(scrapes)[0]) == (True, True, 1)


@given(seeds)
@settings(max_examples=20)
def test_nothing_gets_through_a_barrier_or_a_thin_wall(seed):
    rng = np.random.default_rng(seed)
    wall = Obstacle(
        "wall", 0, array_of([(-9, -90), (0, -100), (9, -95), (9, -95.01), (0, -100.01), (-9, -90.01)]), 0, 2
    )
    with small_game(tick_rate=int(rng.choice([1, 7, 60, 300]))) as game:
        race = start(game, straight(200, obstacles=[wall]))
        sizes = [pe.Handling(top_speed=1000, acceleration=3000, width=width, mass=width**6) for width in (0.5, 2, 3)]
        cars, furthest = [race.add(driver=None, handling=size) for size in sizes], 0
        for _ in range(min(round(2 / game.dt), 150)):
            for car in cars:
                car.control(thrust=1, steer=rng.uniform(-0.3, 0.3))
                car.push((rng.normal() * 20, 0, -(10 ** rng.uniform(1, 5))))
            game.step(draw=False)
            for car in cars:
                assert abs(car.x) < 8
                assert 0 < -car.z < np.interp(car.x, (-9, 0, 9), (90, 100, 95))
                furthest = max(furthest, -car.z)
        assert furthest > 70


@pytest.mark.parametrize("rate", [1, 60])
def test_a_fast_car_stays_on_a_ring(new_game, rate):
    game, track = new_game(tick_rate=rate), ring(300)
    car = start(game, track, laps=1000).add(driver=None, handling=FAST)
    car.control(thrust=1, steer=-0.1)
    for _ in range(3 * rate):
        game.step(draw=False)
        assert abs(car.position.length - 300 / math.tau) < 7.01
    assert car.laps > 1


@pytest.mark.parametrize("speed", [20, 1500])
def test_a_bump_keeps_momentum(new_game, speed):
    game = new_game()
    race, slippery = start(game, straight()), {"acceleration": 0.1, "top_speed": 1000}
    heavy = race.add(driver=None, t=0.1, handling=pe.Handling(mass=3, **slippery))
    light, impacts = race.add(driver=None, t=0.103, handling=pe.Handling(**slippery)), heard(race, "impact")
    heavy.push((0, 0, -speed))
    play_until(game, lambda: impacts, 1)
    assert 3 * heavy.speed + light.speed == approx(3 * speed, rel=0.03)
    assert (light.z < heavy.z, light.speed > heavy.speed) == (True, True)
    assert {(event.vehicle, event.other) for event in impacts} == {(heavy, light), (light, heavy)}
    assert values(impacts) == approx([speed, speed], rel=0.03)


def test_it_sits_on_slopes_and_banking(game):
    car = start(game, straight(height=lambda along: along / 5)).add(driver=None)
    car.control(thrust=1)
    play(game, 3)
    assert (car.y, car.pitch, car.airborne) == (approx(-car.z / 5), approx(math.degrees(math.atan(0.2))), False)
    banked = start(game, straight(bank=20)).add(driver=None, offset=-4)
    play(game, 1)
    assert (banked.x, banked.y, banked.roll) == approx((-4, 4 * math.tan(math.radians(20)), -20), abs=1e-4)


def test_a_ramp_throws_it_on_a_parabola(game):
    race = start(game, straight(height=lambda along: np.interp(along, (400, 420, 421), (0, 4, 0))))
    car, jumps, landings = race.add(driver=None), heard(race, "jump"), heard(race, "land")
    car.control(thrust=1)
    play_until(game, lambda: jumps, 20)
    rise, took_off = car.speed / 5, game.time
    play_until(game, lambda: landings, 3)
    assert landings[0].value == approx(math.sqrt(rise**2 + 2 * 25 * 4), rel=0.05)
    assert game.time - took_off == approx((rise + landings[0].value) / 25, rel=0.05)


def test_it_can_jump_onto_an_obstacle_and_drive_off(game):
    low = block(-9, 9, 110, 140, height=1)
    race = start(game, straight(1000, obstacles=[low]))
    car, impacts = race.add(driver=None, t=0.1), heard(race, "impact")
    car.control(thrust=1)
    play(game, 2)
    assert (impacts[0].other, -car.z < 108) == (low, True)
    car.jump(10)
    play_until(game, lambda: -car.z > 130, 4)
    assert (car.y, car.airborne) == (1, False)
    play(game, 2)
    assert car.y == 0


class Coin(pe.GameObject):
    touches = 0

    def on_collision(self, contact):
        self.touches += 1


@pytest.mark.parametrize("rate", [1, 60])
@pytest.mark.parametrize("body", [pe.Body.sphere(1), pe.Body.box((2, 1, 4))])
def test_a_fast_car_skips_no_trigger(new_game, rate, body):
    game = new_game(tick_rate=rate)
    car = start(game, straight()).add(driver=None, handling=FAST, offset=0, body=body)
    shapes = pe.Body.sphere(0.1, static=True), pe.Body.box((0.2, 1, 0.01), static=True)
    places = [(x, 0, -z) for x in (0, 1.05, -1.15) for z in (1203, 1411)]
    coins = [game.spawn(cls=Coin, body=shape, position=place) for place in places for shape in shapes]
    game.step()
    car.control(thrust=1)
    play(game, 2)
    assert [coin.touches for coin in coins] == [1] * 8 + [0] * 4
    car.put(0.1)
    car.control()
    game.step(2)
    assert sum(coin.touches for coin in coins) == 8  # it was put there, and passed nothing


def test_a_script_may_move_it(game):
    car = start(game, straight(1000, obstacles=[block(-3, 3, 490, 510)])).add(driver=None)
    car.position, car.yaw = (2, 0, -300), 90
    game.step()
    assert (car.t, car.offset, car.yaw) == approx((0.3, 2, 90))
    for car.position in ((0, 0, -500), (1e300, -5, -600)):
        game.step()
        assert 3.9 < abs(car.x) <= 7


@given(seeds)
@settings(max_examples=25)
def test_extreme_handling_stays_finite_and_on_the_road(seed):
    rng = np.random.default_rng(seed)
    ends = {field.name: _RANGES[field.name] for field in dataclasses.fields(pe.Handling)}
    with small_game(tick_rate=20) as game:
        race = start(game, ring(400, bank=rng.choice([0, 60]), half=20, walls=25))
        cars = [race.add(handling=pe.Handling(**{name: rng.choice(ends[name]) for name in ends})) for _ in range(3)]
        race.watch(cars[0], str(rng.choice(["chase", "cockpit", "trackside"])), distance=0)
        cars[1].push(rng.normal(size=3) * 1e300)
        cars[2].put(0.5, -1e308)
        play(game, 1)
        assert np.isfinite([(*each.position, each.yaw) for each in (*cars, game.camera)]).all()
        assert all(abs(math.hypot(car.x, car.z) - 400 / math.tau) < 25 for car in cars)
