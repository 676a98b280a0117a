"""A grid of cells, and the walk of a ray from cell to cell (a DDA). x counts columns and z rows."""
from libc.math cimport INFINITY, fabs, floor
from libc.stdint cimport int32_t, uint8_t

cdef enum:  # cells; the numbers between are kinds of wall
    FLOOR = 0
    DOOR = 255

cdef enum:  # the way that a face is looked at
    NORTH, EAST, SOUTH, WEST

ctypedef struct Paint:
    int32_t texture, color

ctypedef struct GridData:
    void* owner  # the Grid
    const uint8_t* cells
    const uint8_t* open  # of each door, from 0 to 255
    int width, height
    bint even_angles, top_down
    Paint walls[256][4]
    Paint floor, ceiling

ctypedef struct Hit:
    double distance  # in lengths of the direction; infinite for a miss
    double u  # across the face, from the viewer's left
    int column, row, side


cdef inline bint is_inside(const GridData* grid, int column, int row) noexcept nogil:
    return 0 <= column < grid.width and 0 <= row < grid.height


cdef inline bint door_spans_x(const GridData* grid, int column, int row) noexcept nogil:
    """A door stands across the middle of its cell, from wall to wall."""
    cdef const uint8_t* cell = grid.cells + row * grid.width + column
    return 0 < column < grid.width - 1 and (cell - 1)[0] != FLOOR and cell[1] != FLOOR


cdef inline bint _meets_door(const GridData* grid, double x, double z, double dx, double dz, Hit* hit) noexcept nogil:
    """It slides towards the east or the south."""
    cdef bint spans_x = door_spans_x(grid, hit.column, hit.row)
    cdef double distance = (hit.row + 0.5 - z) / dz if spans_x else (hit.column + 0.5 - x) / dx
    cdef double along = x + dx * distance - hit.column if spans_x else z + dz * distance - hit.row
    cdef double slid = grid.open[hit.row * grid.width + hit.column] / 255.0
    if not (distance >= 0.0 and slid <= along <= 1.0 and slid < 1.0):
        return False
    hit.distance, hit.u = distance, along - slid
    hit.side = (SOUTH if dz > 0.0 else NORTH) if spans_x else (EAST if dx > 0.0 else WEST)
    return True


cdef inline Hit cast_ray(const GridData* grid, double x, double z, double dx, double dz, double limit) noexcept nogil:
    """From a point in the grid or on its edge. Each step crosses one line, even at a corner, so the ray cannot
    pass between two walls that meet there."""
    cdef Hit hit = Hit(0.0, 0.0, min(max(<int>x, 0), grid.width - 1), min(max(<int>z, 0), grid.height - 1), NORTH)
    cdef int step_x = 1 if dx > 0.0 else -1, step_z = 1 if dz > 0.0 else -1, cell
    cdef double each_x = fabs(1.0 / dx), each_z = fabs(1.0 / dz)
    cdef double next_x = fabs(hit.column + (dx > 0.0) - x) * each_x if each_x < INFINITY else INFINITY
    cdef double next_z = fabs(hit.row + (dz > 0.0) - z) * each_z if each_z < INFINITY else INFINITY
    hit.side = (EAST if dx > 0.0 else WEST) if fabs(dx) > fabs(dz) else (SOUTH if dz > 0.0 else NORTH)
    while is_inside(grid, hit.column, hit.row) and hit.distance <= limit:
        cell = grid.cells[hit.row * grid.width + hit.column]
        if cell == DOOR:
            if _meets_door(grid, x, z, dx, dz, &hit) and hit.distance <= limit:
                return hit
        elif cell != FLOOR:
            hit.u = z + dz * hit.distance - hit.row if hit.side & 1 else x + dx * hit.distance - hit.column
            hit.u = min(max(hit.u if hit.side < SOUTH else 1.0 - hit.u, 0.0), 1.0)
            return hit
        if next_x < next_z:
            hit.distance, hit.side = next_x, EAST if step_x > 0 else WEST
            hit.column, next_x = hit.column + step_x, next_x + each_x
        else:
            hit.distance, hit.side = next_z, SOUTH if step_z > 0 else NORTH
            hit.row, next_z = hit.row + step_z, next_z + each_z
    hit.distance = INFINITY
    return hit


cdef inline bint is_open_floor(const GridData* grid, double x, double z) noexcept nogil:
    if not (0.0 <= x < grid.width and 0.0 <= z < grid.height):
        return False
    return grid.cells[<int>floor(z) * grid.width + <int>floor(x)] in (FLOOR, DOOR)
