from libc.stdint cimport int32_t


cdef int check_triangles(const double[:, ::1] positions, const int32_t[:, ::1] triangles) except -1
