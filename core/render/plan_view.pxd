"""A grid from above, with the camera's fan of rays, as lines in a corner of the screen."""
from libc.math cimport floor
from libc.stdint cimport int32_t

from pyengine.core.base.linear cimport Affine, V3, add, norm, scaled, v3
from pyengine.core.base.memory cimport reserve
from pyengine.core.render.drawing cimport NO_TEXTURE, PassData, Quad
from pyengine.core.render.grid_rays cimport DOOR, FLOOR, GridData, Hit, cast_ray, is_inside, is_open_floor

cdef enum:
    CELLS_SHOWN = 21
    RAYS_SHOWN = 33
    WALL_GREY = 0xC8C8C8 - 0x1000000
    FLOOR_DARK = 0x201810 - 0x1000000
    DOOR_BLUE = 0xFF9040 - 0x1000000
    RAY_YELLOW = 0x30E0FF - 0x1000000


cdef inline void _line(PassData* scene, double x0, double y0, double x1, double y1, int32_t color) noexcept nogil:
    scene.lines[scene.line_count] = Quad(x0, y0, x1, y1, 0.0, 0.0, 0.0, 0.0, color, NO_TEXTURE)
    scene.line_count += 1


cdef inline int add_plan_view(PassData* scene, int* line_room, const GridData* grid, const Affine* view_to_world,
                              double slope) except -1 nogil:
    cdef V3 eye = view_to_world.origin, ray
    cdef int size = max(scene.height // 60, 2), left = scene.width - (CELLS_SHOWN + 1) * size, column, row, i, k
    cdef int32_t color
    cdef double x, y, reach
    cdef Hit hit
    if not is_open_floor(grid, eye.x, eye.z):
        return 0
    cdef int first_column = <int>floor(eye.x) - CELLS_SHOWN // 2, first_row = <int>floor(eye.z) - CELLS_SHOWN // 2
    reserve(&scene.lines, line_room, scene.line_count + CELLS_SHOWN * CELLS_SHOWN * size + RAYS_SHOWN, sizeof(Quad))
    for row in range(CELLS_SHOWN):
        for column in range(CELLS_SHOWN):
            if is_inside(grid, first_column + column, first_row + row):
                i = grid.cells[(first_row + row) * grid.width + first_column + column]
                color = FLOOR_DARK if i == FLOOR else DOOR_BLUE if i == DOOR else WALL_GREY
                for k in range(size):
                    y = (row + 1) * size + k + 0.5
                    _line(scene, left + column * size + 0.1, y, left + (column + 1) * size + 0.1, y, color)
    x, y = left + (eye.x - first_column) * size, (eye.z - first_row + 1.0) * size
    for i in range(RAYS_SHOWN):
        ray = add(view_to_world.z, scaled(view_to_world.x, slope * (2.0 * i / (RAYS_SHOWN - 1) - 1.0)))
        reach = norm(v3(ray.x, 0.0, ray.z))
        if reach > 1e-9:
            ray = scaled(ray, 1.0 / reach)
            hit = cast_ray(grid, eye.x, eye.z, ray.x, ray.z, CELLS_SHOWN // 2)
            reach = min(hit.distance, <double>(CELLS_SHOWN // 2)) * size
            _line(scene, x, y, x + ray.x * reach, y + ray.z * reach, RAY_YELLOW)
    return 0
