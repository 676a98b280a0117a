"""However a model comes to be mirrored, it shows the same faces, in the same light."""

import numpy as np
import pytest
from gltf_builder import Gltf
from helpers import picture

import pyengine as pe

SQUARE = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, -1, 0), (1, 1, 0), (-1, 1, 0)]) / 2
MIRROR, PLAIN = (-1, 1, 1), (1, 1, 1)


def signs(folder, *, skinned, rest=PLAIN, flipped=MIRROR):
    """Two squares. Only the left one is ever mirrored, and about its own middle."""
    file = Gltf()
    file.add("nodes", name="left", translation=[-0.7, 0, 0], scale=rest)
    file.add("nodes", name="right", translation=[0.7, 0, 0])
    if skinned:
        joints = file.accessor([(0, 0, 0, 0)] * 6 + [(1, 0, 0, 0)] * 6, "uint8")
        attributes = {"JOINTS_0": joints, "WEIGHTS_0": file.accessor([(1, 0, 0, 0)] * 12)}
        file.add("nodes", mesh=file.mesh([*SQUARE, *SQUARE], attributes), skin=file.add("skins", joints=[0, 1]))
    else:
        file["nodes"][0]["mesh"] = file["nodes"][1]["mesh"] = file.mesh(SQUARE)
    file.clip("flip", 0, "scale", [0], [flipped])
    return file.load(folder)


@pytest.mark.parametrize("skinned", [False, True])
@pytest.mark.parametrize("platform", ["desktop", "handheld", "ps1"])
def test_mirrored_faces_stay_in_view(new_game, renderer, tmp_path, platform, skinned):
    game = new_game(platform, renderer="software" if platform == "ps1" else renderer)
    game.camera.position, game.sun = (0, 0, 3), pe.Sun((0, 0, -1), "white", "black")
    model = signs(tmp_path, skinned=skinned)
    thing = game.spawn(model)
    right = picture(game)
    covered = (right.min(axis=2) > 200).sum()
    assert covered > right[..., 0].size / 20

    def same():
        return (np.abs(picture(game) - right).max(axis=2) > 16).sum() < covered / 10

    thing.animation.play("flip")
    assert same(), "by a clip"
    thing.node("left").scale = MIRROR
    assert same(), "by a clip and a script"
    thing.animation.stop()
    assert same(), "by a script"
    thing.scale = MIRROR
    assert same(), "and the whole object too"
    thing.scale = PLAIN
    for rest in (MIRROR, (0, 0, 0)):
        thing.show(signs(tmp_path, skinned=skinned, rest=rest, flipped=PLAIN).transformed(pe.Mat4.scale(MIRROR)))
        assert same() == any(rest), "at rest"
        thing.animation.play("flip")
        assert same(), "put right by a clip"
    thing.destroy()
    game.spawn_many(model.transformed(pe.Mat4.scale((1, 1, -1))), [(0, 0, 0)], scales=-1)
    assert same(), "in a crowd"
