from collections import Counter

import numpy as np
import pytest
from helpers import picture, seeds
from hypothesis import given

import pyengine as pe


def faces(mesh):
    a, b, c = mesh.positions[mesh.triangles].transpose(1, 0, 2)
    return np.cross(b - a, c - a) / 2


def volume(*meshes):
    return sum((faces(mesh) * mesh.positions[mesh.triangles[:, 0]]).sum() / 3 for mesh in meshes)


def open_edges(*meshes):
    edges = Counter()
    for mesh in meshes:
        for corners in (mesh.positions[mesh.triangles].round(6) + 0.0).tolist():
            edges.update((tuple(corners[k]), tuple(corners[k - 1])) for k in range(3))
    return [edge for edge in edges if edges[edge] != edges[edge[::-1]]]


@pytest.mark.parametrize("share", [0.5, 0.25, 0.05])
@pytest.mark.parametrize("faceted", [False, True])
def test_a_ball_stays_closed_and_round(share, faceted):
    ball = pe.Mesh.sphere(64).faceted() if faceted else pe.Mesh.sphere(64)
    less = ball.simplified(share)
    assert len(less.triangles) == pytest.approx(share * len(ball.triangles), abs=2)
    assert open_edges(less) == []
    assert volume(less) > volume(pe.Mesh.sphere(round(64 * share**0.5))) * 0.98  # one that was made so small
    assert ((faces(less) * less.positions[less.triangles[:, 0]]).sum(axis=1) > 0).all()
    assert len(np.unique(less.triangles)) == len(less.positions)


def test_a_plane_keeps_its_outline_and_its_mapping():
    less = pe.Mesh.plane(40, 3).simplified(0.01)
    assert len(less.triangles) <= 32
    assert np.linalg.norm(faces(less), axis=1).sum() == pytest.approx(faces(less)[:, 1].sum()) == pytest.approx(1)
    assert less.uvs == pytest.approx((less.positions[:, ::2] + 0.5) * 3, abs=1e-5)


def test_a_patch_of_colour_outlasts_the_plain_surface_around_it():
    plane = pe.Mesh.plane(40)
    inside = np.abs(plane.positions).max(axis=1) < 0.11
    less = pe.Mesh(plane.positions, plane.triangles, colors=np.outer(inside, (255, 0, 0))).simplified(0.1)
    red = [(faces(mesh)[:, 1] * mesh_red[mesh.triangles].mean(axis=1)).sum()
           for mesh, mesh_red in ((plane, inside), (less, less.colors[:, 0] / 255))]  # fmt: skip
    assert red[1] == pytest.approx(red[0], rel=0.1)


def test_no_crack_opens_between_the_materials_of_a_model():
    ball = pe.Mesh.sphere(48)
    upper = ball.positions[ball.triangles].mean(axis=1) @ (0.3, 1, 0.2) > 0.1
    looks = pe.Material(color="red"), pe.Material(color="blue")
    halves = (pe.Mesh(ball.positions, ball.triangles[side]) for side in (upper, ~upper))
    less = pe.Model(zip(halves, looks, strict=True), front=(0, 0, 1)).simplified(0.1)
    assert (less.materials, less.front, open_edges(*less.meshes)) == (looks, (0, 0, 1), [])


@pytest.mark.parametrize("mirror", [1, -1])
def test_an_animated_model_still_moves_as_it_did(shared, new_game, mirror):
    fox, pictures = pe.load_model(shared / "gltf/Fox.glb").transformed(pe.Mat4.scale((mirror, 1, 1))), []
    less = fox.simplified(0.5)
    assert len(less.meshes[0].triangles) == pytest.approx(len(fox.meshes[0].triangles) / 2, abs=2)
    for model in (fox, less):
        game = new_game(renderer="software")
        game.camera.position = (0, 0.7, 3)
        game.spawn(model, scale=0.02, yaw=90).animation.play("Run")
        game.step(20)
        pictures.append(picture(game))
    covered = (pictures[0] != pictures[0][0, 0]).any(axis=2).sum()
    assert (np.abs(pictures[0] - pictures[1]).max(axis=2) > 60).sum() < 0.2 * covered


@given(seeds)
def test_any_soup_of_triangles_gives_a_mesh_that_is_no_larger(seed):
    rng = np.random.default_rng(seed)
    points = rng.integers(0, rng.integers(1, 5), (30, 3)) * 10.0 ** rng.integers(-20, 12)
    soup = pe.Mesh(points, rng.integers(0, 30, (rng.integers(1, 200), 3)), rng.integers(0, 2, (30, 2)))
    less = soup.simplified(rng.choice([0, 0.3, 1]))
    assert 1 <= len(less.triangles) <= len(soup.triangles)
    assert set(map(tuple, less.positions)) <= set(map(tuple, soup.positions))


def test_levels_are_made_for_a_mesh():
    levels = pe.Lod.of(pe.Mesh.plane(40), 20).levels
    assert [(round(len(mesh.triangles), -1), far) for mesh, far in levels] == [(3200, 20), (800, 40), (200, None)]
