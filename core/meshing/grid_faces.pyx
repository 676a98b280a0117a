"""Where a grid map's walls and floor meet. A quad's corners are top left, top right, bottom left, bottom right."""
from libc.stdint cimport uint8_t

from pyengine.core.base.linear cimport V3, v3

from pyengine.core.base.arrays import zeros
from pyengine.errors import BadValueError

cdef enum:
    FLOOR = 0
    NOTHING = 254
    DOOR = 255
    TILE = 16  # cells; longer quads would lose precision in their UVs
    LONGEST_SIDE = 1 << 13


cdef inline uint8_t _cell(const uint8_t[:, ::1] cells, Py_ssize_t column, Py_ssize_t row) noexcept nogil:
    return cells[row, column] if 0 <= row < cells.shape[0] and 0 <= column < cells.shape[1] else <uint8_t>NOTHING


cdef inline bint _is_walkable(uint8_t cell) noexcept nogil:
    return cell == FLOOR or cell == DOOR


def count_faces(const uint8_t[:, ::1] cells not None):
    cdef Py_ssize_t row, column, count = 0
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            count += _is_walkable(cells[row, column]) != _is_walkable(cells[max(row - 1, 0), column])
            count += _is_walkable(cells[row, column]) != _is_walkable(cells[row, max(column - 1, 0)])
    return count


def first_open_floor(const uint8_t[:, ::1] cells not None):
    cdef Py_ssize_t row, column
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            if cells[row, column] == FLOOR and (
                    _cell(cells, column - 1, row) == NOTHING or _cell(cells, column + 1, row) == NOTHING
                    or _cell(cells, column, row - 1) == NOTHING or _cell(cells, column, row + 1) == NOTHING):
                return column, row
    return None


cdef inline uint8_t _face(const uint8_t[:, ::1] cells, int side, int line, int along) noexcept nogil:
    """The kind of wall that is seen there, or FLOOR for none."""
    cdef int behind = line + (1 if side == 0 or side == 3 else -1)
    cdef uint8_t kind = cells[along, line] if side & 1 else cells[line, along]
    cdef uint8_t viewer = _cell(cells, behind, along) if side & 1 else _cell(cells, along, behind)
    return kind if kind != DOOR and _is_walkable(viewer) else <uint8_t>FLOOR


cdef void _wall_quad(int side, int line, int start, int end, V3* corners, float* uvs) noexcept nogil:
    cdef int k, along, at = line + (side == 0 or side == 3)
    for k in range(4):
        along = end if k % 2 == (side < 2) else start
        corners[k] = v3(at, k < 2, along) if side & 1 else v3(along, k < 2, at)
        uvs[2 * k], uvs[2 * k + 1] = (end - start) * (k % 2), k // 2


cdef void _walk_walls(const uint8_t[:, ::1] cells, int side, int* slots, V3* corners, float* uvs) noexcept nogil:
    """Each kind's quads go on from its slot. With nowhere to put them, this only counts."""
    cdef int line, start, end, length = cells.shape[0] if side & 1 else cells.shape[1]
    cdef uint8_t kind
    for line in range(cells.shape[1] if side & 1 else cells.shape[0]):
        end = 0
        while end < length:
            kind, start, end = _face(cells, side, line, end), end, end + 1
            while end < length and end % TILE and _face(cells, side, line, end) == kind:
                end += 1
            if kind != FLOOR:
                if corners:
                    _wall_quad(side, line, start, end, corners + 4 * slots[kind], uvs + 8 * slots[kind])
                slots[kind] += 1


def wall_quads(const uint8_t[:, ::1] cells not None, int side):
    if not 0 <= side < 4 or max(cells.shape[0], cells.shape[1]) > LONGEST_SIDE:
        raise BadValueError("a wall has four sides, and a grid is at most 8,192 cells across")
    cdef int[256] slots = [0] * 256
    cdef int kind, total = 0
    _walk_walls(cells, side, slots, NULL, NULL)
    spans = {}
    for kind in range(256):
        if slots[kind]:
            spans[kind] = slice(4 * total, 4 * (total + slots[kind]))
        slots[kind], total = total, total + slots[kind]
    positions, uvs = zeros("float64", 4 * total, 3), zeros("float32", 4 * total, 2)
    cdef double[:, ::1] corners = positions
    cdef float[:, ::1] places = uvs
    _walk_walls(cells, side, slots, <V3*>&corners[0, 0], &places[0, 0])
    return {number: (positions[span], uvs[span]) for number, span in spans.items()}


def level_quads(int width, int height, bint ceiling):
    if not (0 < width <= LONGEST_SIDE and 0 < height <= LONGEST_SIDE):
        raise BadValueError("a grid is 1 to 8,192 cells across")
    cdef int across = (width + TILE - 1) // TILE, count = 4 * across * ((height + TILE - 1) // TILE), i, left, top
    positions, uvs = zeros("float64", count, 3), zeros("float32", count, 2)
    cdef double[:, ::1] corners = positions
    cdef float[:, ::1] places = uvs
    for i in range(count):
        left, top = i // 4 % across * TILE, i // 4 // across * TILE
        places[i, 0] = min(width - left, <int>TILE) if i & 1 else 0
        places[i, 1] = min(height - top, <int>TILE) if (i >> 1 & 1) != ceiling else 0
        (<V3*>&corners[i, 0])[0] = v3(left + places[i, 0], ceiling, top + places[i, 1])
    return positions, uvs
