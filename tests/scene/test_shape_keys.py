import numpy as np
import pytest
from gltf_builder import TRIANGLE, Gltf, about
from helpers import picture

import pyengine as pe

WIDE, TALL = np.array([(0, 0, 0), (1, 0, 0), (0, 0, 0)]), np.array([(0, 0, 0), (0, 0, 0), (0, 2, 0)])


def morphing(folder, interpolation="LINEAR", values=(0, 1, 1, 0)):
    file = Gltf()
    file.mesh(targets=[{"POSITION": file.accessor(each)} for each in (WIDE, TALL)])
    file["meshes"][0] |= {"extras": {"targetNames": ["wide", "tall"]}, "weights": [0.25, 0]}
    node = file.add("nodes", mesh=0, rotation=about("z", 90))
    file.clip("pulse", node, "weights", [0, 1], values, interpolation)
    return file.load(folder)


def looks_like(new_game, renderer, game, wide, tall):
    plain = new_game(renderer=renderer)
    mesh = pe.Mesh(TRIANGLE + wide * WIDE + tall * TALL, [(0, 1, 2)])
    plain.spawn(mesh, position=(1, -1, -4), roll=90)
    seen, expected = (picture(each).any(axis=2) for each in (game, plain))
    return expected.sum() > 40 and (seen != expected).sum() <= 2


def test_a_clip_and_a_script_move_one_objects_keys(new_game, renderer, tmp_path):
    game, model = new_game(renderer=renderer), morphing(tmp_path)
    thing, other = game.spawn(model, position=(1, -1, -4)), game.spawn(model, position=(99, 0, 0))
    assert model.shapes == ("wide", "tall") and looks_like(new_game, renderer, game, 0.25, 0)
    thing.animation.play("pulse")
    game.step(15)
    assert looks_like(new_game, renderer, game, 0.25, 0.75) and other.animation.shape("tall") == 0
    thing.animation.set_shape("wide", 1.5)
    game.step(15)
    assert looks_like(new_game, renderer, game, 1.5, 0.5)
    thing.animation.set_shape("wide", None)
    assert thing.animation.shape("wide") == pytest.approx(0.5)
    with pytest.raises(pe.BadValueError, match="choose from wide, tall"):
        thing.animation.set_shape("thin", 1)


def test_cubic_keys_are_tangent_value_tangent(tmp_path):
    model = morphing(tmp_path, "CUBICSPLINE", [0, 0, 0, 0, 0, 4, 0, 0, 0, 1, 0, 0])
    hermite = 0.125 * 4 + 0.5 * 1
    assert model.bounds("pulse", 0.5)[0].x == pytest.approx(-1 - 2 * hermite)


def test_what_a_key_brings_into_view_is_not_culled(new_game, tmp_path):
    game = new_game()
    thing = game.spawn(morphing(tmp_path), position=(9, -0.5, -4))
    assert not picture(game).any()
    thing.animation.set_shape("tall", 6)
    assert picture(game).any()
