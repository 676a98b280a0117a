# A grid in the first person: one ray for each column of the screen, then a sweep that fills the blocks.
#
# Like an opaque triangle, it writes depth and texel addresses, and leaves the rest to `resolve`.
from libc.stdint cimport int32_t

from pyengine.core.base.elementary cimport atan2_radians, sincos_radians
from pyengine.core.base.linear cimport V3, add, scaled
from pyengine.core.render.canvas cimport Canvas, REPEAT, TextureData
from pyengine.core.render.drawing cimport NO_TEXTURE, WHITE
from pyengine.core.render.grid_rays cimport GridData, Hit, Paint, cast_ray
from pyengine.core.base.wide cimport *

cdef enum:
    COLUMNS = 512  # at a time

ctypedef struct Columns:
    float depth[COLUMNS]  # of the wall, perpendicular to the screen, which keeps walls straight
    float q[COLUMNS]
    float ray_x[COLUMNS]
    float ray_z[COLUMNS]
    int32_t address[COLUMNS]  # of the top texel of the wall's column
    float texels_high[COLUMNS]
    int32_t texel_stride[COLUMNS]
    int32_t color[COLUMNS]


cdef inline TextureData texture_of(const Canvas* canvas, Paint paint) noexcept nogil:
    """With no texture, one whose only texel is the white one."""
    cdef TextureData white = TextureData(-4, 1, 1, 1, False, REPEAT, REPEAT, 0, 0)
    return white if paint.texture == NO_TEXTURE else canvas.textures[paint.texture]


cdef inline int32_t tint_flag(Paint paint) noexcept nogil:
    return TINTED if paint.color != WHITE or paint.texture == NO_TEXTURE else 0


cdef void cast_columns(const Painter* p, int first, int count, Columns* out) noexcept nogil:
    cdef const GridData* grid = p.scene.grid
    cdef V3 ray, eye = p.scene.view_to_world.origin
    cdef double across, sine, cosine, half = p.canvas.width / 2.0, half_angle = atan2_radians(half, p.lens.focal)
    cdef TextureData texture
    cdef Paint paint
    cdef Hit hit
    cdef int i, column
    for i in range(count):
        across = (first + i + 0.5 - half) / p.lens.focal
        if grid.even_angles:
            sincos_radians((first + i + 0.5 - half) / half * half_angle, &sine, &cosine)
            across = sine / cosine
        ray = add(p.scene.view_to_world.z, scaled(p.scene.view_to_world.x, across))
        hit = cast_ray(grid, eye.x, eye.z, ray.x, ray.z, p.lens.far)
        paint = grid.walls[grid.cells[hit.row * grid.width + hit.column] if hit.distance < 1e30 else 0][hit.side]
        texture = texture_of(p.canvas, paint)
        out.depth[i], out.ray_x[i], out.ray_z[i] = min(max(hit.distance, 1e-6), 1e30), ray.x, ray.z
        out.q[i] = max(<float>1.0 / out.depth[i], p.canvas.cleared_to)
        column = min(max(<int>(hit.u * texture.width), 0), texture.width - 1)
        out.address[i] = texture.base + texture.width + 3 + column | tint_flag(paint)
        out.texels_high[i], out.texel_stride[i], out.color[i] = texture.height, texture.width + 2, paint.color


cdef inline vf column_floats(const float* values) noexcept nogil:
    return as_float(load_block(<const int32_t*>values, 0))


cdef inline void fill_row(const Painter* p, const Columns* columns, int first, int count, int y) noexcept nogil:
    cdef Canvas canvas = p.canvas[0]
    cdef V3 eye = p.scene.view_to_world.origin
    cdef float height = eye.y, start_x = (eye.x - <int>eye.x) * 65536.0, start_z = (eye.z - <int>eye.z) * 65536.0
    cdef vf rise = (splat(canvas.height / 2.0 - 0.5) - to_float(block_rows() + y)) / splat(p.lens.focal)
    cdef vi looks_up = less(splat(0.0), rise)
    cdef vf level_depth = pickf(looks_up, splat(1.0 - height), splat(height)) / absf(rise), depth, down
    cdef vf level_q = maxf(splat(1.0) / level_depth, splat(canvas.cleared_to))
    # Of the floor or the ceiling; a block on the horizon has both.
    cdef Paint above = p.scene.grid.ceiling, below = p.scene.grid.floor
    cdef TextureData upper = texture_of(&canvas, above), lower = texture_of(&canvas, below)
    cdef vi size = pick(looks_up, splati(upper.width | upper.height << 16), splati(lower.width | lower.height << 16))
    cdef vi strides = (size + 2) << 16 | 1, level_color = pick(looks_up, splati(above.color), splati(below.color))
    cdef vi base = pick(looks_up, splati(upper.base + upper.width + 3 | tint_flag(above)),
                        splati(lower.base + lower.width + 3 | tint_flag(below)))
    cdef vf reach = level_depth * splat(65536.0)
    cdef vi on_wall, uv, row, address = splati(0)
    cdef int i = 0, block
    while i < count:
        depth = column_floats(columns.depth + i)
        on_wall = less(depth, level_depth)
        block = block_at(&canvas, first + i, y)
        if any_sign(~on_wall):
            uv = join16(rounded(column_floats(columns.ray_x + i) * reach + start_x),
                        rounded(column_floats(columns.ray_z + i) * reach + start_z))
            address = base + dot16(mulhi16(uv, size), strides)
        if any_sign(on_wall):
            down = minf(maxf(splat(1.0 - height) - rise * depth, splat(0.0)), splat(0.99999))
            row = truncated(down * column_floats(columns.texels_high + i))
            row = dot16(row, load_block(columns.texel_stride + i, 0))
            address = pick(on_wall, load_block(columns.address + i, 0) + row, address)
        storef(canvas.depth + block, maxf(column_floats(columns.q + i), level_q))
        storei(canvas.addresses + block, address)
        if any_sign(address):  # some are tinted
            storei(canvas.color + block, pick(on_wall, load_block(columns.color + i, 0), level_color))
        i += BLOCK_W


cdef void paint_grid(Painter* p) noexcept nogil:
    """It writes every pixel's depth, so nothing needs clearing first."""
    cdef Columns columns
    cdef int y, count, first = p.left
    while first < p.right:
        count, y = min(p.right - first, <int>COLUMNS), 0
        cast_columns(p, first, count, &columns)
        while y < p.canvas.rows:
            fill_row(p, &columns, first, count, y)
            y += BLOCK_H
        first += COLUMNS
    mark_strip(p, p.canvas.covered)
