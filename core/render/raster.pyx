"""The software renderer's memory: its screens and its textures. The kernels draw on them."""
cimport cython
from libc.math cimport NAN
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memmove

from pyengine.core.base.dispatch cimport Kernels
from pyengine.core.base.memory cimport reserve
from pyengine.core.base.simd cimport active_kernels
from pyengine.core.base.thread_pool cimport MOST_THREADS, ThreadPool, shared_read, shared_swap
from pyengine.core.render.canvas cimport (CLAMP, Canvas, LONGEST_SIDE, LONGEST_TABLE, MIRROR, REPEAT, Strip, TILE_H,
                                          TILE_W, TextureData, column_words)
from pyengine.core.render.drawing cimport Draw, NO_TEXTURE, PassData, WHITE
from pyengine.core.render.passes cimport Pass
from pyengine.core.render.texture_layout cimport add_squares, copy_with_border, is_white, texel_count

from pyengine.core.base.arrays import aligned, full
from pyengine.errors import BadValueError

cdef enum:  # work is counted in pixels
    TRIANGLE_WORK = 8
    SLICE_PIXELS = 100_000  # about what a core's own cache holds
    SLICE_WORK = 16  # for each triangle: with fewer pixels, going over the meshes again costs more than it saves
    STRIP_WORK = 10_000  # less is done sooner than it is handed over

cdef enum:
    CREEP = 4  # pixels a frame
    OVERREAD = 3 * (4096 + 2)  # texels before and after a texture that the blocks of a blit may load
    MOST_SPARES = 16
    MOST_TEXELS = 1 << 29  # an address has no more bits
    MOST_SQUARES = 256 * 256
    OPAQUE = -0x1000000

ctypedef struct Painting:
    const Kernels* kernels
    Canvas* canvas
    PassData* scene
    Strip strips[MOST_THREADS]
    long finished[MOST_THREADS + 1]
    bint overtaken[MOST_THREADS]  # by the strip on its right


cdef void _paint_strip(void* context, int part) noexcept nogil:
    cdef Painting* painting = <Painting*>context
    painting.kernels.paint_strip(painting.canvas, painting.scene, &painting.strips[part])
    painting.overtaken[part] = shared_read(&painting.finished[part + 1])
    shared_swap(&painting.finished[part], True)


cdef object _aligned(Py_ssize_t size, void* address):
    """Zeroed bytes that start on a cache line. Stores where at `address`."""
    block = aligned("uint8", size)
    cdef uint8_t[::1] view = block
    (<void**>address)[0] = &view[0]
    return block


@cython.final
cdef class Screen:
    cdef Canvas canvas
    cdef object buffers, image
    cdef int32_t* rows  # of the image
    cdef int64_t last_pixels  # covered in the last picture, as a guess at the next
    cdef int shifts[MOST_THREADS + 1]  # of the borders between strips, from even shares, in pixels

    def __cinit__(self, int width, int height):
        if not (0 < width <= LONGEST_SIDE and 0 < height <= LONGEST_SIDE):
            raise BadValueError(f"each side of a screen is 1 to {<int>LONGEST_SIDE}, got {width} x {height}")
        cdef Canvas* canvas = &self.canvas
        canvas.width, canvas.height = width, height
        canvas.stride, canvas.rows = width + TILE_W - 1 & -TILE_W, height + TILE_H - 1 & -TILE_H
        canvas.tile_pitch = canvas.rows // TILE_H + 1
        cdef Py_ssize_t columns = canvas.stride // TILE_W
        cdef Py_ssize_t size = 4 * columns * column_words(canvas), tiles = columns * canvas.tile_pitch
        self.buffers = (_aligned(size, &canvas.color), _aligned(size, &canvas.depth), _aligned(size, &canvas.addresses),
                        _aligned(tiles, &canvas.covered), _aligned(tiles, &canvas.painted),
                        _aligned(size, &canvas.filters), _aligned(4 * LONGEST_TABLE, &canvas.table))
        image = _aligned(4 * canvas.stride * canvas.rows, &self.rows)
        self.image = image.reshape(canvas.rows, canvas.stride, 4)[:height, :width]

    def __dealloc__(self):
        free(self.canvas.packets)
        free(self.canvas.spare)

    cdef int border(self, int number, int strips) noexcept:
        cdef int columns = self.canvas.stride // TILE_W, most = (columns // strips - 1) // 2
        cdef int shift = min(max(self.shifts[number] >> 4, -most), most) if 0 < number < strips else 0
        return (columns * number // strips + shift) * TILE_W

    cdef void balance(self, const bint* overtaken, int strips) noexcept:
        """Each border creeps into the strip that finished later, be its picture harder or its core slower."""
        cdef int i, most = self.canvas.stride // strips // 2
        for i in range(1, strips):
            self.shifts[i] = min(max(self.shifts[i] + (-CREEP if overtaken[i - 1] else CREEP), -most), most)


@cython.final
cdef class Rasteriser:
    cdef const Kernels* kernels  # kept, since the layout of the screens depends on them
    cdef tuple screens
    cdef dict spares  # by size: for a pass that is not a whole screen
    cdef readonly int strips_used  # by the last pass
    cdef int threads
    cdef bint always_splits
    cdef ThreadPool workers
    cdef Painting painting
    cdef list scratch_blocks
    cdef int64_t* counts  # each strip's pixels
    cdef int count_room
    cdef int32_t* texels
    cdef TextureData* textures  # a free one has no levels
    cdef int texel_count, texel_room, texture_count, texture_room

    def __cinit__(self, sizes, int threads=1, bint always_splits=False):
        if not 1 <= threads <= MOST_THREADS:
            raise BadValueError(f"the software renderer takes 1 to {<int>MOST_THREADS} threads, got {threads}")
        self.kernels, self.screens = active_kernels(), tuple([Screen(*size) for size in sizes])
        self.threads, self.always_splits, self.workers, self.spares = threads, always_splits, ThreadPool(), {}
        self.scratch_blocks = [_aligned(self.kernels.scratch_bytes, &self.painting.strips[i].scratch)
                               for i in range(threads)]
        reserve(&self.texels, &self.texel_room, OVERREAD, 4)
        self.texels[0], self.texels[1], self.texel_count = WHITE, WHITE, OVERREAD

    def __dealloc__(self):
        free(self.texels)
        free(self.textures)
        free(self.counts)

    def load_texture(self, levels, bint bilinear, tuple wrap not None=("repeat", "repeat")):
        cdef const uint8_t[:, :, ::1] image
        cdef int level, handle = 0
        height, width = levels[0].shape[:2] if levels else (0, 0)
        if not (0 < min(width, height) >> max(len(levels) - 1, 0) and max(width, height) <= LONGEST_SIDE):
            raise BadValueError(f"a texture cannot be {width} x {height} with {len(levels)} levels")
        wrap_u, wrap_v = [{"repeat": REPEAT, "clamp": CLAMP, "mirror": MIRROR}[each] for each in wrap]
        cdef TextureData texture = TextureData(self.texel_count, width, height, len(levels), bilinear, wrap_u, wrap_v,
                                               0, 0)
        texture.size = texel_count(&texture)
        while handle < self.texture_count and self.textures[handle].levels:
            handle += 1
        reserve(&self.textures, &self.texture_room, handle + 1, sizeof(TextureData))
        if texture.base + 2 * <Py_ssize_t>texture.size > MOST_TEXELS:
            raise MemoryError("the software renderer holds 2 GiB of textures at most")
        reserve(&self.texels, &self.texel_room, texture.base + texture.size + OVERREAD, 4)
        for level in range(texture.levels):
            image = levels[level]
            if (image.shape[0], image.shape[1], image.shape[2]) != (height >> level, width >> level, 4):
                raise BadValueError(f"level {level} must be RGBA, half the size of the one before")
            copy_with_border(&texture, level, <const int32_t*>&image[0, 0, 0], self.texels)
        if bilinear and width * height <= MOST_SQUARES and is_white(&texture, self.texels):
            reserve(&self.texels, &self.texel_room, texture.base + 2 * texture.size + OVERREAD, 4)
            add_squares(&texture, self.texels)
        self.textures[handle] = texture
        self.texture_count = max(self.texture_count, handle + 1)
        self.texel_count += texture.size
        return handle

    def unload_texture(self, int handle):
        self._check_texture(handle)
        if handle == NO_TEXTURE:
            return
        cdef int i, base = self.textures[handle].base, size = self.textures[handle].size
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

    cdef Screen _screen(self, int number):
        if not 0 <= number < len(self.screens):
            raise BadValueError(f"there is no screen {number}")
        return self.screens[number]

    cdef Screen _screen_for(self, Pass scene):
        cdef Screen screen = self._screen(scene.screen)
        cdef const PassData* data = &scene.data
        if data.texture == NO_TEXTURE and not (0 <= data.left <= screen.canvas.width - data.width
                                               and 0 <= data.top <= screen.canvas.height - data.height):
            raise BadValueError("the pass does not fit on its screen")
        if data.texture != NO_TEXTURE or data.width != screen.canvas.width or data.height != screen.canvas.height:
            size = data.width, data.height
            screen = self.spares[size] = self.spares.pop(size, None) or Screen(*size)
            if len(self.spares) > MOST_SPARES:
                del self.spares[next(iter(self.spares))]
        screen.canvas.texels, screen.canvas.textures = self.texels, self.textures
        return screen

    cdef int _cut_strips(self, Pass scene, Screen screen, int count) except -1:
        """Side by side, since scenes spread along the horizon: the shares are about even, and few things are in two."""
        cdef int i, columns, slices, pitch = scene.data.draw_count + 16  # a cache line apart
        cdef Strip* strip
        cdef int64_t worthwhile = screen.last_pixels // (SLICE_WORK * count * (scene.triangles + 1))
        reserve(&self.counts, &self.count_room, <Py_ssize_t>count * pitch, sizeof(int64_t))
        for i in range(count):
            strip = &self.painting.strips[i]
            strip.left, strip.right = screen.border(i, count), screen.border(i + 1, count)
            columns = (strip.right - strip.left) // TILE_W
            slices = 1 + min(columns * TILE_W * screen.canvas.rows // SLICE_PIXELS, worthwhile)
            strip.slice_width, strip.pixels = (columns + slices - 1) // slices * TILE_W, self.counts + i * pitch + 1
            self.painting.finished[i] = False
        return 0

    cdef int _strips_for(self, Pass scene, Screen screen) noexcept:
        cdef int64_t work = scene.triangles * TRIANGLE_WORK + screen.last_pixels
        cdef int most = 1 if scene.data.retro.compared else min(self.threads, screen.canvas.stride // TILE_W)
        if scene.data.grid:
            work += scene.data.width * scene.data.height
        return most if self.always_splits else min(max(work // STRIP_WORK, 1), most)

    cdef int _paint(self, Pass scene, Screen screen) except -1:
        """With the GIL held, so that no thread of the game's frees what is being read."""
        cdef Canvas* canvas = &screen.canvas
        cdef PassData* data = &scene.data
        cdef int i, k, count = self._strips_for(scene, screen)
        cdef int64_t pixels, total = 0
        self._cut_strips(scene, screen, 1)
        self.kernels.prepare_pass(canvas, data, self.painting.strips)
        self._cut_strips(scene, screen, count)
        self.painting.kernels, self.painting.canvas, self.painting.scene = self.kernels, canvas, data
        self.workers.run(_paint_strip, &self.painting, count)
        for i in range(-1, data.draw_count):
            pixels = 0
            for k in range(count):
                pixels += self.painting.strips[k].pixels[i]
            (&data.quad_pixels if i < 0 else &data.draws[i].pixels)[0] = pixels
            total += pixels
        if data.has_world:
            screen.last_pixels = total
            screen.balance(self.painting.overtaken, count)
        self.strips_used, data.was_shared = count, count > 1
        return 0

    def draw(self, Pass scene not None):
        cdef int i
        for i in range(scene.data.batch_count if scene.data.has_world else 0):
            self._check_texture(scene.data.ordered[scene.data.batches[i].first].state.texture)
        if scene.data.has_world and scene.data.grid:
            self._check_texture(scene.data.grid.floor.texture)
            self._check_texture(scene.data.grid.ceiling.texture)
            for i in range(256 * 4):
                if scene.data.grid.walls[i // 4][i % 4].texture != NO_TEXTURE:
                    self._check_texture(scene.data.grid.walls[i // 4][i % 4].texture)
        for i in range(scene.data.quad_count):
            self._check_texture(scene.data.quads[i].texture)
        cdef Screen screen = self._screen_for(scene)
        self._paint(scene, screen)
        if scene.data.texture != NO_TEXTURE:
            self._copy_to_texture(screen, scene.data.texture)
        elif screen is not self.screens[scene.screen]:
            self.kernels.paste(&self._screen(scene.screen).canvas, &screen.canvas, scene.data.left, scene.data.top)

    cdef int _copy_to_texture(self, Screen screen, int handle) except -1:
        self._check_texture(handle)
        cdef TextureData* texture = &self.textures[handle]
        cdef int x, y, width = screen.canvas.width
        if (texture.width, texture.height) != (width, screen.canvas.height):
            raise BadValueError("the pass is for a texture of another size")
        self.kernels.read_rows(&screen.canvas, screen.rows)
        for y in range(texture.height):
            for x in range(width):
                screen.rows[y * width + x] = screen.rows[y * screen.canvas.stride + x] | OPAQUE
        copy_with_border(texture, 0, screen.rows, self.texels)
        texture.squares = 0
        return 0

    def read(self, int number):
        cdef Screen screen = self._screen(number)
        self.kernels.read_rows(&screen.canvas, screen.rows)
        return screen.image

    def project(self, Pass scene not None, int number):
        if not (scene.data.has_world and 0 <= number < scene.data.draw_count
                and scene.data.ordered[number].state.mesh and scene.data.ordered[number].state.owner):
            raise BadValueError(f"draw {number} is not a mesh of this pass")
        cdef const Draw* draw = scene.data.ordered[number]
        geometry = (<object>draw.state.owner).geometry
        result = full(NAN, "float32", len(geometry.sources), 3)
        cdef float[:, ::1] out = result
        cdef Screen screen = self._screen_for(scene)
        self.kernels.project_draw(&screen.canvas, &scene.data, self.painting.strips, draw, &out[0, 0])
        return result
