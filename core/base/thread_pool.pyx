"""Threads that each take one part of a job. They run no Python, and start when they are first needed.

The caller takes back any part that its worker has not begun. So a job never waits for a thread to wake, and is
still done where threads cannot start or, after a fork, are gone.
"""
cimport cython
from cpython.pythread cimport (WAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock,
                               PyThread_release_lock, PyThread_start_new_thread)

from os import getpid

cdef enum:
    IDLE, ASLEEP, POSTED, WORKING, DISMISSED, GONE

cdef enum:
    PATIENCE = 500  # turns of about a microsecond before sleeping; to wake takes as long as a small frame


cdef long rests = 0  # a worker that sees this change stops waiting for a job, and sleeps


def rest():
    shared_swap(&rests, rests + 1 & 0xFFFF)


cdef void _work(void* argument) noexcept nogil:
    cdef Worker* worker = <Worker*>argument
    cdef int waited = 0
    cdef long state = IDLE, rested = 0
    while state != DISMISSED:
        state = shared_read(&worker.state)
        if state == POSTED and shared_change(&worker.state, POSTED, WORKING):
            rested = shared_read(&rests)
            worker.job(worker.context, worker.part)
            shared_swap(&worker.state, IDLE)
            waited = 0
        elif waited < PATIENCE and shared_read(&rests) == rested:
            give_way()
            waited += 1
        elif shared_change(&worker.state, IDLE, ASLEEP):
            PyThread_acquire_lock(worker.alarm, WAIT_LOCK)
            waited = 0
    shared_swap(&worker.state, GONE)


cdef void _tell(Worker* worker, long state) noexcept nogil:
    if shared_swap(&worker.state, state) == ASLEEP:
        PyThread_release_lock(worker.alarm)


@cython.final
@cython.no_gc
cdef class ThreadPool:
    def __cinit__(self):
        self.process = getpid()

    def __dealloc__(self):
        cdef int i
        if self.hired == 0 or self.process != getpid():
            return
        for i in range(self.hired):
            _tell(&self.workers[i], DISMISSED)
        for i in range(self.hired):
            while shared_read(&self.workers[i].state) != GONE:
                give_way()
            PyThread_free_lock(self.workers[i].alarm)

    cdef bint _hire(self) noexcept:
        cdef Worker* worker = &self.workers[self.hired]
        worker.state, worker.part, worker.alarm = IDLE, self.hired + 1, PyThread_allocate_lock()
        if worker.alarm == NULL:
            return False
        PyThread_acquire_lock(worker.alarm, WAIT_LOCK)
        if PyThread_start_new_thread(_work, worker) == -1:
            PyThread_free_lock(worker.alarm)
            return False
        self.hired += 1
        return True

    cdef void run(self, Job job, void* context, int parts) noexcept:
        """A part goes to the same thread each time, in whose cache its data still is."""
        cdef Worker* worker
        cdef int part
        for part in range(1, parts):
            if part > self.hired and not self._hire():
                break
            worker = &self.workers[part - 1]
            worker.job, worker.context = job, context
            _tell(worker, POSTED)
        job(context, 0)
        for part in range(1, parts):
            if part > self.hired or shared_change(&self.workers[part - 1].state, POSTED, IDLE):
                job(context, part)
        for part in range(1, min(parts, self.hired + 1)):
            while shared_read(&self.workers[part - 1].state) == WORKING:
                give_way()
