"""A grid's cells and doors: casting through them, walking among them, and handing them to the raycaster."""
cimport cython
from libc.math cimport ceil, fabs, floor
from libc.stdint cimport int32_t, uint32_t, uint8_t

from pyengine.core.base.linear cimport V3, largest, unit
from pyengine.core.base.vectors cimport finite, vec2_of
from pyengine.core.render.drawing cimport NO_TEXTURE, WHITE
from pyengine.core.render.grid_rays cimport DOOR, FLOOR, GridData, Hit, Paint, cast_ray, door_spans_x, is_inside
from pyengine.core.scene.nodes cimport Node, extras_of

from pyengine.errors import BadValueError

cdef enum:
    PASSABLE = 200  # how far open, of 255, a door must be to walk through


cdef inline bint _blocks(const GridData* grid, int column, int row) noexcept nogil:
    if not is_inside(grid, column, row):
        return True
    cdef int at = row * grid.width + column
    return grid.open[at] < PASSABLE if grid.cells[at] == DOOR else grid.cells[at] != FLOOR


cdef double _slide(const GridData* grid, double at, double beside, double step, double radius,
                   bint along_x) noexcept nogil:
    """Moves a square less than a cell along one axis. Only cells that it enters can stop it."""
    cdef double front = radius if step > 0.0 else -radius
    cdef int entered = <int>floor(at + step + front), other
    if entered != <int>floor(at + front):
        for other in range(<int>floor(beside - radius), <int>floor(beside + radius) + 1):
            if _blocks(grid, entered, other) if along_x else _blocks(grid, other, entered):
                return entered + (step < 0.0) - front * (1.0 + 1e-6)
    return at + step


cdef bint _enter(double start, double direction, int size, double* near, double* far) noexcept nogil:
    """Narrows the stretch of a ray that is within the grid along one axis."""
    if direction == 0.0:
        return 0.0 <= start < size
    near[0] = max(near[0], min(-start / direction, (size - start) / direction))
    far[0] = min(far[0], max(-start / direction, (size - start) / direction))
    return near[0] <= far[0]


@cython.final
@cython.no_gc_clear
cdef class Grid:
    cdef GridData data
    cdef const uint8_t[:, ::1] cells
    cdef uint8_t[:, ::1] open

    def __cinit__(self, const uint8_t[:, ::1] cells not None, uint8_t[:, ::1] open not None):
        if not (0 < cells.shape[0] == open.shape[0] <= 1 << 15 and 0 < cells.shape[1] == open.shape[1] <= 1 << 15):
            raise BadValueError("the cells and the doors' openings must have one shape, of 1 to 32,768 a side")
        self.cells, self.open = cells, open
        self.data.owner, self.data.cells, self.data.open = <void*>self, &cells[0, 0], &open[0, 0]
        self.data.height, self.data.width = cells.shape[0], cells.shape[1]
        self.data.floor = self.data.ceiling = Paint(NO_TEXTURE, WHITE)
        cdef int i
        for i in range(256 * 4):
            self.data.walls[i // 4][i % 4] = self.data.floor

    def cast(self, origin, direction, double limit):
        cdef V3 start = vec2_of(origin, "origin"), way = unit(vec2_of(direction, "direction"))
        cdef double near = 0.0, far = limit
        if not largest(way):
            raise BadValueError("the direction of a ray must not be zero")
        if not (_enter(start.x, way.x, self.data.width, &near, &far)
                and _enter(start.y, way.y, self.data.height, &near, &far)):
            return None
        cdef Hit hit = cast_ray(&self.data, min(max(start.x + way.x * near, 0.0), <double>self.data.width),
                                min(max(start.y + way.y * near, 0.0), <double>self.data.height), way.x, way.y,
                                min(limit - near, 1e9))
        return (hit.distance + near, hit.column, hit.row, hit.side) if hit.distance <= 1e9 else None

    def move(self, position, step, double radius):
        cdef V3 at = vec2_of(position, "position"), way = vec2_of(step, "step")
        if not (0.0 <= at.x <= self.data.width and 0.0 <= at.y <= self.data.height and largest(way) <= 1e5):
            raise BadValueError("the position must be within the grid, and the step at most 100,000")
        if not 0.0 < finite(radius, "radius") < 0.5:
            raise BadValueError(f"radius must be over 0 and under 0.5, got {radius}")
        cdef int _, parts = <int>ceil(largest(way) * 4.0)
        for _ in range(parts):
            at.x = _slide(&self.data, at.x, at.y, way.x / parts, radius, True) if way.x else at.x
            at.y = _slide(&self.data, at.y, at.x, way.y / parts, radius, False) if way.y else at.y
        return at.x, at.y

    def door_spans_x(self, int column, int row):
        return is_inside(&self.data, column, row) and door_spans_x(&self.data, column, row)

    def paint_wall(self, uint8_t kind, unsigned side, int texture, uint32_t color):
        self.data.walls[kind][side & 3] = Paint(texture, <int32_t>color)

    def paint_level(self, bint ceiling, int texture, uint32_t color):
        (&self.data.ceiling if ceiling else &self.data.floor)[0] = Paint(texture, <int32_t>color)

    def set_options(self, bint even_angles, bint top_down):
        self.data.even_angles, self.data.top_down = even_angles, top_down

    def stand_in_for(self, Node node not None):
        extras_of(node.record()).grid = &self.data
        node.nodes.grids[node.slot] = self


@cython.final
cdef class Doors:
    cdef uint8_t[:, ::1] open
    cdef dict moving
    cdef dict panels

    def __cinit__(self, uint8_t[:, ::1] open not None):
        self.open, self.moving, self.panels = open, {}, {}

    def add(self, int column, int row, Node panel not None, bint spans_x):
        if not (0 <= row < self.open.shape[0] and 0 <= column < self.open.shape[1]):
            raise BadValueError("the door is outside the grid")
        self.panels[column, row] = panel, spans_x

    def slide(self, tuple cell, double target, double each_tick):
        cdef int column, row
        column, row = cell
        if cell not in self.panels or not 0.0 <= target <= 1.0:
            raise BadValueError(f"there is no door at {cell}, or the target is not from 0 to 1")
        at = self.moving[cell][0] if cell in self.moving else self.open[row, column] / 255.0
        self.moving[cell] = [at, target, fabs(finite(each_tick, "the speed"))]

    def advance(self):
        cdef double at, target, step
        cdef int column, row
        cdef Node panel
        if not self.moving:
            return ()
        for cell, motion in list(self.moving.items()):
            (column, row), (at, target, step), (panel, spans_x) = cell, motion, self.panels[cell]
            at = motion[0] = target if fabs(target - at) <= step + 1e-9 else at + (step if target > at else -step)
            self.open[row, column] = <uint8_t>(at * 255.0 + 0.5)
            if panel.nodes is not None and spans_x:
                panel.changing().pose.position.x = column + 0.5 + self.open[row, column] / 255.0
            elif panel.nodes is not None:
                panel.changing().pose.position.z = row + 0.5 + self.open[row, column] / 255.0
            if at == target:
                del self.moving[cell]
        return ()
