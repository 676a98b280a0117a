"""What every kernel checks of an image."""
from libc.stdint cimport uint8_t

cdef enum:
    LONGEST_SIDE = 1 << 14


cdef inline int check_rgba(const uint8_t[:, :, ::1] image) except -1:
    if image.shape[2] != 4 or not (0 < image.shape[0] <= LONGEST_SIDE and 0 < image.shape[1] <= LONGEST_SIDE):
        raise ValueError(f"the image must be RGBA, with sides from 1 to {<int>LONGEST_SIDE}")
    return 0
