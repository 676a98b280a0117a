import itertools

import numpy as np
import pytest
import references
from helpers import seeds, small_game
from hypothesis import given
from pytest import approx

import pyengine as pe


class Feeler(pe.GameObject):
    def on_spawn(self):
        self.contacts = []

    def on_collision(self, contact):
        self.contacts.append(contact)


def gap(a, b):
    """By projecting back and forth between two convex solids."""

    def nearest(solid, point):
        centre, axes, half, sphere = solid
        local = (point - centre) @ axes
        inside = local * min(half[0] / (np.linalg.norm(local) or 1), 1) if sphere else np.clip(local, -half, half)
        return centre + axes @ inside

    point = a[0]
    for _ in range(150):
        point = nearest(a, other := nearest(b, point))
    return np.linalg.norm(point - other)


@given(seeds)
def test_spheres_and_turned_boxes_touch_when_they_should(seed):
    rng, solids = np.random.default_rng(seed), {}
    with small_game() as game:
        for _ in range(4):
            half, turn, sphere = rng.uniform(0.2, 1, 3), rng.uniform(0, 360, 3), rng.random() < 0.4
            body = pe.Body.sphere(half[0]) if sphere else pe.Body.box(2 * half)
            thing = game.spawn(cls=Feeler, position=rng.uniform(-2.5, 2.5, 3), scale=2, body=body)
            thing.yaw, thing.pitch, thing.roll = turn
            solids[thing] = np.array(thing.position), references.orientation(*turn), 2 * half, sphere
        game.step(2, draw=False)
        for a, b in itertools.combinations(solids, 2):
            distance = gap(solids[a], solids[b])
            if not 1e-9 < distance < 0.05:
                assert [contact.other for contact in a.contacts].count(b) == (distance < 0.05)


def test_a_contact_is_told_when_it_begins(game):
    game.spawn(body=pe.Body.box(9, static=True), position=(0, -5.4, 0))
    floor = game.spawn(cls=Feeler, body=pe.Body.box((9, 2, 9), static=True))
    ball = game.spawn(cls=Feeler, position=(1, 0, 2), body=pe.Body.sphere(0.5))
    for ball.y in (3, 1.4, 1.3, 3, 1.5):
        game.step()
    assert (len(ball.contacts), len(floor.contacts)) == (2, 2)
    first = ball.contacts[0]
    assert (first.other, (*first.point, *first.normal)) == (floor, approx((1, 1, 2, 0, 1, 0)))
    assert floor.contacts[0].normal == (0, -1, 0)


def test_a_coin_may_destroy_itself(game):
    class Coin(pe.GameObject):
        def on_collision(self, contact):
            self.destroy()

    coins = [game.spawn(cls=Coin, body=pe.Body.sphere(1, static=True)) for _ in range(3)]
    player = game.spawn(cls=Feeler, body=pe.Body.box(1))
    game.step(2)
    assert [contact.other for contact in player.contacts] == coins
    assert not any(coin.exists for coin in coins)


class Zone(pe.GameObject):
    heard = ""

    def on_collision(self, contact):
        self.heard += "+"

    def on_collision_end(self, contact):
        self.heard += "-"


@pytest.mark.parametrize(("hits", "heard"), [([1], "+"), ([0, 2], "")])
def test_layers_choose_what_a_trigger_hears(any_game, hits, heard):
    zone = any_game.spawn(cls=Zone, body=pe.Body.box(2, trigger=True, layer=1))
    any_game.spawn(body=pe.Body.sphere(0.5, kinematic=True, hits=hits))
    any_game.step(2, draw=False)
    assert zone.heard == heard


@pytest.mark.parametrize("way", [[-1, 0, 0, 3], [9], [0, None]], ids=["walks", "shoots", "is destroyed"])
def test_a_trigger_hears_once_of_entering_and_once_of_leaving(any_game, way):
    zone = any_game.spawn(cls=Zone, body=pe.Body.box(2, static=True, trigger=True))
    walker = any_game.spawn(position=(-5, 0, 0), body=pe.Body.sphere(0.5, kinematic=True))
    for x in way:
        any_game.step(draw=False)
        if x is None:
            walker.destroy()
        else:
            walker.x = x
    any_game.step(3, draw=False)
    assert zone.heard == "+-"


def test_a_new_trigger_hears_nothing_of_what_passed_before_it(any_game):
    walker = any_game.spawn(body=pe.Body.sphere(0.5, kinematic=True))
    for walker.x in range(12):
        any_game.step(draw=False)
    zone = any_game.spawn(cls=Zone, position=(5, 0, 0), body=pe.Body.box(2, static=True, trigger=True))
    any_game.step(2, draw=False)
    assert zone.heard == ""


def test_with_no_engine_a_plain_pair_is_neither_swept_nor_told_of_its_end(game):
    game.spawn(position=(0, 50, 0), body=pe.Body.box(1, trigger=True))
    zone, walker = game.spawn(cls=Zone, body=pe.Body.box(2)), game.spawn(position=(-5, 0, 0), body=pe.Body.box(1))
    for walker.x in (-5, 5, 5, 0, 5, 5):
        game.step(draw=False)
    assert zone.heard == "+"


def test_an_engine_may_be_chosen_once_the_bodies_have_gone(game):
    pytest.importorskip("pyb2d3")
    things = [game.spawn(body=pe.Body.box(1)) for _ in range(2)]
    game.step(draw=False)
    for thing in things:
        thing.destroy()
    game.use_physics("box2d")
    zones = [game.spawn(cls=Zone, body=pe.Body.box(1, trigger=True)) for _ in range(2)]
    game.step(draw=False)
    assert [zone.heard for zone in zones] == ["+", "+"]
