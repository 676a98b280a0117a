"""Gives memory that was freed back to the system."""

cdef extern from *:
    """
    #include <stdlib.h>
    #ifdef __GLIBC__
    #include <malloc.h>
    #else
    #define malloc_trim(pad) ((void)0)
    #endif
    """
    void malloc_trim(size_t pad)


def return_free_memory():
    malloc_trim(0)
