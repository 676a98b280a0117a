"""The simulated car, alone and in a race."""

import math
from pathlib import Path

import numpy as np
import pytest
from roads import plain_template

import pyengine as pe

pytestmark = pytest.mark.filterwarnings("ignore::pyengine.racing.track.TrackWarning")

G = 9.81
TEMPLATE = Path(pe.__file__).parent / "devtools/cli/template.svg"


@pytest.fixture
def game(open_game):
    return open_game("bullet")


def floor(game, **options):
    return game.spawn(position=(0, -1, 0), body=pe.Body.box((9000, 2, 9000), static=True, **options))


def moving_car(game, speed, z=0, **chassis):
    car = game.spawn(position=(0, 0, z), body=pe.Body.car(pe.Chassis(**chassis)))
    game.step(20, draw=False)
    car.body.velocity = (0, 0, -speed)
    return car


@pytest.mark.parametrize("yaw", [0, 50, 90, 180])
def test_it_stays_still_when_braked_on_a_slope_of_20_degrees(game, yaw):
    slope = game.spawn(scale=100, body=pe.Body.mesh(pe.Mesh.plane(8)))
    slope.pitch = 20
    car = game.spawn(body=pe.Body.car())
    car.rotation = slope.rotation * pe.Quat.from_angles(yaw=yaw)
    car.body.control(brake=1)
    game.step(120, draw=False)
    start = car.position
    game.step(1200, draw=False)
    assert car.position.distance(start) < 0.005
    if yaw == 0:
        car.body.control()
        game.step(120, draw=False)
        assert car.position.distance(start) > 4


def test_triangle_edges_do_not_trip_it(game):
    game.spawn(position=(0, 0, -140), scale=(12, 1, 300), body=pe.Body.mesh(pe.Mesh.plane(60)))
    car = moving_car(game, 50, downforce=0)
    for _ in range(240):
        game.step(draw=False)
        assert car.body.wheels_down == 4
        assert abs(car.body.velocity.y) < 0.05
        assert abs(car.x) < 0.02


@pytest.mark.parametrize(("height", "yaw"), [(1, 0), (3, 0), (1, 90), (3, 40)])
@pytest.mark.parametrize("meshed", [False, True])
def test_it_does_not_pass_a_thin_wall_at_100_metres_a_second(game, height, yaw, meshed):
    floor(game)
    wall = pe.Body.mesh(pe.Mesh.cube()) if meshed else pe.Body.box(1, static=True)
    game.spawn(position=(0, height / 2, -12), scale=(400, height, 0.2), body=wall)
    for start in range(8):
        car = moving_car(game, 100, start * 100 / 60 / 8)
        car.yaw = yaw
        assert min(game.step(draw=False) or car.z for _ in range(40)) > -12
        car.destroy()


@pytest.mark.parametrize(("speed", "tyres", "surface"), [(20, 1.4, 1), (30, 1.0, 1), (20, 1.4, 0.4)])
def test_it_stops_in_the_distance_that_its_grip_gives(game, speed, tyres, surface):
    floor(game, grip=surface)
    car = moving_car(game, speed, grip=tyres)
    car.body.control(brake=1)
    game.step(360, draw=False)
    assert -car.z == pytest.approx(speed * speed / (2 * tyres * surface * G), rel=0.1)
    assert abs(car.x) < 0.2


def test_it_goes_up_through_its_gears_to_its_top_speed_and_reverses(game):
    floor(game)
    car, gears = moving_car(game, 0, 4000), []
    car.body.control(thrust=1)
    for _ in range(70):
        game.step(60, draw=False)
        gears.append(car.body.gear)
    assert gears == sorted(gears)
    assert set(gears) == {1, 2, 3, 4, 5}
    assert -car.body.velocity.z == pytest.approx(pe.Chassis().top_speed, rel=0.04)
    car.body.velocity = (0, 0, 0)
    car.body.control(thrust=-1)
    game.step(120, draw=False)
    assert (car.body.gear, car.body.velocity.z > 5) == (-1, True)


def cornering(game, car, **controls):
    """The mean sideways acceleration, and the widest angle of slip."""
    car.body.control(steer=1, **controls)
    turns, slips = [], []
    for _ in range(60):
        before = car.body.velocity
        game.step(draw=False)
        turns.append((car.body.velocity - before).dot(car.right) * 60)
        slips.append(car.forward.angle_between(car.body.velocity))
    car.destroy()
    return np.mean(turns[30:]), max(slips)


def test_cornering_keeps_to_the_friction_circle_and_downforce_widens_it(game):
    floor(game)
    plain, slip = cornering(game, moving_car(game, 40, downforce=0))
    assert 0.8 * 1.4 * G < plain < 1.02 * 1.4 * G
    assert slip < 8
    assert cornering(game, moving_car(game, 40, downforce=4))[0] > 1.25 * plain
    assert cornering(game, moving_car(game, 20), handbrake=True)[1] > 25


@pytest.mark.parametrize("circuit", ["commons_monza", "f1laps_monaco", "roy_suzuka"])
def test_the_autopilot_laps_a_real_circuit(game, shared, circuit):
    track = pe.Track.from_svg(shared / "svg" / f"{circuit}.svg", length=4000)
    game.physics.add_scenery(track)
    race, mishaps = pe.Race(game, track, laps=1, countdown=0), []
    car = race.add(driver=pe.Pad(), body=pe.Body.car())
    game.on_autopilot(car.autopilot)
    game.autopilot = True
    race.on("respawn")(mishaps.append)
    while not race.over and race.time < 240:
        game.step(60, draw=False)
    assert race.over
    assert mishaps == []


def test_a_race_holds_places_films_and_rescues_simulated_cars(game):
    track = pe.Track.from_svg(TEMPLATE)
    game.physics.add_scenery(track)
    race, events = pe.Race(game, track, countdown=1), []
    ahead, car = (race.add(driver=None, body=pe.Body.car(), t=t) for t in (20 / track.length, 0))
    race.watch(car, "cockpit")
    race.on("impact", car)(events.append)
    race.on("respawn", car)(events.append)
    car.control(thrust=1)
    game.step(55, draw=False)
    assert abs(car.speed) < 0.05
    game.step(90, draw=False)
    assert car.speed > 8
    assert tuple(car.to_local(game.camera.position)) == pytest.approx((0, 1.25, -1), abs=0.01)
    game.step(90, draw=False)
    assert (events[0].kind, events[0].other) == ("impact", ahead)
    car.control()
    car.put(0.5)
    game.step(30, draw=False)
    assert (car.t, car.speed) == pytest.approx((0.5, 0), abs=0.05)
    car.y, car.roll = car.y + 1.5, 180
    game.step(200, draw=False)
    assert (events[-1].kind, car.up.y > 0.9) == ("respawn", True)


def test_scenery_has_the_road_its_obstacles_and_the_land_in_few_triangles(game, tmp_path):
    track = plain_template(tmp_path)
    terrain = pe.Terrain(pe.Heightmap.noise(height=30, seed=1), road=track, margin=100)
    parts = game.physics.add_scenery(track, terrain).children
    assert {part.name for part in parts} == {"road", "verges", "barriers", "obstacles", "terrain"}
    for t in np.linspace(0, 1, 200).tolist():
        point = track.point(t, lane=1)
        hit = game.physics.raycast(point + (0, 3, 0), (0, -1, 0))
        assert hit.other.name == "obstacles" or (hit.other.name, round(hit.distance, 1)) == ("road", 3)
    x, z = terrain.center.x - terrain.size[0] / 2 + 20, terrain.center.z
    assert game.physics.raycast((x, 200, z), (0, -1, 0)).point.y == pytest.approx(terrain.height_at(x, z), abs=1.5)
    [road] = (asset for asset in game.memory.assets if asset.name == "road physics shape")
    assert int(road.detail.split()[0].replace(",", "")) < 1.5 * len(track._road.centres)


def test_on_box2d_a_track_is_its_barriers(open_game):
    game, track = open_game("box2d", plane="xz"), pe.Track.from_svg(TEMPLATE)
    game.physics.add_scenery(track)
    across = track.direction(0).cross((0, 1, 0))
    hit = game.physics.raycast(track.point(0), across)
    assert hit.other.name == "barriers"
    assert math.isclose(hit.distance, track._road.walls[0, 1], abs_tol=0.2)
    with pytest.raises(pe.BadValueError, match="bullet"):
        game.spawn(body=pe.Body.car())
