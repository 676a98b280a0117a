"""Contacts, triggers and queries, on both engines."""

import math

import numpy as np
import pytest

import pyengine as pe


class Listener(pe.GameObject):
    def __init__(self):
        self.begun, self.ended = [], []

    def on_collision(self, contact):
        self.begun.append(contact)

    def on_collision_end(self, contact):
        self.ended.append(contact)


def test_both_hear_once_of_a_contact_and_of_its_end(world):
    table = world.spawn(position=(0, 1, 0), body=pe.Body.box(2, static=True), cls=Listener)
    ball = world.spawn(position=(0.3, 4.5, 0), body=pe.Body.sphere(0.5, mass=3), cls=Listener)
    world.step(300, draw=False)
    [to_ball], [to_table] = ball.begun, table.begun
    assert (to_ball.other, to_table.other, ball.ended) == (table, ball, [])
    assert tuple(to_ball.point) == pytest.approx((0.3, 2, 0), abs=0.06)
    assert (to_ball.normal.y, to_table.normal.y) == pytest.approx((1, -1), abs=1e-3)
    assert to_ball.impulse == to_table.impulse == pytest.approx(3 * math.sqrt(2 * 9.81 * 2), rel=0.1)
    ball.body.velocity = (0, 8, 0)
    world.step(10, draw=False)
    assert [contact.other for contact in ball.ended + table.ended] == [table, ball]


def test_many_listeners_each_hear_of_their_own_contact(world):
    balls = [world.spawn(position=(2 * i, 1, 0), body=pe.Body.sphere(0.5), cls=Listener) for i in range(40)]
    world.step(60, draw=False)
    assert [[contact.other.name for contact in ball.begun] for ball in balls] == [["floor"]] * 40


def test_destroying_inside_a_callback_is_safe_and_a_dead_body_raises(world):
    class Bomb(pe.GameObject):
        def on_collision(self, contact):
            contact.other.destroy()
            self.destroy()

    bombs = [world.spawn(position=(i, 1, 0), body=pe.Body.box(0.9), cls=Bomb) for i in range(3)]
    witness = world.spawn(position=(9, 0.5, 0), body=pe.Body.box(1), cls=Listener)
    bodies = [bomb.body for bomb in bombs]
    world.step(60, draw=False)
    [dead] = [body for bomb, body in zip(bombs, bodies, strict=True) if not bomb.exists]
    assert [contact.other.exists for contact in witness.ended] == [False]
    for use in (lambda: dead.velocity, lambda: dead.apply_impulse((1, 0, 0)), lambda: dead.asleep):
        with pytest.raises(pe.StateError, match="destroyed"):
            use()
    physics, last = world.physics, witness.body
    world.close()
    for use in (lambda: last.velocity, lambda: physics.raycast((0, 0, 0), (1, 0, 0))):
        with pytest.raises(pe.StateError):
            use()


@pytest.mark.parametrize("speed", [10, 300])
def test_a_trigger_tells_of_what_passes_and_stops_nothing(world, speed):
    world.physics.gravity = (0, 0, 0)
    gate = world.spawn(position=(7, 1, 0), body=pe.Body.box((0.1, 4, 4), trigger=True, static=True), cls=Listener)
    ball = world.spawn(position=(0, 2, 0), body=pe.Body.sphere(0.2))
    ball.body.velocity = (speed, 0, 0)
    world.step(60, draw=False)
    assert [contact.other for contact in gate.begun + gate.ended] == [ball, ball]
    assert ball.x == pytest.approx(speed, rel=1e-3)


def test_rays_report_the_first_body_by_layer(world):
    near = world.spawn(position=(5, 1, 0), body=pe.Body.box(2, static=True, layer=3))
    far = world.spawn(position=(9, 1, 0), body=pe.Body.sphere(1))
    world.spawn(position=(2, 1, 0), body=pe.Body.box(1, trigger=True))
    cast = world.physics.raycast
    hit = cast((0, 1, 0), (7, 0, 0))
    assert hit.other is near
    assert (hit.distance, *hit.point, *hit.normal) == pytest.approx((4, 4, 1, 0, -1, 0, 0), abs=0.01)
    assert cast((0, 1, 0), (1, 0, 0), layers=[0]).other is far
    assert cast((0, 1, 0), (1, 0, 0), ignore=near).distance == pytest.approx(8, abs=0.01)
    assert cast((0, 1, 0), (1, 0, 0), 3.9) is None
    near.y = 9
    assert cast((0, 1, 0), (1, 0, 0)).other is far


def test_overlaps_agree_with_the_distance_to_a_turned_box(world, engine):
    box = world.spawn(position=(0, 20, 0), body=pe.Body.box((4, 1, 2), static=True))
    box.roll = 30
    points = np.random.default_rng(1).uniform(-3, 3, (400, 3)) + (0, 20, 0)
    for point in points.tolist():
        outside = np.maximum(np.abs(tuple(box.to_local(point))) - (2, 0.5, 1), 0)[: 3 if engine == "bullet" else 2]
        assert (world.physics.overlapping(pe.Body.sphere(0.8), point) == [box]) == (np.linalg.norm(outside) < 0.8)
    plank = pe.Body.box((12, 0.2, 1))
    assert world.physics.overlapping(plank, (0, 25, 0)) == []
    assert world.physics.overlapping(plank, (0, 25, 0), pe.Quat.from_angles(roll=80)) == [box]
    assert world.physics.overlapping(plank, (0, 20, 0), layers=[1]) == []


def test_sight_needs_range_the_cone_and_a_clear_line(world):
    guard = world.spawn(position=(0, 1, 0), yaw=-90, body=pe.Body.sphere(0.5, kinematic=True))
    thief = world.spawn(position=(10, 6, 0), body=pe.Body.sphere(0.5))
    see = world.physics.can_see
    assert see(guard, thief, fov=54, distance=11.2)
    assert not see(guard, thief, fov=53)
    assert not see(guard, thief, distance=11.1)
    world.spawn(position=(5, 2, 0), body=pe.Body.box((0.2, 4, 4), static=True, layer=1))
    assert not see(guard, thief)
    assert see(guard, thief, layers=[0])
    assert see(guard, thief, eye=(0, 3, 0))
    assert see(guard, (4, 1, 0))
