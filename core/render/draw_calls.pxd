"""How many calls a device makes for a run of draws with one mesh and one material."""
from pyengine.core.render.drawing cimport ALONE, Draw, OPENS, PassData

cdef enum:
    MOST_BATCHED_VERTICES = 64  # a 3DS transforms about so many in the time of one lit draw call


cdef inline int own_calls(const Draw* draw) noexcept nogil:
    return max(draw.parts.count, 1) if draw.state.mesh else 1


cdef inline bint _joins_packets(const PassData* scene, const Draw* draw) noexcept nogil:
    """A console's CPU transforms every vertex anyway, so a crowd of small meshes is one loop with no buffer."""
    return (scene.retro.console and draw.owner < 0 and draw.state.mesh != NULL
            and draw.state.mesh.vertices <= MOST_BATCHED_VERTICES)


cdef inline int added_calls(const PassData* scene, const Draw* draw, bint instancing, bint* shared) noexcept nogil:
    """`shared` is whether the run has a call that others can join. It starts false."""
    if not instancing and draw.batching != ALONE:
        return draw.batching == OPENS
    if instancing or _joins_packets(scene, draw):
        if shared[0]:
            return 0
        shared[0] = True
    return own_calls(draw)
