"""Picks the widest build of the kernels that this CPU runs; PYENGINE_SIMD overrides the choice."""
from cpython.pycapsule cimport PyCapsule_GetPointer

from pyengine.core.base.dispatch cimport Kernels

import os
from importlib import import_module
from importlib.util import find_spec

from pyengine.errors import PlatformError


cdef extern from "cpu.h":
    int widest_vectors()

cdef const Kernels* _kernels
cdef str _name


cdef const Kernels* active_kernels() noexcept nogil:
    return _kernels


def available():
    names = ("avx512", "avx2", "sse2", "neon", "wasm", "scalar")[widest_vectors():]
    return [name for name in names if find_spec(f"pyengine.core.render.kernels_{name}")]


def active():
    return _name


def select(str name):
    global _kernels, _name
    if name not in available():
        raise PlatformError(f"PYENGINE_SIMD is {name!r}; this machine runs {', '.join(available())}")
    table = import_module(f"pyengine.core.render.kernels_{name}").table
    _kernels, _name = <const Kernels*>PyCapsule_GetPointer(table, b"pyengine.kernels"), name


select(os.environ.get("PYENGINE_SIMD") or available()[0])
