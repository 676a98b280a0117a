"""The vertices of surfaces that a formula gives. A whole mesh is positions, triangles, UVs and normals."""
from libc.math cimport M_PI
from libc.stdint cimport int32_t

from pyengine.core.base.linear cimport V3, add, scaled, v3
from pyengine.core.base.vectors cimport vec3_of

from pyengine.core.base.arrays import full, zeros
from pyengine.core.base.scalars import cos, sin
from pyengine.core.meshing.triangles import grid_triangles
from pyengine.errors import BadValueError


def plane(int cells, double repeat):
    cdef int row, column, i = 0, side = cells + 1
    triangles = grid_triangles(side, side)
    positions, uvs = zeros("float64", side * side, 3), zeros("float64", side * side, 2)
    cdef double[:, ::1] points = positions, places = uvs
    cdef double u, v
    for row in range(side):
        for column in range(side):
            u, v = <double>column / cells, <double>row / cells
            points[i, 0], points[i, 2], places[i, 0], places[i, 1] = u - 0.5, v - 0.5, u * repeat, v * repeat
            i += 1
    return positions, triangles, uvs, full((0, 1, 0), "float32", side * side, 3)


def lathe(const double[:, ::1] outline not None, int segments):
    if outline.shape[1] != 4:
        raise BadValueError("an outline has rows of four numbers")
    cdef int i, row, column, kept = 0, rows = outline.shape[0], columns = segments + 1
    triangles = grid_triangles(rows, columns)
    positions, uvs, normals = [zeros("float64", rows * columns, width) for width in (3, 2, 3)]
    cdef double[:, ::1] points = positions, places = uvs, directions = normals
    cdef double x, z
    for column in range(columns):
        turn = 2 * M_PI * (column % segments) / segments
        x, z = -sin(turn), -cos(turn)
        for row in range(rows):
            i = row * columns + column
            (<V3*>&points[i, 0])[0] = v3(outline[row, 0] * x, outline[row, 1], outline[row, 0] * z)
            (<V3*>&directions[i, 0])[0] = v3(outline[row, 2] * x, outline[row, 3], outline[row, 2] * z)
            places[i, 0], places[i, 1] = <double>column / segments, <double>row / (rows - 1)
    cdef int32_t[:, ::1] corners = triangles
    cdef int k, on_axis
    for i in range(corners.shape[0]):
        on_axis = 0
        for k in range(3):
            corners[kept, k] = corners[i, k]
            on_axis += outline[corners[i, k] // columns, 0] == 0.0
        kept += on_axis < 2  # or it has no area
    return positions, triangles[:kept], uvs, normals


def rings(const double[:, ::1] compass not None, const double[::1] radii not None,
          const double[:, ::1] heights not None, center, double scale):
    if compass.shape[1] != 3 or heights.shape[0] != radii.shape[0] or heights.shape[1] != compass.shape[0]:
        raise BadValueError("each ring needs a radius, and a height in each direction")
    result = zeros("float64", heights.shape[0], heights.shape[1], 3)
    cdef double[:, :, ::1] out = result
    cdef V3 middle = vec3_of(center, "center"), point
    cdef Py_ssize_t row, column
    for row in range(heights.shape[0]):
        for column in range(heights.shape[1]):
            point = v3(radii[row] * compass[column, 0], heights[row, column], radii[row] * compass[column, 2])
            (<V3*>&out[row, column, 0])[0] = scaled(add(point, middle), scale)
    return result
