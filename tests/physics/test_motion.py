"""Both engines, against the formulas of school mechanics."""

import math

import pytest

import pyengine as pe

G = 9.81
WEDGE = [(x, y, z) for z in (-0.5, 0.5) for x, y in ((-1, 0), (1, 0), (0, 1))]


def run(game, seconds):
    game.step(round(seconds / game.dt), draw=False)


@pytest.mark.parametrize("tick_rate", [20, 60, 120])
def test_a_fall_has_no_hidden_drag_at_any_tick_rate(open_game, engine, tick_rate):
    game = open_game(engine, tick_rate=tick_rate)
    ball = game.spawn(position=(0, 100, 3), body=pe.Body.sphere(0.5))
    ball.body.velocity = (150, 0, 0)
    run(game, 2)
    assert tuple(ball.position) == pytest.approx((300, 100 - G * 2, 3), abs=0.2)
    assert tuple(ball.body.velocity) == pytest.approx((150, -2 * G, 0), abs=0.01)


@pytest.mark.parametrize(
    ("body", "scale", "height"),
    [
        (pe.Body.box((1, 2, 1)), 1, 1),
        (pe.Body.box(1), (1, 3, 1), 1.5),
        (pe.Body.sphere(0.4), 2, 0.8),
        (pe.Body.capsule(0.3, 1.8, upright=True), 1, 0.9),
        (pe.Body.hull(WEDGE), 1, 0),
        (pe.Body.hull(pe.Mesh.cylinder(64)), 1, 0.5),
    ],
)
def test_each_shape_comes_to_rest_on_a_triangle_mesh_and_sleeps(open_game, engine, body, scale, height):
    game = open_game(engine)
    game.spawn(scale=20, body=pe.Body.mesh(pe.Mesh.plane(3)))
    thing = game.spawn(position=(1, height + 0.3, 0.7), scale=scale, body=body)
    run(game, 5)
    assert thing.y == pytest.approx(height, abs=0.02)
    assert thing.up.y > 0.999
    assert thing.body.asleep


def test_friction_stops_a_slide_in_the_distance_that_it_should(world):
    crate = world.spawn(position=(0, 0.25, 0), body=pe.Body.box((2, 0.5, 2), friction=0.18))
    crate.body.velocity = (6, 0, 0)
    run(world, 3)
    assert crate.x == pytest.approx(36 / (2 * math.sqrt(0.18 * 0.5) * G), rel=0.05)


def test_a_ball_bounces_to_the_square_of_its_restitution(world):
    ball = world.spawn(position=(0, 5.5, 0), body=pe.Body.sphere(0.5, restitution=0.8))
    run(world, 1.1)
    heights = [run(world, 1 / 60) or ball.y - 0.5 for _ in range(70)]
    assert max(heights) == pytest.approx(5 * 0.64, rel=0.08)


@pytest.mark.parametrize("speed", [8, 30, 80])
def test_a_fast_ball_keeps_its_bounce_wherever_in_a_step_it_lands(world, speed):
    world.physics.gravity = (0, 0, 0)
    for phase in range(12):
        ball = world.spawn(position=(0, 1 + speed / 60 * phase / 12, 0), body=pe.Body.sphere(0.5, restitution=0.8))
        ball.body.velocity = (0, -speed, 0)
        run(world, 0.2)
        assert ball.body.velocity.y == pytest.approx(0.8 * speed, rel=0.05)
        ball.destroy()


def test_forces_impulses_torques_and_damping(world):
    world.physics.gravity = (0, 0, 0)
    pushed, struck, turned = (world.spawn(position=(x, 9, 0), body=pe.Body.box(1, mass=4)) for x in (0, 20, 40))
    damped = world.spawn(position=(60, 9, 0), body=pe.Body.box(1, damping=1))
    damped.body.velocity = (5, 0, 0)
    struck.body.apply_impulse((2, 0, 0), at=(20, 9.5, 0))
    world.on_update(lambda dt: (pushed.body.apply_force((8, 0, 0)), turned.body.apply_torque((0, 0, 1))))
    run(world, 1)
    inertia = 4 / 6
    assert pushed.body.velocity.x == pytest.approx(2, rel=1e-3)
    assert struck.body.velocity.x == pytest.approx(0.5, rel=1e-3)
    assert struck.body.spin.z == pytest.approx(math.degrees(-1 / inertia), rel=0.01)
    assert struck.roll == pytest.approx(math.degrees(-1 / inertia), rel=0.01)
    assert turned.body.spin.z == pytest.approx(math.degrees(1 / inertia), rel=0.01)
    assert damped.body.velocity.x == pytest.approx(5 / math.e, rel=0.01)


def test_a_slow_drift_does_not_fall_asleep(world):
    world.physics.gravity = (0, 0, 0)
    ball = world.spawn(position=(0, 5, 0), body=pe.Body.sphere(0.5))
    ball.body.velocity = (0.2, 0, 0)
    run(world, 10)
    assert ball.x == pytest.approx(2, abs=0.01)


def test_a_fast_ball_does_not_pass_a_thin_wall(world):
    world.spawn(position=(30, 5, 0), body=pe.Body.box((0.2, 10, 10), static=True))
    for start in range(10):
        ball = world.spawn(position=(start / 6, 5, 0), body=pe.Body.sphere(0.3))
        ball.body.velocity = (100, 0, 0)
        run(world, 0.5)
        assert ball.x < 30
        ball.destroy()


def test_a_kinematic_platform_carries_what_lies_on_it(world):
    platform = world.spawn(position=(0, 3, 0), body=pe.Body.box((6, 0.5, 6), kinematic=True, friction=1))
    crate = world.spawn(position=(0, 3.75, 0), body=pe.Body.box(1, friction=1))
    run(world, 4)
    assert crate.body.asleep
    for _ in range(120):
        platform.x += 1 / 60
        run(world, 1 / 60)
    assert platform.body.velocity.x == pytest.approx(1)
    run(world, 1)
    assert tuple(platform.position) == pytest.approx((2, 3, 0))
    assert tuple(crate.position) == pytest.approx((2, 3.75, 0), abs=0.1)


def test_sleepers_wake_when_hit_pushed_or_left_with_nothing_under_them(world):
    shelf = world.spawn(position=(20, 2, 0), body=pe.Body.box(1, static=True))
    hit, pushed, dropped = (
        world.spawn(position=at, body=pe.Body.box(1)) for at in ((0, 0.5, 0), (9, 0.5, 0), (20, 3, 0))
    )
    run(world, 4)
    assert all(each.body.asleep for each in (hit, pushed, dropped))
    world.spawn(position=(-3, 0.5, 0), body=pe.Body.sphere(0.5, mass=5)).body.velocity = (6, 0, 0)
    pushed.body.apply_impulse((4, 0, 0))
    shelf.destroy()
    run(world, 1.5)
    assert hit.x > 1
    assert pushed.x > 10
    assert dropped.y == pytest.approx(0.5, abs=0.03)


def test_a_script_may_move_turn_scale_or_parent_a_body(world):
    holder = world.spawn(position=(10, 1, 0))
    holder.roll = 90
    plank = world.spawn(parent=holder, body=pe.Body.box((1, 1, 4)))
    run(world, 1)
    plank.world_position, plank.scale = (30, 6, 0), 2
    run(world, 3)
    assert tuple(plank.world_position) == pytest.approx((30, 1, 0), abs=0.1)
    plank.parent, plank.position, plank.rotation = None, (0, 4.1, 0), pe.Quat.from_angles(pitch=90)
    run(world, 1)
    assert plank.y == pytest.approx(4, abs=0.03)


def test_two_bodies_meet_only_if_each_hits_the_layer_of_the_other(world):
    world.spawn(position=(0, 2, 0), body=pe.Body.box((50, 1, 5), static=True, layer=14, hits=[0, 1]))
    options = ({}, {"hits": [0]}, {"layer": 2})
    balls = [world.spawn(position=(3 * i, 4, 0), body=pe.Body.sphere(0.5, **each)) for i, each in enumerate(options)]
    run(world, 2)
    assert [ball.y for ball in balls] == pytest.approx([3, 0.5, 0.5], abs=0.03)


def test_far_bodies_leave_and_return_with_their_state(world):
    player = world.spawn()
    ball = world.spawn(position=(0, 40, 0), body=pe.Body.sphere(0.5))
    crate = world.spawn(position=(-5, 0.5, 0), body=pe.Body.box(1))
    world.physics.keep_near(player, distance=60)
    run(world, 4)
    ball.position, ball.body.velocity, ball.body.spin = (0, 40, 0), (3, 0, 0), (0, 0, 90)
    run(world, 0.5)
    state = ball.position, ball.body.velocity, ball.body.spin
    player.x = 500
    run(world, 3)
    assert not ball.body.simulated
    assert not crate.body.simulated
    assert (ball.position, ball.body.velocity, ball.body.spin) == state
    player.x = 0
    run(world, 0.5)
    assert tuple(ball.position) == pytest.approx((3, 40 - G / 2, 0), abs=0.1)
    assert ball.roll == pytest.approx(90, abs=1)
    assert crate.body.simulated
    assert crate.body.asleep


def test_box2d_plays_on_the_ground_when_told(open_game):
    game = open_game("box2d", plane="xz")
    game.spawn(position=(0, 50, -5), yaw=45, body=pe.Body.box((20, 1, 0.1), static=True, friction=0))
    puck = game.spawn(position=(0, 2, 0), body=pe.Body.sphere(0.5, restitution=1))
    puck.body.velocity, puck.body.spin = (0, 0, -5), (0, 30, 0)
    run(game, 2)
    assert tuple(puck.body.velocity) == pytest.approx((5, 0, 0), abs=0.05)
    assert (puck.y, puck.yaw) == pytest.approx((2, 60), abs=0.5)


def test_wild_values_crash_nothing(world):
    things = [world.spawn(position=(0, 1, 0), body=body) for body in (pe.Body.box(1e-9), pe.Body.hull(WEDGE))] * 2
    things[0].body.apply_impulse((1e6, 0, 0), at=(1e6, 1e6, 0))
    things[1].scale = 0
    run(world, 0.2)
    things[0].x, things[1].scale = 1e300, -1e30
    run(world, 0.2)
    assert not any(thing.body.simulated for thing in things)
    things[0].position = (0, 5, 0)
    run(world, 1)
    assert things[0].body.simulated
