"""A vehicle's model races nose first."""

import numpy as np
import pytest
from gltf_builder import Gltf
from helpers import picture

import pyengine as pe
from pyengine.examples.racer.cars import fitted_model

NOSE = np.array([(-1, 0, 3), (1, 0, 3), (1, 2, 3), (-1, 0, 3), (1, 2, 3), (-1, 2, 3)])
TAIL = NOSE * (-1, 0.6, -2 / 3)  # lower than its nose, and each is seen only from outside
RING = '<svg xmlns="http://www.w3.org/2000/svg"><circle id="road" r="200" fill="none" stroke="black"/></svg>'


def turn(yaw):
    return pe.Mat4.rotate(pe.Quat.from_angles(yaw))


@pytest.fixture
def model(tmp_path):
    file = Gltf()
    for name, points, color in (("nose", NOSE, [1, 0, 0, 1]), ("tail", TAIL, [0, 0, 1, 1])):
        paint = file.add("materials", pbrMetallicRoughness={"baseColorFactor": color})
        file.add("nodes", name=name, mesh=file.mesh(points, material=paint))
    file.clip("lift", 1, "translation", [0], [(0, 0.5, 0)])
    return file.load(tmp_path)


@pytest.fixture
def race(game, tmp_path):
    (tmp_path / "ring.svg").write_text(RING)
    return pe.Race(game, pe.Track.from_svg(tmp_path / "ring.svg"), countdown=0)


def end_seen(game):
    nose, _, tail = (picture(game) > 30).sum(axis=(0, 1))
    return {(True, False): "nose", (False, True): "tail"}.get((nose > 5, tail > 5))


def merged(model):
    return pe.Mesh.merge(mesh.tinted(material.color) for mesh, material in model.parts)


VISUALS = {
    "as loaded": lambda model: model,
    "turned by hand": lambda model: model.transformed(turn(180)),
    "mirrored by hand": lambda model: model.transformed(pe.Mat4.scale((1, 1, -1))),
    "turned any way": lambda model: model.transformed(pe.Mat4.translate((0, 0.2, 0)) @ turn(70) @ pe.Mat4.scale(0.9)),
    "with no front, turned by hand": lambda model: pe.Model(model.parts).transformed(turn(180)),
    "told its front": lambda model: pe.Model(model.parts).with_front((0, 0, 2)),
    "a near level": lambda model: pe.Lod([(model, 50), (merged(model), None)]),
    "a far mesh": lambda model: pe.Lod([(model, 0.1), (merged(model), None)]),
    "an impostor": lambda model: pe.Lod([(model, 0.1), (pe.impostor(model, sides=4, size=16), None)]),
    "an impostor, turned": lambda model: VISUALS["an impostor"](model.transformed(turn(90))),
}


@pytest.mark.parametrize("visual", VISUALS)
def test_the_chase_camera_sees_its_tail(game, race, model, visual):
    race.watch(race.add(VISUALS[visual](model)))
    game.step(20, draw=False)
    assert end_seen(game) == "tail"


def test_another_model_and_its_clips_and_nodes(game, race, model):
    car = race.add(pe.Mesh.cube())
    race.watch(car)
    car.show(model)
    car.animation.play("lift")
    game.step(20, draw=False)
    assert end_seen(game) == "tail"
    marker = game.spawn(parent=car.node("nose"), position=(0, 0, 3))
    assert (marker.world_position - car.position).dot(car.velocity.normalized()) == pytest.approx(3, abs=0.1)


def test_a_ghost(game, race, model):
    ghost = race.add_ghost(pe.Ghost(9, [(0, 0, -1, -9, 0, 0, 0, 1)]), model, against=race.add())
    game.step(2, draw=False)
    assert end_seen(game) == "tail"
    ghost.show(model.transformed(turn(90)))
    assert end_seen(game) == "tail"


def test_a_grid_of_one_model_is_charged_once(game, race, model):
    far = merged(model)
    for _ in range(3):
        race.add(pe.Lod([(model, 20), (far, None)]))
    assert sum(asset.kind == "mesh" for asset in game.memory.assets) == 3


def test_its_hull_turns_with_it(new_game, model, tmp_path):
    pytest.importorskip("pybullet")
    game = new_game(physics="bullet")
    (tmp_path / "ring.svg").write_text(RING)
    car = pe.Race(game, pe.Track.from_svg(tmp_path / "ring.svg")).add(model, body=pe.Body.hull(model))
    game.step(draw=False)
    ahead, middle = car.rotation * (0, 0, -1), car.position + (0, 0.5, 0)
    hit = game.physics.raycast(middle + 9 * ahead, -ahead)
    assert hit.point.distance(middle) == pytest.approx(3, abs=0.1)


def test_the_front_follows_a_transform(model):
    assert (model.front, pe.Model(model.parts).transformed(turn(90)).front) == (pe.Vec3(0, 0, 1), None)
    assert tuple(model.transformed(pe.Mat4.translate((5, 6, 7)) @ turn(90)).front) == pytest.approx((1, 0, 0))
    assert model.with_front(None).clips == ("lift",)
    with pytest.raises(ValueError, match="front must be a direction"):
        model.with_front((0, 0, 0))


@pytest.mark.parametrize("yaw", [0, 90, 180])
def test_the_demo_believes_the_file_over_its_guess(game, race, model, yaw):
    race.watch(race.add(fitted_model(model.transformed(turn(yaw)))))
    game.step(20, draw=False)
    assert end_seen(game) == "tail"


def test_a_simulated_car_outside_a_race(new_game, model):
    pytest.importorskip("pybullet")
    game = new_game(physics="bullet")
    car = game.spawn(model, position=(0, -1, -9), body=pe.Body.car())
    assert end_seen(game) == "tail"
    car.show(model)
    assert end_seen(game) == "tail"
