"""Arrays that grow to their high-water mark and stay there, so a steady game allocates nothing."""
from libc.stdlib cimport realloc

cdef enum:
    MOST_ITEMS = 1 << 28


cdef inline int reserve(void* array, int* capacity, Py_ssize_t needed, size_t item) except -1 nogil:
    """`array` is the address of the pointer. If this raises, the array is as it was."""
    if needed <= capacity[0]:
        return 0
    cdef void* grown = NULL
    cdef size_t count = needed + needed // 2 + 16
    if needed <= MOST_ITEMS and count <= (<size_t>-1) // item:
        grown = realloc((<void**>array)[0], count * item)
    if grown == NULL:
        raise MemoryError()
    (<void**>array)[0], capacity[0] = grown, <int>count
    return 0


cdef inline Py_ssize_t padded(Py_ssize_t count) noexcept nogil:
    """Rounded up to whole vectors of the widest kind."""
    return (count + 15) & ~15
