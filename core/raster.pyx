"""The software renderer's memory: its screens and its textures. core/kernels draws on them."""
cimport cython
from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memmove

from pyengine.core.canvas cimport Canvas, LONGEST_SIDE, LONGEST_TABLE, TextureData, level_row
from pyengine.core.dispatch cimport Kernels
from pyengine.core.drawing cimport Draw, NO_TEXTURE, WHITE
from pyengine.core.memory cimport reserve
from pyengine.core.passes cimport Pass
from pyengine.core.simd cimport active_kernels

import numpy as np

from pyengine.errors import BadValueError


cdef object _aligned(Py_ssize_t size, void* address):
    """Zeroed bytes that start on a cache line. Stores where at `address`."""
    block = np.zeros(size + 64, np.uint8)
    block = block[-block.ctypes.data % 64:][:size]
    cdef uint8_t[::1] view = block
    (<void**>address)[0] = &view[0]
    return block


cdef inline Py_ssize_t _texel_count(const TextureData* texture) noexcept nogil:
    cdef int last = texture.levels - 1
    return <Py_ssize_t>(texture.width + 2) * (level_row(texture.height, last) + (texture.height >> last) + 2)


cdef void _copy_with_border(const int32_t* image, int width, int height, int32_t* out, int stride) noexcept nogil:
    cdef const int32_t* row
    cdef int y
    for y in range(height + 2):
        row = image + (y + height - 1) % height * width
        memcpy(out + 1, row, 4 * width)
        out[0], out[width + 1] = row[width - 1], row[0]
        out += stride


@cython.final
cdef class Screen:
    cdef Canvas canvas
    cdef object buffers
    cdef readonly object pixels

    def __cinit__(self, int width, int height):
        if not (0 < width <= LONGEST_SIDE and 0 < height <= LONGEST_SIDE):
            raise BadValueError(f"each side of a screen is 1 to {<int>LONGEST_SIDE}, got {width} x {height}")
        cdef Canvas* canvas = &self.canvas
        canvas.width, canvas.height = width, height
        canvas.stride, canvas.rows = (width + 3) & ~3, (height + 1) & ~1
        cdef Py_ssize_t size = 4 * canvas.stride * canvas.rows
        color = _aligned(size, &canvas.color)
        self.buffers = (color, _aligned(size, &canvas.depth), _aligned(size, &canvas.addresses),
                        _aligned(4 * LONGEST_TABLE, &canvas.table))
        self.pixels = color.reshape(canvas.rows, canvas.stride, 4)[:height, :width]

    def __dealloc__(self):
        free(self.canvas.packets)
        free(self.canvas.spare)


@cython.final
cdef class Rasteriser:
    cdef const Kernels* kernels  # kept, since the layout of the screens depends on them
    cdef readonly tuple screens
    cdef object scratch_block
    cdef void* scratch
    cdef int32_t* texels
    cdef TextureData* textures  # a free one has no levels
    cdef int texel_count, texel_room, texture_count, texture_room

    def __cinit__(self, sizes):
        self.kernels, self.screens = active_kernels(), tuple([Screen(*size) for size in sizes])
        self.scratch_block = _aligned(self.kernels.scratch_bytes, &self.scratch)
        reserve(&self.texels, &self.texel_room, 1, 4)
        self.texels[0], self.texel_count = WHITE, 1

    def __dealloc__(self):
        free(self.texels)
        free(self.textures)

    def load_texture(self, list levels not None, bint bilinear):
        cdef const uint8_t[:, :, ::1] image
        cdef int level, handle = 0
        height, width = np.shape(levels[0])[:2] if levels else (0, 0)
        if not (0 < min(width, height) >> max(len(levels) - 1, 0) and max(width, height) <= LONGEST_SIDE):
            raise BadValueError(f"a texture cannot be {width} x {height} with {len(levels)} levels")
        cdef TextureData texture = TextureData(self.texel_count, width, height, len(levels), bilinear)
        while handle < self.texture_count and self.textures[handle].levels:
            handle += 1
        reserve(&self.textures, &self.texture_room, handle + 1, sizeof(TextureData))
        reserve(&self.texels, &self.texel_room, texture.base + _texel_count(&texture), 4)
        for level in range(texture.levels):
            image = levels[level]
            if (image.shape[0], image.shape[1], image.shape[2]) != (height >> level, width >> level, 4):
                raise BadValueError(f"level {level} must be RGBA, half the size of the one before")
            _copy_with_border(<const int32_t*>&image[0, 0, 0], image.shape[1], image.shape[0],
                              self.texels + texture.base + level_row(height, level) * (texture.width + 2),
                              texture.width + 2)
        self.textures[handle] = texture
        self.texture_count = max(self.texture_count, handle + 1)
        self.texel_count += _texel_count(&texture)
        return handle

    def unload_texture(self, int handle):
        self._check_texture(handle)
        if handle == NO_TEXTURE:
            return
        cdef int i, base = self.textures[handle].base, size = _texel_count(&self.textures[handle])
        self.textures[handle].levels = 0
        self.texel_count -= size
        memmove(self.texels + base, self.texels + base + size, 4 * <size_t>(self.texel_count - base))
        for i in range(self.texture_count):
            if self.textures[i].base > base:
                self.textures[i].base -= size

    cdef int _check_texture(self, int handle) except -1:
        if handle != NO_TEXTURE and not (0 <= handle < self.texture_count and self.textures[handle].levels):
            raise BadValueError(f"texture {handle} is not loaded")
        return 0

    cdef Canvas* _canvas_for(self, Pass scene) except NULL:
        if not 0 <= scene.screen < len(self.screens):
            raise BadValueError(f"there is no screen {scene.screen}")
        cdef Canvas* canvas = &(<Screen>self.screens[scene.screen]).canvas
        if scene.data.width != canvas.width or scene.data.height != canvas.height:
            raise BadValueError("the pass is for a screen of another size")
        canvas.texels, canvas.textures, canvas.scratch = self.texels, self.textures, self.scratch
        return canvas

    def draw(self, Pass scene not None):
        cdef int i
        for i in range(scene.data.batch_count if scene.data.has_world else 0):
            self._check_texture(scene.data.ordered[scene.data.batches[i].first].look.texture)
        if scene.data.has_world and scene.data.grid:
            self._check_texture(scene.data.grid.floor.texture)
            self._check_texture(scene.data.grid.ceiling.texture)
            for i in range(256 * 4):
                if scene.data.grid.walls[i // 4][i % 4].texture != NO_TEXTURE:
                    self._check_texture(scene.data.grid.walls[i // 4][i % 4].texture)
        for i in range(scene.data.quad_count):
            self._check_texture(scene.data.quads[i].texture)
        self.kernels.paint_pass(self._canvas_for(scene), &scene.data)  # with the GIL, so no thread frees what it reads

    def project(self, Pass scene not None, int number):
        if not (scene.data.has_world and 0 <= number < scene.data.draw_count
                and scene.data.ordered[number].look.mesh and scene.data.ordered[number].look.owner):
            raise BadValueError(f"draw {number} is not a mesh of this pass")
        cdef const Draw* draw = scene.data.ordered[number]
        geometry = (<object>draw.look.owner).geometry
        result = np.full((len(geometry.sources), 3), np.nan, np.float32)
        cdef float[:, ::1] out = result
        self.kernels.project_draw(self._canvas_for(scene), &scene.data, draw, &out[0, 0])
        return result
