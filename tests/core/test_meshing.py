import numpy as np
import pytest
import references
from helpers import seeds
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import pyengine as pe
from pyengine.assets.mesh import geometry_of
from pyengine.core.meshing.triangles import smooth_normals, triangulate
from pyengine.core.road.splines import Spline
from pyengine.core.textures.encoding import quantize
from pyengine.core.textures.texels import halve


def random_spline(rng, count):
    joints = rng.uniform(-100, 100, (3 * count + 1, 3))
    return np.array([joints[3 * index : 3 * index + 4] for index in range(count)])


@given(seeds)
def test_normals(seed):
    rng, triangles = np.random.default_rng(seed), pe.Mesh.plane(5).triangles
    positions = rng.uniform(-1, 1, (36, 3))
    assert smooth_normals(positions, triangles) == approx(references.vertex_normals(positions, triangles))


@given(seeds, st.integers(3, 60))
def test_a_concave_polygon_keeps_its_area_and_its_winding(seed, count):
    rng = np.random.default_rng(seed)
    turn, radius = (np.arange(count) + rng.uniform(0, 0.4, count)) * 2 * np.pi / count, rng.uniform(0.1, 5, count)
    x, y = radius * np.cos(turn), radius * np.sin(turn)
    tilt = references.orientation(*rng.uniform(0, 360, 3))
    points = np.column_stack([x, y, 0 * x]) @ tilt.T
    triangles = triangulate(points, np.arange(count, dtype="i4"), np.array([count], "i4"))
    assert len(triangles) == count - 2
    assert references.area(points, triangles) == approx((x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2)
    assert (references.face_normals(points, triangles) @ tilt[:, 2] > -1e-12).all()


@pytest.mark.parametrize(
    ("mesh", "volume"),
    [
        (pe.Mesh.cube(), 1),
        (pe.Mesh.sphere(128), np.pi / 6),
        (pe.Mesh.cylinder(128), np.pi / 4),
        (pe.Mesh.cone(128), np.pi / 12),
    ],
)
def test_primitives_are_closed_and_face_outwards(mesh, volume):
    assert np.linalg.det(mesh.positions[mesh.triangles]).sum() / 6 == approx(volume, rel=2e-3)
    assert (mesh.positions.min(axis=0), mesh.positions.max(axis=0)) == (approx([-0.5] * 3), approx([0.5] * 3))
    faces = references.face_normals(mesh.positions, mesh.triangles)
    assert (np.einsum("tc,tkc->tk", faces, mesh.normals[mesh.triangles]) > 0).all()


@given(seeds)
def test_a_transformed_mesh_still_faces_outwards(seed):
    rng = np.random.default_rng(seed)
    matrix = references.transform(rng.uniform(-5, 5, 3), rng.uniform(0, 360, 3), rng.choice([-2, 0.5, 3], 3))
    mesh = pe.Mesh.cube().transformed(pe.Mat4(matrix))
    assert mesh.positions == approx(references.moved(matrix, pe.Mesh.cube().positions))
    assert mesh.normals == approx(references.vertex_normals(mesh.positions, mesh.triangles), abs=1e-6)
    assert (np.einsum("vc,vc->v", mesh.normals, mesh.positions - matrix[:3, 3]) > 0).all()


@given(seeds, st.integers(1, 1500), st.integers(3, 900))
def test_clusters_hold_every_triangle_once(seed, count, vertices):
    rng = np.random.default_rng(seed)
    mesh = pe.Mesh(rng.integers(0, 4, (vertices, 3)), rng.integers(0, vertices, (count, 3)))
    geometry = geometry_of(mesh)
    corners = geometry.sources.numpy()[geometry.indices().numpy()]
    assert sorted(corners.tolist()) == sorted(mesh.triangles.tolist())
    assert geometry.clusters[:, 1].max() <= 128


@given(seeds, st.integers(1, 6))
def test_a_spline_is_addressed_by_distance(seed, count):
    rng = np.random.default_rng(seed)
    controls = random_spline(rng, count)
    spline, (points, distances) = Spline(controls, False), references.bezier_points(controls)
    assert spline.length == approx(distances[-1], rel=1e-4)
    for distance in rng.uniform(0, spline.length, 8):
        want = [np.interp(distance, distances, column) for column in points.T]
        assert tuple(spline.point(distance)) == approx(want, abs=0.03)
    target = rng.uniform(-100, 100, 3)
    found = spline.point(spline.nearest(target, 0, spline.length)).distance(target)
    assert found == approx(np.linalg.norm(points - target, axis=1).min(), abs=0.3)


@given(seeds, st.integers(1, 9), st.integers(1, 9))
def test_texel_kernels(seed, width, height):
    image = np.random.default_rng(seed).integers(1, 256, (2 * height, 2 * width, 4), np.uint8)
    squares = image.reshape(height, 2, width, 2, 4).astype(float)
    weighed = (squares[..., :3] * squares[..., 3:]).sum(axis=(1, 3)) / squares[..., 3:].sum(axis=(1, 3))
    assert np.abs(halve(image) - np.dstack([weighed, squares[..., 3].mean(axis=(1, 3))])).max() <= 0.5
    tops = np.array([31, 63, 15, 1])
    assert np.abs(quantize(image, (5, 6, 4, 1), False) - np.round(image / 255 * tops) / tops * 255).max() <= 0.5
