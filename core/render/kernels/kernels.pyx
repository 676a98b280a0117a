"""The wide kernels. This module is compiled once for each instruction set, so it defines no class."""
from cpython.pycapsule cimport PyCapsule_New

from pyengine.core.base.dispatch cimport Kernels

include "culling.pxi"
include "particles.pxi"
include "painter.pxi"
include "colors.pxi"
include "sampling.pxi"
include "pixels.pxi"
include "spans.pxi"
include "blocks.pxi"
include "loops.pxi"
include "rectangles.pxi"
include "tiles.pxi"
include "triangles.pxi"
include "vertices.pxi"
include "clipping.pxi"
include "packets.pxi"
include "ordering.pxi"
include "lighting.pxi"
include "raycaster.pxi"
include "passes.pxi"

cdef Kernels _table = Kernels(cull_boxes, cull_points, all_finite, move_particles, remove_dead, prepare_pass,
                              paint_strip, read_rows, paste, project_draw, sizeof(Painter))
table = PyCapsule_New(&_table, b"pyengine.kernels", NULL)
