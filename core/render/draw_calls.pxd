"""How many calls a device makes for a batch: a run of draws with one mesh and one material."""
from pyengine.core.render.drawing cimport Draw

cdef enum:
    MOST_BATCHED_VERTICES = 64  # a 3DS transforms about so many in the time of one lit draw call


cdef inline int own_calls(const Draw* draw) noexcept nogil:
    return max(draw.parts.count, 1) if draw.state.mesh else 1


cdef inline bint is_batched_by_cpu(const Draw* draw, bint instancing) noexcept nogil:
    """With no instancing, the CPU transforms a crowd's small meshes into one buffer."""
    return (not instancing and draw.owner < 0 and draw.state.mesh != NULL
            and draw.state.mesh.vertices <= MOST_BATCHED_VERTICES)


cdef inline int added_calls(const Draw* draw, bint instancing, bint* shared) noexcept nogil:
    """`shared` is whether the batch has a call that others can join. It starts false."""
    if instancing or is_batched_by_cpu(draw, instancing):
        if shared[0]:
            return 0
        shared[0] = True
    return own_calls(draw)
