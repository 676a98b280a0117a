cimport cython
from cpython.pythread cimport PyThread_type_lock


cdef extern from "thread_pool.h" nogil:
    void give_way()
    long shared_read(long* state)
    long shared_swap(long* state, long value)
    bint shared_change(long* state, long old, long new)

cdef enum:
    MOST_THREADS = 16

ctypedef void (*Job)(void* context, int part) noexcept nogil

ctypedef struct Worker:
    long state
    Job job
    void* context
    int part
    PyThread_type_lock alarm  # held, so that taking it is going to sleep
    char apart[128]  # keeps each state on a cache line of its own


@cython.final
cdef class ThreadPool:
    cdef Worker workers[MOST_THREADS - 1]
    cdef int hired
    cdef object process

    cdef void run(self, Job job, void* context, int parts) noexcept
    cdef bint _hire(self) noexcept
