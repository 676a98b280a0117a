"""Trades the states of two `random.Random`s. `getstate` and `setstate` cost as much as the tick of a whole race."""
from libc.string cimport memcpy

from _random import Random

cdef enum:
    MOST_BYTES = 4096

cdef Py_ssize_t FIRST = object.__basicsize__, SIZE = Random.__basicsize__ - FIRST  # an index and 624 words
assert SIZE <= MOST_BYTES


def swap(first, second):
    if not (issubclass(type(first), Random) and issubclass(type(second), Random)) or first is second:
        raise TypeError("only two different Randoms can be swapped")
    cdef char spare[MOST_BYTES]
    memcpy(spare, <char*><void*>first + FIRST, SIZE)
    memcpy(<char*><void*>first + FIRST, <char*><void*>second + FIRST, SIZE)
    memcpy(<char*><void*>second + FIRST, spare, SIZE)
    first.gauss_next, second.gauss_next = second.gauss_next, first.gauss_next
