"""The table of wide kernels. Arrays that they sweep are padded to whole vectors."""
from libc.stdint cimport int32_t

from pyengine.core.render.canvas cimport Canvas, Strip
from pyengine.core.render.drawing cimport Boxes, Draw, PassData, Planes

ctypedef struct SwarmStep:
    # Each tick: velocity = (velocity + pull) x keep. A particle's own pull and keep are the first
    # value plus the second times a byte of its seed.
    float dt
    float pull[3]
    float pull_step[3]
    float keep, keep_step

ctypedef struct Swarm:
    float* position[3]
    float* velocity[3]
    int32_t* seed
    int32_t* dies  # the tick at which it does
    int count

ctypedef struct Kernels:
    # The culls write the numbers of what may be visible, in order, and return how many.
    int (*cull_boxes)(const Planes* planes, const Boxes* boxes, int count, int32_t* out) noexcept nogil
    int (*cull_points)(const Planes* planes, const float* xyz, int count, int32_t* out) noexcept nogil
    bint (*all_finite)(const float* values, Py_ssize_t count) noexcept nogil
    void (*move_particles)(Swarm* swarm, const SwarmStep* motion, bint backwards) noexcept nogil
    void (*remove_dead)(Swarm* swarm, int32_t tick) noexcept nogil
    # A pass is prepared once, with a strip as wide as the canvas. Then its strips may be painted at the same time.
    void (*prepare_pass)(Canvas* canvas, PassData* scene, const Strip* whole) noexcept nogil
    void (*paint_strip)(Canvas* canvas, PassData* scene, const Strip* strip) noexcept nogil
    void (*read_rows)(const Canvas* canvas, int32_t* out) noexcept nogil
    void (*paste)(Canvas* canvas, const Canvas* picture, int left, int top) noexcept nogil
    void (*project_draw)(Canvas* canvas, PassData* scene, const Strip* whole, const Draw* draw,
                         float* out) noexcept nogil
    size_t scratch_bytes
