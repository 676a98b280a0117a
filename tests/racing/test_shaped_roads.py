"""Forks, gaps, open edges, loops, twists and patches, and roads that are given in space."""

import base64
import json
import math
import random
import warnings

import numpy as np
import pytest
from roads import play, start

import pyengine as pe

# 800 m straights along y = 0 and y = 300, joined by half circles. A lap starts at (0, 0), and goes to the right.
STADIUM = "M 0,0 H 800 A 150,150 0 0 1 800,300 H 0 A 150,150 0 0 1 0,0 Z"
LAP = 1600 + 300 * math.pi
SHORTCUT = '<path id="branch" fill="none" stroke="red" d="M 640,0 C 780,0 780,300 640,300" {}/>'
CAR = pe.Mesh.cube()


def mark(label, x, y=0, **data):
    attributes = " ".join(f'data-{key}="{value}"' for key, value in data.items())
    return f'<circle data-name="{label}" cx="{x}" cy="{y}" r="2" {attributes}/>'


@pytest.fixture
def circuit(tmp_path):
    def load(*features, extra="", road=STADIUM, **options):
        path = tmp_path / "circuit.svg"
        path.write_text(
            f'<svg xmlns="http://www.w3.org/2000/svg"><path id="road" fill="none" stroke="red" d="{road}"/>'
            f'<g id="features">{"".join(features)}</g>{extra}</svg>'
        )
        return pe.Track.from_svg(path, **options)

    return load


def heard(race, *kinds):
    events = []
    for kind in kinds:
        race.on(kind)(events.append)
    return events


def coasting(race, track, x, speed, offset=0):
    car = race.add(CAR, driver=None, t=x / track.length, offset=offset)
    car.push(track.direction(car.t) * speed)
    return car


def test_a_loop_is_a_circle_that_adds_its_own_length(circuit):
    track = circuit(mark("loop", 400, radius=20))
    points = np.array([tuple(track.point(t)) for t in np.linspace(0, 0.3, 2000)])
    raised = points[points[:, 1] > 0.5]
    assert np.hypot(raised[:, 0] - 400, raised[:, 1] - 20) == pytest.approx(20, abs=1.2)
    assert track.length == pytest.approx(LAP + 40 * math.pi, abs=6)
    assert track.normal(track.locate((400, 40, 0))).y == pytest.approx(-1, abs=0.02)


@pytest.mark.parametrize("stunt", [mark("loop", 400), mark("twist", 400), mark("twist", 400, side="left")])
@pytest.mark.parametrize("pace", [0.15, 1])
def test_a_car_and_its_camera_go_over_the_top_at_any_pace(game, circuit, stunt, pace):
    track = circuit(stunt)
    race = start(game, track)
    car, events = race.add(CAR, driver=pe.Driver(pace=pace), t=0.1), heard(race, "fall", "respawn", "jump", "impact")
    race.watch(car)
    lowest, before, was = 1, game.camera.up, car.position
    while car.t < 0.26:
        game.step(draw=False)
        assert (car.position - track.point(car.t, car.offset)).length < 0.05
        assert car.up.dot(track.normal(car.t)) > 0.97
        assert game.camera.up.dot(before) > 0.99
        assert (car.position - was).length == pytest.approx(car.velocity.length * game.dt, rel=0.15, abs=0.02)
        lowest, before, was = min(lowest, game.camera.up.y), game.camera.up, car.position
    assert lowest < -0.9
    assert not events


def test_banking_passes_the_vertical(game, circuit):
    track = circuit(extra='<path id="banking" d="M 0,500 H 100 L 200,380 H 300 L 400,500 H 2000"/>')
    assert track.normal(0.125).y == pytest.approx(math.cos(math.radians(120)), abs=0.03)
    car = start(game, track, laps=1).add(CAR)
    play(game, 60)
    assert car.finish_time is not None


@pytest.mark.parametrize(("speed", "falls"), [(15, True), (60, False)])
def test_a_gap_is_cleared_or_fallen_into(game, circuit, speed, falls):
    track = circuit(mark("gap", 400, length=30))
    race = start(game, track)
    car, events = coasting(race, track, 375, speed), heard(race, "fall", "respawn", "land")
    play(game, 4)
    assert [event.kind for event in events] == (["fall", "respawn"] if falls else ["land"])
    assert car.x > 415
    assert car.y == pytest.approx(track.point(car.t).y, abs=0.05)


@pytest.mark.parametrize(("push", "falls"), [(-1, True), (1, False)])
def test_only_the_open_side_lets_a_car_off(game, circuit, push, falls):
    track = circuit(mark("open", 400, length=100, side="left"))
    race = start(game, track)
    car, events = coasting(race, track, 400, 0, 7 * push), heard(race, "fall")
    car.push((0, 0, 60 * push))
    play(game, 3)
    assert len(events) == falls
    assert abs(car.z) < 9


def test_a_gap_that_cannot_be_cleared_is_named(circuit):
    with pytest.warns(pe.TrackWarning, match=r"gap 200 m long at \(400, 0\) in the drawing needs \d+ m/s"):
        circuit(mark("gap", 400, length=200))


@pytest.mark.parametrize(
    ("features", "extra", "cause"),
    [
        ([mark("loop", 400, 90)], "", r"loop at \(400, 90\) in the drawing: it is 81 m outside"),
        ([mark("loop", 400), mark("gap", 450)], "", r"gap .* \(450, 0\) .* a loop .* takes some"),
        ([mark("lopp", 400)], "", "unknown feature 'lopp'.*'loop'"),
        ([], '<path id="branch" d="M 100,0 L 400,150"/>', "its end is 141 m outside"),
        ([], '<path id="branch" d="M 100,0 L 400,0"/>', "never gets clear"),
        ([mark("twist", 640)], SHORTCUT.format(""), "junctions is in a gap, a loop or a twist"),
    ],
)
def test_what_cannot_be_built_is_named_and_left_out(circuit, features, extra, cause):
    with pytest.warns(pe.TrackWarning, match=cause):
        assert not circuit(*features, extra=extra).branches


@pytest.mark.parametrize(
    "line", ["M 640,0 C 780,0 780,300 640,300", "M 640,300 C 780,300 780,0 640,0", "M 700,0 V 300"]
)
def test_drivers_take_both_ways_and_progress_never_jumps(game, circuit, line):
    track = circuit(extra=f'<path id="branch" d="{line}" data-width="10" data-height="4"/>')
    assert (track.branches[0].width, track.branches[0].point(0.5).y) == pytest.approx((10, 4), abs=0.1)
    race = start(game, track, laps=2)
    cars, ways, events = [race.add(CAR) for _ in range(8)], set(), heard(race, "respawn", "wrong_way")
    while not race.over and race.time < 150:
        before = [(car.t, car.position) for car in cars]
        game.step(draw=False)
        for car, (t, position) in zip(cars, before, strict=True):
            assert abs(math.remainder(car.t - t, 1)) * track.length < 8
            assert (car.position - position).length < 2
        ways |= {car.branch for car in cars if 100 < car.z < 200 and car.x > 600}
    assert race.over
    assert not events
    assert ways == {0, 1}


def test_a_junction_has_one_surface_and_no_barrier_across_it(game, circuit):
    track = circuit(extra=SHORTCUT.format('data-width="9"'))
    game.physics.add_scenery(track)
    branch, rng = track.branches[0], random.Random(1)
    for road in (track, branch):
        for t in np.arange(0, 1, 2 / road.length):
            here, ahead = (road.point(each, 2) + (0, 0.5, 0) for each in (t, t + 2 / road.length))
            assert game.physics.raycast(here, road.direction(t), (ahead - here).length + 0.01) is None
    flat = [mesh.positions[mesh.triangles] for mesh, material in track.to_model().parts if not material.two_sided]
    a, b, c = np.concatenate(flat)[:, :, ::2].transpose(1, 0, 2)

    def side(u, v, p):
        return np.sign((v - u)[:, 0] * (p - u)[:, 1] - (v - u)[:, 1] * (p - u)[:, 0])

    layers = []
    for _ in range(600):
        p = np.array(tuple(branch.point(rng.uniform(-0.2, 0.2) % 1, rng.uniform(-7, 7))))[::2]
        layers.append(np.sum(abs(side(a, b, p) + side(b, c, p) + side(c, a, p)) == 3))
    assert min(layers) == 1
    assert np.mean(np.array(layers) > 1) < 0.02  # the seams overlap by 4 cm


def test_markers_and_obstacles_follow_a_shaped_road_and_its_branch(game, circuit):
    layers = (
        '<g id="objects"><circle id="coin" cx="400" cy="3" r="1"/><circle id="gem" cx="745" cy="150" r="1"/></g>'
        '<g id="obstacles"><rect id="far" x="743" y="149" width="4" height="2"/>'
        '<rect id="near" x="-3" y="-9" width="2" height="18"/></g>'
    )
    track = circuit(mark("twist", 400), extra=SHORTCUT.format('data-height="3"') + layers)
    coin, gem = track.markers
    assert (coin.branch, gem.branch) == (0, 1)
    assert track.normal(coin.t).y < -0.99
    assert tuple(coin.position) == pytest.approx(tuple(track.point(coin.t, 3)), abs=0.1)
    assert tuple(gem.position) == pytest.approx((745, 3, 150), abs=0.1)
    race = start(game, track)
    hits, backwards, across = heard(race, "impact"), coasting(race, track, 6, -60), race.add(CAR, driver=None, t=0.5)
    across.position, across.yaw = (745, 3, 140), 180
    play(game, 0.1)
    across.push((0, 0, 40))
    play(game, 1)
    assert {(hit.vehicle, hit.other.name) for hit in hits} == {(backwards, "near"), (across, "far")}


def test_pads_boost_and_patches_drag_and_slip(game, circuit):
    def strip(name, y, data=""):
        return f'<rect id="{name}" x="100" y="{y}" width="300" height="2" {data}/>'

    track = circuit(strip("boost", -7), strip("patch1", -1, 'data-drag="0.5"'), strip("patch2", 5, 'data-grip="0"'))
    race = start(game, track)
    boosted, dragged, sliding = (coasting(race, track, 110, 40, offset) for offset in (-6, 0, 6))
    plain = coasting(race, track, 1500, 40)
    play(game, 1)
    assert boosted.boosting
    assert not plain.boosting
    assert dragged.speed / plain.speed == pytest.approx(math.exp(-0.5), rel=0.08)
    for car in (sliding, plain):
        car.push((0, 0, -1))
    play(game, 0.5)
    assert (sliding.velocity.z, plain.velocity.z) == pytest.approx((-1, 0), abs=0.05)


@pytest.mark.parametrize("seed", range(6))
def test_nothing_passes_through_at_2000_metres_a_second(game, circuit, seed):
    track, rng = circuit(mark("loop", 300), mark("twist", 300, 300), extra=SHORTCUT.format("")), random.Random(seed)
    race = start(game, track)
    cars, events = [race.add(CAR, driver=None, t=rng.random()) for _ in range(6)], heard(race, "fall", "respawn")
    roads = (track, *track.branches)
    for tick in range(240):
        for car in cars if tick % 8 == 0 else ():
            across = track.direction(car.t).cross(track.normal(car.t))
            aim = track.direction(car.t) * rng.uniform(-1, 1) + across * rng.uniform(-1, 1) - track.normal(car.t) * 0.1
            car.push(aim.normalized() * 2000 - car.velocity * (not car.branch))
        game.step(draw=False)
        for car in cars:
            places = [(road, road.locate(car.position)) for road in roads]
            assert any(
                abs(road.offset_of(car.position, t)) < 9.2 and (car.position - road.point(t)).dot(road.normal(t)) > -0.2
                for road, t in places
            )
    assert not events


def random_circuit(circuit, rng):
    """A wobbly ring with hills. Its stunts, and the two ends of a branch, take their turns round it."""
    radius, phase, wobble = rng.uniform(330, 450), rng.uniform(0, 7), rng.uniform(0, 0.09)

    def at(t, inwards=0.0):
        angle = math.tau * t
        reach = radius * (1 + wobble * math.sin(3 * angle + phase)) - inwards
        return reach * math.cos(angle), reach * math.sin(angle)

    def line(points):
        return "M " + " L ".join(f"{x:.2f},{y:.2f}" for x, y in points)

    sizes = {
        "loop": {"radius": rng.randint(10, 40)}, "twist": {"length": rng.randint(70, 200)},
        "gap": {"length": rng.randint(8, 45)}, "open": {"length": 150}, "boost": {}, "patch": {"grip": 0.3},
    }  # fmt: skip
    kinds, features, t, extra = rng.sample([*sizes, "branch"], 7), [], 0.08, ""
    for kind in kinds:
        if kind == "branch":
            bulge = rng.choice([-1, 1]) * rng.uniform(50, 90)
            points = [at(t + 0.2 * u, bulge * math.sin(math.pi * u) ** 2) for u in np.linspace(0, 1, 41)]
            extra = f'<path id="branch" d="{line(points[:: rng.choice([-1, 1])])}" data-width="{rng.randint(7, 16)}"/>'
            features += [mark("gap", *points[20], length=12)] * (rng.random() < 0.5)
            t += 0.25
        else:
            features.append(mark(kind, *at(t + 0.04), **sizes[kind]))
            t += 0.105
    hills = line((1000 * u, 2000 + 9 * math.sin(math.tau * 2 * u + phase)) for u in np.linspace(0, 1, 60))
    extra += f'<path id="height" d="{hills}"/>' * (rng.random() < 0.6)
    road = line(at(n / 200) for n in range(200)) + " Z"
    return circuit(*features, extra=extra, road=road, banking=rng.choice([0, 15]), run_off=rng.choice([0, 1, 3]))


@pytest.mark.parametrize("seed", range(25))
def test_six_drivers_finish_a_random_circuit(game, circuit, seed):
    rng = random.Random(seed)
    with warnings.catch_warnings(action="error"):
        track = random_circuit(circuit, rng)
    assert track.branches
    assert track.to_model().parts
    race = start(game, track, laps=2)
    for _ in range(6):
        race.add(CAR, driver=pe.Driver(skill=rng.random(), pace=rng.uniform(0.5, 1), lane=rng.uniform(-1, 1)))
    mishaps = heard(race, "respawn")
    while not race.over and race.time < 400:
        play(game, 5)
    assert race.over
    assert len(mishaps) <= 3


@pytest.mark.parametrize(("speed", "makes_it"), [(16, False), (42, True)])
def test_a_simulated_car_needs_speed_for_a_loop(new_game, circuit, speed, makes_it):
    """It takes the root of 5 g r at the foot, which is 27 m/s."""
    pytest.importorskip("pybullet")
    game = new_game(physics="bullet")
    track = circuit(mark("loop", 400, radius=15))
    game.physics.add_scenery(track)
    race = start(game, track)
    car = race.add(CAR, body=pe.Body.car(), t=(250 if makes_it else 385) / track.length)
    car.driver = car.driver if makes_it else None
    events, highest = heard(race, "respawn"), 0
    play(game, 0.1)
    car.push(track.direction(car.t) * speed)
    for _ in range(480):
        game.step(draw=False)
        highest = max(highest, car.y)
    assert (highest > 28 and car.x > 450 and not events) == makes_it


# Roads in space


def helix_loop():
    angles = np.linspace(0, math.tau, 24)[1:-1]
    loop = np.c_[20 * np.sin(angles), 20 - 20 * np.cos(angles), 15 * angles / math.tau]
    return [
        *((x, 0, 0) for x in range(-200, 1, 10)),
        *map(tuple, loop.tolist()),
        *((x, 0, 15) for x in range(0, 201, 10)),
    ]


def test_points_make_a_road_that_goes_over_the_top(game):
    track = pe.Track.from_points(helix_loop())
    assert track.length == pytest.approx(400 + math.hypot(40 * math.pi, 15), abs=1)
    assert [track.normal(t).y for t in (0.1, 0.5, 0.9)] == pytest.approx([1, -1, 1], abs=0.03)
    car = start(game, track).add(CAR)
    play(game, 25)
    assert car.finish_time is not None


RING = [(100 * math.cos(angle), 5, 100 * math.sin(angle)) for angle in np.linspace(0, math.tau, 25)[:-1]]


def test_each_point_may_have_its_own_width_and_banking():
    track = pe.Track.from_points(RING, closed=True, width=[10] * 12 + [20] * 12, banking=[30] * 12 + [0] * 12)
    assert track.length == pytest.approx(200 * math.pi, rel=1e-3)
    assert (track.width_at(0.25), track.width_at(0.75)) == pytest.approx((10, 20))
    assert (track.point(0.25, 2).y, track.point(0.75, 2).y) == pytest.approx((4, 5), abs=0.01)


def test_a_curve_is_read_from_obj_and_gltf_whatever_the_order_of_its_edges(tmp_path):
    edges = [(0, 1), *random.Random(0).sample([(n, (n + 1) % 24)[:: (-1) ** n] for n in range(1, 24)], 23)]
    lines = ["o Tree", "v 0 0 0", "v 1 0 0", "l 1 2", "o Road.001", *("v {} {} {}".format(*point) for point in RING)]
    (tmp_path / "a.obj").write_text("\r\n".join(lines + [f"l {a + 3} {b + 3}" for a, b in edges]))
    data = (np.float32(RING) / 2).tobytes() + np.uint16(edges).tobytes()
    gltf = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0, "scale": [2, 2, 2], "name": "BezierCircle"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "mode": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 24, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 288, "componentType": 5123, "count": 48, "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}],
    }
    (tmp_path / "a.gltf").write_text(json.dumps(gltf))
    for name in ("a.obj", "a.gltf"):
        track = pe.Track.from_curve(tmp_path / name)
        assert track.closed
        assert tuple(track.point(0.25)) == pytest.approx((0, 5, 100), abs=0.05)
    with pytest.raises(pe.AssetError, match=r"no curve named 'Rod'"):
        pe.Track.from_curve(tmp_path / "a.obj", curve="Rod")
