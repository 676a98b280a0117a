"""Bullet's world is renewed once it holds much garbage. A twin game, whose world is not, says what should happen."""

import sys
from itertools import product

import numpy as np
import pytest

import pyengine as pe

pybullet = pytest.importorskip("pybullet")


class Listener(pe.GameObject):
    def on_collision(self, contact):
        self.heard.append((self.game.tick, "begins", self.name, contact.other.name))

    def on_collision_end(self, contact):
        self.heard.append((self.game.tick, "ends", self.name, contact.other.name))


@pytest.fixture
def resets(monkeypatch):
    clients, reset = [], pybullet.resetSimulation
    monkeypatch.setattr(pybullet, "resetSimulation", lambda **client: (clients.append(client), reset(**client)))
    return clients


def stack(game, spawn):
    return [spawn(position=(0, 0.5 + level, 0), body=pe.Body.box(1)) for level in range(4)]


def props(game, spawn):
    bodies = pe.Body.hull(pe.Mesh.cone(8)), pe.Body.hull(pe.Mesh.cube()), pe.Body.box(1), pe.Body.sphere(0.5)
    bodies += (pe.Body.capsule(0.3, 1, upright=True),)
    return [spawn(position=(3 * place + 1, 0.3, 2), scale=0.6, body=body) for place, body in enumerate(bodies)]


def lift(game, spawn):
    deck = spawn(position=(0, 1, 0), body=pe.Body.box((4, 1, 4), kinematic=True))
    game.on_update(lambda dt: setattr(deck, "position", deck.position + (dt, dt / 2, 0)))
    return [deck, spawn(position=(0, 2, 0), body=pe.Body.box(1))]


def bounce(game, spawn):
    ball = spawn(position=(1, 3, 0), body=pe.Body.sphere(0.3, restitution=0.8))
    ball.body.spin = (0, 90, 0)
    return [ball]


def drive(game, spawn):
    car = spawn(position=(0, 0.6, 0), body=pe.Body.car())
    car.body.control(thrust=1, steer=0.1)
    spawn(position=(0, 1, -4), body=pe.Body.box((20, 4, 4), static=True, trigger=True))
    return [car]


def play(game, scene, renew_at):
    heard, paths, asleep = [], [], []

    def spawn(**options):
        thing = game.spawn(cls=Listener, name=f"{options['position']}", **options)
        thing.heard = heard
        return thing

    game.spawn(name="ground", scale=200, body=pe.Body.mesh(pe.Mesh.plane(4)))
    things = scene(game, spawn)
    for tick in range(180):
        if tick == renew_at:
            game._runtime.collision.dynamics.engine._removals += 10**6
        game.step(draw=False)
        paths.append([tuple(thing.to_world((0.5, 0.5, 0.5))) for thing in things])
        asleep.append([thing.body.asleep for thing in things])
    return np.array(paths), sorted(heard), asleep


@pytest.mark.parametrize(("scene", "renew_at"), [(stack, 130), *product([props, lift, bounce, drive], [20, 130])])
def test_a_game_does_not_notice(open_game, resets, scene, renew_at):
    """By tick 130, what can sleep does."""
    paths, heard, asleep = play(open_game("bullet"), scene, None)
    new_paths, new_heard, new_asleep = play(open_game("bullet"), scene, renew_at)
    assert len(resets) == 1
    assert np.abs(new_paths - paths).max() < 0.001
    assert heard
    assert new_heard == heard
    assert new_asleep[130:] == asleep[130:]


@pytest.mark.parametrize("scene", [props, lift, bounce, drive])
def test_spare_bodies_behave_as_new_ones(open_game, resets, scene):
    def after_use(game, spawn):
        game.physics.gravity = (3, 1, 0)
        for _ in range(2):
            used = []
            scene(game, lambda used=used, **options: used.append(game.spawn(**options, yaw=40, roll=20)) or used[-1])
            game.step(5, draw=False)
            game._runtime.scene.schedule.clear()
            for thing in used:
                thing.destroy()
        game.physics.gravity = gravity
        before = pybullet.getNumBodies(game._runtime.collision.dynamics.engine._client)
        things = scene(game, spawn)
        assert pybullet.getNumBodies(game._runtime.collision.dynamics.engine._client) == before
        return things

    paths, heard, asleep = play(fresh := open_game("bullet"), scene, None)
    gravity = fresh.physics.gravity
    new_paths, new_heard, new_asleep = play(open_game("bullet"), after_use, None)
    assert np.abs(new_paths - paths).max() < 0.001
    assert ([(tick - 10, *rest) for tick, *rest in new_heard], new_asleep, resets) == (heard, asleep, [])


def test_a_steady_game_is_never_renewed(open_game, monkeypatch, resets):
    monkeypatch.setattr("pyengine.physics.bullet._SPARE_BYTES", 100_000)
    game, alive = open_game("bullet"), []
    game.spawn(scale=200, body=pe.Body.mesh(pe.Mesh.plane(4)))
    for number in range(1500):
        body = pe.Body.sphere(0.2, mass=1 + number) if number % 3 else pe.Body.box(0.5, friction=number / 1500)
        alive.append(game.spawn(position=(number % 10, 1, 0), body=body))
        if len(alive) > 8:
            alive.pop(0).destroy()
        game.step(draw=False)
    assert resets == []


@pytest.mark.parametrize("make", [pe.Body.box, lambda size: pe.Body.sphere(size / 2)])
def test_debris_of_random_sizes_soon_needs_nothing_new_and_rests_at_its_height(open_game, resets, make):
    game, sizes = open_game("bullet"), np.random.default_rng(1).uniform(0.5, 1.5, 3000)
    game.spawn(position=(0, -1, 0), body=pe.Body.box((50, 2, 50), static=True))
    for size in sizes:
        game.spawn(position=(0, 9, 0), body=make(size)).destroy()
        game.step(draw=False)
    last = [game.spawn(position=(3 * x, 1, 0), body=make(sizes[x])) for x in range(5)]
    game.step(120, draw=False)
    assert ([thing.y for thing in last], resets) == (pytest.approx(sizes[:5] / 2, rel=0.002, abs=0.002), [])


def test_a_swaying_stack_gets_no_jolt_and_runs_repeat(open_game):
    """It is chaotic, so the twins part in time."""
    (paths, heard, _), (new_paths, new_heard, _), (again, *_) = (
        play(open_game("bullet"), stack, renew_at) for renew_at in (None, 20, 20)
    )
    assert np.abs(new_paths - paths)[:22].max() < 0.001
    assert np.abs(np.diff(new_paths[19:], axis=0)).max() < 0.002
    assert new_heard == heard
    assert (again == new_paths).all()


@pytest.mark.parametrize(
    ("alive", "size", "renewals"),
    [(0, lambda number: 1 + number / 1e4, 1), (0, lambda number: 1, 0), (15, lambda number: 1 + number / 1e4, 0)],
    ids=["new sizes", "one size", "much alive"],
)
def test_garbage_is_weighed_against_what_is_alive(open_game, monkeypatch, resets, alive, size, renewals):
    monkeypatch.setattr("pyengine.physics.bullet._SPARE_BYTES", 400_000)
    game = open_game("bullet")
    for number in range(alive):
        game.spawn(position=(2 * number, 0, 0), body=pe.Body.box(1, static=True))
    for number in range(120):
        game.spawn(position=(0, 500, 0), body=pe.Body.sphere(size(number))).destroy()
    game.step(3, draw=False)
    assert len(resets) == renewals


def test_hulls_leave_no_python_objects(open_game):
    game, hull, blocks = open_game("bullet"), pe.Body.hull(pe.Mesh.sphere(12)), []
    for _ in range(7):
        game.spawn(body=hull)
        game.change_scene(lambda game: None)
        blocks.append(sys.getallocatedblocks())
    assert blocks[-1] - blocks[2] < 2 * len(hull.points)
