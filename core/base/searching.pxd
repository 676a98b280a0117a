"""Look-up in a sorted table."""


cdef inline int last_at_most(const double* values, int count, double limit) noexcept nogil:
    """Where the last of `count` rising values that is not over `limit` stands; 0 if they all are."""
    cdef int low = 0, high = count, middle
    while high - low > 1:
        middle = (low + high) // 2
        if values[middle] <= limit:
            low = middle
        else:
            high = middle
    return low
