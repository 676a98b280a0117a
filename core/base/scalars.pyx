# cython: binding=False, always_allow_keywords=False
"""The portable elementary functions, for scripts."""
from pyengine.core.base.elementary cimport atan2_radians, exponential, sincos_radians
from pyengine.core.base.vectors cimport finite


def sin(double x):
    cdef double sine, cosine
    sincos_radians(finite(x, "x"), &sine, &cosine)
    return sine


def cos(double x):
    cdef double sine, cosine
    sincos_radians(finite(x, "x"), &sine, &cosine)
    return cosine


def atan2(double y, double x, /):
    return atan2_radians(finite(y, "y"), finite(x, "x"))


def exp(double x):
    return finite(exponential(finite(x, "x")), "exp(x)")
