"""The rules of `Body.character`, in levels of boxes, hulls and meshes that are turned at random."""

import math

import numpy as np
import pytest
from helpers import seeds, small_game
from hypothesis import given, settings
from hypothesis import strategies as st
from levels import block, depth_in, random_things, rolling_land, solid
from pytest import approx

import pyengine as pe

kinds, yaws, speeds = st.sampled_from(["box", "hull", "mesh"]), st.floats(0, 360), st.floats(0.5, 12)
few = settings(max_examples=25)


class Hero(pe.GameObject):
    def on_spawn(self):
        self.heard = []

    def on_collision(self, contact):
        self.heard.append(("+", contact.other, contact.normal))

    def on_collision_end(self, contact):
        self.heard.append(("-", contact.other, contact.normal))


class Level:
    """All is placed in a frame that is turned by `yaw`, with a floor at y = 0."""

    def __init__(self, game, kind="box", yaw=0, floor=True):
        self.game, self.kind, self.root = game, kind, game.spawn(yaw=yaw)
        self.floor = floor and self.block((-200, -1, -200), (200, 0, 200))

    def block(self, low, high, **options):
        thing = block(self.game, low, high, self.kind, **options)
        thing.parent = self.root
        return thing

    def ramp(self, degrees):
        """It rises along X through the origin."""
        hinge = self.game.spawn(roll=degrees, parent=self.root)
        self.block((-100, -1, -100), (100, 0, 100)).parent = hinge

    def enter(self, position=(0, 0, 0), settle=2, **options):
        self.hero = self.game.spawn(cls=Hero, position=self.root.to_world(position), body=pe.Body.character(**options))
        self.game.step(settle, draw=False)
        return self.hero

    def walk(self, velocity, seconds):
        """Its place after each tick, and whether it was grounded, as rows."""
        self.hero.body.walk(self.root.rotation * velocity)
        rows = []
        for _ in range(round(60 * seconds)):
            self.game.step(draw=False)
            rows.append((*self.root.to_local(self.hero.world_position), self.hero.body.grounded))
        return np.array(rows)


def test_it_falls_lands_walks_and_jumps(any_game):
    level = Level(any_game)
    hero = level.enter((0, 2, 0), settle=30)
    assert (hero.y, hero.body.grounded, hero.body.velocity.y) == (approx(2 - 9.81 / 8), False, approx(-9.81 / 2))
    assert level.walk((3, 0, 0), 1)[-1] == approx((3, 0, 0, 1), abs=1e-6)
    assert (hero.body.ground, tuple(hero.body.velocity)) == (level.floor, approx((3, 0, 0), abs=1e-6))
    hero.body.jump(5)
    assert level.walk((0, 0, 0), 1.5)[:, 1].max() == approx(25 / (2 * 9.81), abs=1e-3)
    assert hero.heard == [(sign, level.floor, approx((0, 1, 0))) for sign in "+-+"]


@few
@given(kinds, yaws, speeds, st.floats(5, 85))
def test_it_slides_along_a_wall_and_over_a_floor_of_tiles_without_catching(kind, yaw, speed, angle):
    with small_game() as game:
        level = Level(game, kind, yaw, floor=False)
        for z in range(-1, 14):
            level.block((-1, -1, z), (0.1, 0, z + 1))
            level.block((0.1, -1, z), (1, 0, z + 1))
            level.block((0.4, 0, z), (1, 3, z + 1))
        level.enter()
        into, along = speed * math.cos(math.radians(angle)), speed * math.sin(math.radians(angle))
        x, y, z, grounded = level.walk((into, 0, along), 1).T
        assert np.diff(z) == approx(along / 60, rel=0.02)
        assert grounded.all() and abs(y).max() < 1e-6 and abs(x).max() < 0.0025


@few
@given(kinds, yaws, speeds, st.floats(0, 0.7), st.floats(0.2, 0.6), st.floats(0.02, 0.5), st.floats(0, 40))
def test_it_climbs_a_step_only_up_to_its_limit(kind, yaw, speed, step, radius, more, angle):
    way = np.array([math.cos(math.radians(angle)), 0, math.sin(math.radians(angle))])
    for height in (max(step, 1e-3), step + more):
        with small_game() as game:
            level = Level(game, kind, yaw)
            level.block((1, -1, -50), (50, height, 50))
            level.enter(radius=radius, step=step)
            x, y, _, grounded = level.walk(speed * way, 4 / speed).T
            assert grounded.all()
            assert y[-1] == approx(0 if height > step + 0.01 else height, abs=0.004)
            assert (x[-1] < 1) if height > step + 0.01 else (x[-1] > 2.3)


@few
@given(kinds, yaws, speeds, st.floats(0.1, 0.3), st.floats(0.28, 0.6))
def test_it_keeps_to_stairs_both_ways(kind, yaw, speed, rise, run):
    with small_game() as game:
        level = Level(game, kind, yaw)
        for i in range(8):
            level.block((1 + i * run, i * rise, -2), (20, (i + 1) * rise, 2))
        level.enter()
        up = level.walk((speed, 0, 0), 9 / speed)
        assert up[-1, 1] == approx(8 * rise, abs=1e-6) and up[-1, 0] > 7.5
        down = level.walk((-speed, 0, 0), 10 / speed)
        assert down[-1, 1] == approx(0, abs=1e-6)
        assert up[:, 3].all() and down[:, 3].all()


@few
@given(kinds, yaws, speeds, st.floats(20, 60), st.floats(0.1, 1), yaws)
def test_it_stands_on_a_slope_and_walks_it_in_any_direction(kind, yaw, speed, limit, share, heading):
    with small_game() as game:
        level = Level(game, kind, yaw, floor=False)
        level.ramp(limit * share)
        level.enter(slope=limit)
        still = level.walk((0, 0, 0), 0.5)
        assert still[:, [0, 2]] == approx(0, abs=1e-9) and still[:, 3].all()
        way = speed * np.array([math.cos(math.radians(heading)), 0, math.sin(math.radians(heading))])
        x, y, z, grounded = level.walk(way, 1).T
        assert grounded.all() and (x[-1], z[-1]) == approx(way[::2], abs=1e-3)
        assert y - still[-1, 1] == approx(x * math.tan(math.radians(limit * share)), abs=0.005)


@few
@given(kinds, yaws, speeds, st.floats(20, 60), st.floats(2, 25))
def test_it_slips_off_a_steeper_slope_and_cannot_climb_it(kind, yaw, speed, limit, more):
    with small_game() as game:
        level, steep = Level(game, kind, yaw), math.radians(limit + more)
        level.ramp(limit + more)
        hero = level.enter((2 / math.tan(steep), 2 + 0.4 / math.cos(steep), 0), slope=limit)
        rows = level.walk((0, 0, 0), 3)
        assert rows[-1, [1, 3]] == approx((0, 1), abs=1e-6) and not rows[rows[:, 1] > 0.01, 3].any()
        rows = level.walk((speed, 0, speed / 3), 1.5)
        assert rows[:, 1].max() < 0.01 and rows[:, 3].all()
        for _ in range(4):
            hero.body.jump(3)
            assert level.walk((speed, 0, 0), 2)[-1, 1] < 0.01


@few
@given(kinds, yaws, speeds, st.floats(0.6, 3))
def test_it_falls_off_a_ledge_and_is_not_pulled_down(kind, yaw, speed, height):
    with small_game() as game:
        level = Level(game, kind, yaw)
        level.block((-5, 0, -5), (1, height, 5))
        level.enter((0, height, 0))
        _, y, _, grounded = level.walk((speed, 0, 0), 1 + 2 / speed).T
        assert not grounded.all() and y[-1] == approx(0, abs=1e-6)
        assert np.diff(y).min() > -0.16


@pytest.mark.parametrize("kind", ["box", "mesh"])
def test_it_bumps_its_head(game, kind):
    level = Level(game, kind)
    roof = level.block((-5, 2.3, -5), (5, 2.4, 5))
    level.enter().body.jump(20)
    _, y, _, grounded = level.walk((1, 0, 0), 0.4).T
    assert y.max() == approx(0.5) and y[3] < y[2] and grounded[-1]
    assert ("+", roof, approx((0, -1, 0))) in level.hero.heard


def test_it_can_jump_out_of_a_crevice(game):
    level = Level(game, floor=False)
    level.ramp(60), level.ramp(-70)
    hero = level.enter((0.3, 3, 0), settle=120)
    assert level.walk((0, 0, 2), 0.5)[:, 3].all() and hero.z == approx(1, abs=0.02)


@few
@given(seeds, kinds)
def test_it_rides_a_platform_that_moves_and_turns(seed, kind):
    rng = np.random.default_rng(seed)
    with small_game() as game:
        level = Level(game, kind, floor=False)
        for x in (-3, 0):
            level.block((x, -0.2, -3), (x + 3, 0, 3), **({} if kind == "mesh" else {"kinematic": True}))
        place, reach, turn = (rng.uniform(-2, 2), 0, rng.uniform(-2, 2)), rng.uniform(-20, 20, 3), rng.uniform(-6, 6)
        hero = level.enter(place)

        @game.on_update
        def move(dt):
            level.root.position, level.root.yaw = reach * math.sin(5 * game.time), level.root.yaw + turn

        assert level.walk((0, 0, 0), 2) == approx(np.tile((*place, 1), (120, 1)), abs=1e-6)
        assert hero.yaw == approx(120 * turn)


def test_a_jump_from_a_platform_lands_where_it_began(game):
    level = Level(game)
    hero = level.enter()
    game.on_update(lambda dt: setattr(level.root, "x", level.root.x + 8 * dt))
    game.step(5, draw=False)
    hero.body.jump(4)
    assert level.walk((0, 0, 0), 1.5)[-1] == approx((0, 0, 0, 1), abs=1e-6)


@pytest.mark.parametrize("speed", [1, 30, 900])
def test_a_moving_wall_pushes_it_and_a_lift_picks_it_up(game, speed):
    level = Level(game)
    wall, hero = level.block((-1.1, 0, -2), (-1, 2, 2), kinematic=True), level.enter()
    lift = level.block((-200, -0.6, -200), (200, -0.5, 200), kinematic=True)
    for _ in range(min(120, 6000 // speed)):
        wall.x += speed / 60
        game.step(draw=False)
    assert hero.x == approx(wall.x + 0.45, abs=0.01)
    for _ in range(60):
        lift.y += speed / 60
        game.step(draw=False)
    assert (hero.y, hero.body.ground) == (approx(lift.y + 0.05, abs=0.01), lift)


@settings(max_examples=30)
@given(seeds, st.sampled_from([3, 10, 100, 5000]))
def test_it_enters_nothing_and_never_leaves_a_room_of_thin_walls(seed, speed):
    rng = np.random.default_rng(seed)
    with small_game() as game:
        things = [solid(game, pe.Body.mesh(pe.Mesh.cube()), scale=(12, 20, 12))]
        things += [solid(game, pe.Body.mesh(rolling_land(8, 14, 2)), position=(0, -2, 0))]
        things += random_things(game, rng, 14, hulls=False, spread=(6, 2, 6))
        hero, places = game.spawn(position=(0, 7, 0), body=pe.Body.character()), []
        for tick in range(240):
            if tick % 12 == 0:
                hero.body.walk(rng.uniform(-1, 1, 3) * speed)
            if rng.random() < 0.02:
                hero.body.jump(rng.uniform(-1, 1) * speed)
            game.step(draw=False)
            places.append(tuple(hero.position))
        places = np.array(places)
        assert (abs(places) < (6, 9, 6)).all() and places[:, 1].min() > -4
        for height in (0.4, 0.9, 1.4):
            assert depth_in(things, places + (0, height, 0), 0.4).max() < 0.01


@pytest.mark.parametrize("kind", ["box", "hull", "mesh"])
@pytest.mark.parametrize("depth", [0.1, 0.45])
def test_one_that_is_put_into_the_floor_comes_out_on_top(game, kind, depth):
    level = Level(game, kind)
    hero = level.enter((1, -depth, 2))
    assert (tuple(hero.position), hero.body.grounded) == (approx((1, 0, 2), abs=1e-6), True)


def test_it_falls_when_its_ground_goes(game):
    level = Level(game)
    hero = level.enter(settle=30)
    level.floor.destroy()
    game.step(30, draw=False)
    assert hero.y < -1 and hero.body.ground is None


def test_triggers_and_other_layers_do_not_stop_it_and_it_hears_of_triggers(any_game):
    level = Level(any_game)
    gate = level.block((3, 0, -1), (3.01, 2, 1), trigger=True, static=True)
    level.block((5, 0, -1), (6, 2, 1), static=True, layer=3)
    hero = level.enter(hits=[0])
    assert level.walk((300, 0, 0), 0.1)[-1, 0] == approx(30)
    assert [sign for sign, other, _ in hero.heard if other is gate] == ["+", "-"]


def test_characters_stop_one_another(game):
    level = Level(game)
    other, hero = level.enter((3, 0, 0)), level.enter()
    assert level.walk((4, 0, 0), 2)[-1, 0] == approx(2.2) and other.x == 3
    assert other in [heard for _, heard, _ in hero.heard]


@pytest.mark.parametrize(("mass", "least", "most"), [(1, 4.5, 5.2), (40, 4, 5.2), (1000, 0, 0.02)])
def test_it_pushes_what_it_is_strong_enough_for(open_game, engine, mass, least, most):
    level = Level(open_game(engine))
    crate = level.game.spawn(position=(1.5, 0.5, 0), body=pe.Body.box(1, mass=mass))
    hero = level.enter()
    rows = level.walk((2, 0, 0), 2.8)
    assert least <= abs(crate.x - 1.5) <= most
    assert crate.x - hero.x == approx(0.9, abs=0.05) and abs(rows[:, 1]).max() < 0.01
    assert [sign for sign, other, _ in hero.heard if other is crate] == ["+"]


def test_it_stands_on_a_crate_and_a_ball_bounces_off_it(open_game):
    level = Level(game := open_game("bullet"))
    crate = game.spawn(position=(0, 0.5, 0), body=pe.Body.box(1))
    ball = game.spawn(position=(0.05, 5, 0), body=pe.Body.sphere(0.2))
    hero = level.enter((0, 1.2, 0), settle=120)
    assert (hero.body.ground, tuple(hero.position)) == (crate, approx((0, 1, 0), abs=0.02))
    assert ball.x > 0.6


def test_its_motion_is_in_the_state_hash():
    def state(speed):
        with small_game() as game:
            game.spawn(body=pe.Body.character()).body.jump(speed)
            return game.state_hash()

    assert state(1) == state(1) != state(2)


def test_mistakes_are_named(game):
    with pytest.raises(pe.BadValueError, match=r"height must be at least 0\.8"):
        pe.Body.character(height=0.5)
    with pytest.raises(pe.BadValueError, match="slope must be from 0 to 89"):
        pe.Body.character(slope=90)
    with pytest.raises(pe.StateError, match=r"Body\.character"):
        game.spawn(body=pe.Body.box(1)).body.walk((1, 0, 0))
    hero = game.spawn(body=pe.Body.character())
    with pytest.raises(pe.StateError, match="use walk and jump"):
        hero.body.apply_impulse((1, 0, 0))
    body = hero.body
    hero.destroy()
    with pytest.raises(pe.StateError, match="destroyed"):
        body.jump(1)
