"""Typed memory with a shape: what the kernels take and give. It has views and copies, and no arithmetic.

NumPy would be half of a game's memory and start-up time. A script that wants it gets a NumPy view of the same memory.
"""
cimport cython
from cpython.buffer cimport (PyBUF_C_CONTIGUOUS, PyBUF_FORMAT, PyBUF_ND, PyBUF_RECORDS_RO, PyBUF_STRIDES,
                             PyBUF_WRITABLE, PyBuffer_Release, PyObject_CheckBuffer, PyObject_GetBuffer)
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.number cimport PyNumber_Index
from cpython.sequence cimport PySequence_Check
from libc.float cimport DBL_MAX, FLT_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uintptr_t
from libc.string cimport memcpy, strchr

from pyengine.base.loading import loading, observers as _observers
from pyengine.errors import BadValueError

include "strided.pxi"


cdef int _type_of(dtype) except -1:
    if dtype not in TYPES:
        raise BadValueError(f"an array cannot hold {dtype!r}")
    return TYPES.index(dtype)


cdef Strided _packed(int type, tuple shape) except *:
    """With no memory yet."""
    cdef Strided s
    cdef double size = 8.0
    cdef int k
    if len(shape) > MOST_AXES:
        raise BadValueError(f"cannot have the shape {shape}, which has more than {<int>MOST_AXES} axes")
    s.data, s.type, s.axes = NULL, type, len(shape)
    for k in range(s.axes):
        s.shape[k] = shape[k]
        size *= max(s.shape[k], 1)
        if s.shape[k] < 0 or size >= <double>(<size_t>-1 >> 1):
            raise BadValueError(f"cannot have the shape {shape}")
    _pack_strides(&s)
    return s


cdef tuple _shape(const Strided* s):
    return tuple([s.shape[k] for k in range(s.axes)])


cdef Array _allocated(Strided s):
    """Zeros. The pages of a large one take no memory until they are written."""
    cdef Array array = Array.__new__(Array)
    _pack_strides(&s)
    s.data = <char*>PyMem_Calloc(max(_count(&s), 1), SIZES[s.type])
    if s.data == NULL:
        raise MemoryError()
    array.at = s
    return array


cdef object _as_python(Strided s):
    cdef double value
    if s.axes:
        return [_as_python(_item(&s, i)) for i in range(s.shape[0])]
    _load(s.type, s.data, 0, 1, &value)
    return value if s.type >= FLOAT32 else int(value)


@cython.final
@cython.no_gc
cdef class Array:
    def __cinit__(self):
        self.at.axes = 1  # and no length

    def __dealloc__(self):
        if self.owner is None:
            PyMem_Free(self.at.data)

    def __getbuffer__(self, Py_buffer* view, int flags):
        if flags & PyBUF_WRITABLE and self.readonly:
            raise BufferError("the array is read-only")
        if not _is_packed(&self.at) and (flags & PyBUF_STRIDES != PyBUF_STRIDES
                                         or flags & PyBUF_C_CONTIGUOUS == PyBUF_C_CONTIGUOUS):
            raise BufferError("the array is a view with gaps; copy it")
        view.obj, view.buf, view.readonly = self, self.at.data, self.readonly
        view.itemsize, view.len = SIZES[self.at.type], _count(&self.at) * SIZES[self.at.type]
        view.format = <char*>FORMATS + 2 * self.at.type if flags & PyBUF_FORMAT else NULL
        view.ndim, view.shape, view.strides, view.suboffsets, view.internal = 1, NULL, NULL, NULL, NULL
        if flags & PyBUF_ND:
            view.ndim, view.shape = self.at.axes, self.at.shape
        if flags & PyBUF_STRIDES == PyBUF_STRIDES:
            view.strides = self.at.strides

    @property
    def dtype(self):
        return TYPES[self.at.type]

    @property
    def shape(self):
        return _shape(&self.at)

    @property
    def strides(self):
        return tuple([self.at.strides[k] for k in range(self.at.axes)])

    @property
    def size(self):
        return _count(&self.at)

    @property
    def nbytes(self):
        return _count(&self.at) * SIZES[self.at.type]

    @property
    def address(self):
        return <uintptr_t>self.at.data

    def __len__(self):
        if not self.at.axes:
            raise TypeError("a single number has no length")
        return self.at.shape[0]

    def __repr__(self):
        return f"<Array of {self.dtype}, {self.shape}>"

    def __reduce__(self):
        return over, (self.tobytes() if self.readonly else bytearray(self.tobytes()), self.dtype, *self.shape)

    cdef Array _view(self, const Strided* part):
        cdef Array view = Array.__new__(Array)
        view.at, view.owner, view.readonly = part[0], self if self.owner is None else self.owner, self.readonly
        if _is_packed(part):
            _pack_strides(&view.at)
        return view

    cdef Strided _select(self, key) except *:
        cdef tuple keys = key if type(key) is tuple else (key,)
        cdef Strided part = self.at
        cdef Py_ssize_t first, stop, step, length
        cdef int k
        if len(keys) > self.at.axes:
            raise IndexError(f"too many indices for the shape {self.shape}")
        part.axes = 0
        for k in range(self.at.axes):
            first, step, length = 0, 1, self.at.shape[k]
            if k < len(keys) and type(keys[k]) is not slice:
                first = PyNumber_Index(keys[k])
                if not -length <= first < length:
                    raise IndexError(f"index {first} is outside the shape {self.shape}")
                part.data += (first + length if first < 0 else first) * self.at.strides[k]
                continue
            if k < len(keys):
                first, stop, step = keys[k].indices(length)
                length = len(range(first, stop, step))
            part.data += first * self.at.strides[k] if length else 0
            part.shape[part.axes], part.strides[part.axes] = length, self.at.strides[k] * (step if length > 1 else 1)
            part.axes += 1
        return part

    def __getitem__(self, key):
        cdef Strided part = self._select(key)
        return self._view(&part) if part.axes else _as_python(part)

    def __setitem__(self, key, values):
        if self.readonly:
            raise BadValueError("the array is read-only")
        cdef Strided part = self._select(key)
        cdef Array given = values if type(values) is Array else array_of(values)
        if (given if given.owner is None else given.owner) is (self if self.owner is None else self.owner):
            given = given.copy()
        cdef Strided source = part
        cdef int k, lacking = part.axes - given.at.axes
        source.data, source.type = given.at.data, given.at.type
        if lacking < 0 or given.shape != _shape(&part)[lacking:]:
            raise BadValueError(f"the shape {given.shape} does not fit {_shape(&part)}")
        for k in range(part.axes):
            source.strides[k] = 0 if k < lacking else given.at.strides[k - lacking]
        _copy(part, source)

    def transposed(self):
        cdef Strided swapped = self.at
        if swapped.axes < 2:
            raise BadValueError(f"the shape {self.shape} has no two axes to swap")
        _swap_axes(&swapped, 0, 1)
        return self._view(&swapped)

    def reshape(self, *shape):
        cdef Array packed = self.packed()
        if -1 in shape:
            known = _packed(UINT8, tuple([side for side in shape if side != -1]))
            shape = tuple([self.size // max(_count(&known), 1) if side == -1 else side for side in shape])
        cdef Strided s = _packed(self.at.type, shape)
        if _count(&s) != _count(&self.at):
            raise BadValueError(f"the shape {self.shape} cannot become {shape}")
        s.data = packed.at.data
        return packed._view(&s)

    def frozen(self):
        cdef Array view = self._view(&self.at)
        view.readonly = True
        return view

    def packed(self):
        return self if _is_packed(&self.at) else self.copy()

    def copy(self, dtype=None):
        cdef Strided s = self.at
        s.type = s.type if dtype is None else _type_of(dtype)
        cdef Array result = _allocated(s)
        _copy(result.at, self.at)
        return result

    def take(self, const int32_t[:] rows not None):
        cdef Array packed = self.packed(), result = zeros(self.dtype, rows.shape[0], *self.shape[1:])
        cdef Py_ssize_t i, count = len(self), size = _count(&self.at) // max(count, 1) * SIZES[self.at.type]
        for i in range(rows.shape[0]):
            if not 0 <= rows[i] < count:
                raise IndexError(f"row {rows[i]} is outside the shape {self.shape}")
            memcpy(result.at.data + i * size, packed.at.data + rows[i] * size, size)
        return result

    cdef double _extreme(self, double sign) except? 0:
        if not _count(&self.at):
            raise BadValueError("an empty array has no least or greatest number")
        return sign * _largest(self.at, sign)

    def min(self):
        return self._extreme(-1.0) if self.at.type >= FLOAT32 else int(self._extreme(-1.0))

    def max(self):
        return self._extreme(1.0) if self.at.type >= FLOAT32 else int(self._extreme(1.0))

    def first_misfit(self, dtype):
        cdef Array packed = self.packed()
        cdef Py_ssize_t index = _first_misfit(&packed.at, _type_of(dtype))
        return None if index < 0 else index // (_count(&self.at) // self.at.shape[0] if self.at.axes else 1)

    def tolist(self):
        return _as_python(self.at)

    def tobytes(self):
        cdef Array packed = self.packed()
        return packed.at.data[:packed.nbytes] if packed.nbytes else b""

    def numpy(self):
        import numpy

        if not _observers:  # scripts ask in every tick
            return numpy.asarray(self)
        with loading("library", "numpy"):
            return numpy.asarray(self)


def zeros(dtype, *shape):
    return _allocated(_packed(_type_of(dtype), shape))


def full(value, dtype, *shape):
    result = zeros(dtype, *shape)
    result[()] = value
    return result


def aligned(dtype, *shape):
    cdef Strided s = _packed(_type_of(dtype), shape)
    cdef Array block = zeros("uint8", _count(&s) * SIZES[s.type] + 64)
    s.data = block.at.data + (-<uintptr_t>block.at.data & 63)
    return block._view(&s)


def over(memory, dtype, *shape):
    cdef Array array = Array.__new__(Array)
    cdef Strided s = _packed(_type_of(dtype), shape)
    array.owner = memoryview(memory).cast("B") if _count(&s) else memoryview(b"")  # while it lives, nothing can resize
    cdef const unsigned char[::1] view = array.owner
    if view.shape[0] != _count(&s) * SIZES[s.type]:
        raise BadValueError(f"{view.shape[0]} bytes are not {dtype} in the shape {shape}")
    s.data = <char*>&view[0]
    array.at, array.readonly = s, memoryview(memory).readonly
    return array.copy() if <uintptr_t>s.data % SIZES[s.type] else array


def concatenate(arrays, int axis=0):
    arrays = [<Array?>each for each in arrays if each is not None]
    first = arrays[0]
    if not 0 <= axis < len(first.shape) or len({(a.shape[:axis], a.shape[axis + 1:]) for a in arrays}) > 1:
        raise BadValueError(f"the shapes {[each.shape for each in arrays]} cannot be joined along axis {axis}")
    ends = [0]
    for each in arrays:
        ends.append(ends[len(ends) - 1] + each.shape[axis])
    result = zeros(first.dtype, *first.shape[:axis], ends[len(arrays)], *first.shape[axis + 1:])
    for each, start, end in zip(arrays, ends, ends[1:]):
        result[(slice(None),) * axis + (slice(start, end),)] = each
    return result


def array_of(values, dtype=None, Py_ssize_t most=1 << 28):
    cdef Array result = _from_buffer(values, most)
    if result is None:
        result = _from_sequences(values, most)
    return result if dtype is None or dtype == result.dtype else result.copy(dtype)


cdef int _check_count(double count, Py_ssize_t most) except -1:
    if count > most:
        raise OverflowError(f"has {int(count):,} numbers, and the limit is {most:,}")
    return 0


cdef int _type_in(const Py_buffer* view) noexcept:
    """-1 if an array cannot hold it."""
    cdef const char* format = view.format + (view.format[0] != 0 and strchr(b"@=<", view.format[0]) != NULL)
    cdef int type
    for type in range(10 if format[0] and not format[1] else 0):
        if SIZES[type] == view.itemsize and strchr(b"fd" if type >= FLOAT32 else b"bhilq" if type & 1 else b"BHILQ",
                                                   format[0]):
            return type
    return -1


cdef inline bint _is_plain_sequence(values) except -1:
    """As a Vec3 is, which must not import NumPy."""
    return PySequence_Check(values) and not hasattr(values, "ndim")


cdef Array _from_buffer(values, Py_ssize_t most):
    """None if it is neither a buffer nor one of NumPy's array-likes."""
    cdef Py_buffer view
    cdef Strided source
    cdef Array result
    cdef int k
    if type(values) in (list, tuple, float, int) or isinstance(values, bytes):
        return None
    if hasattr(values, "__array_interface__") or hasattr(values, "__array__") and not _is_plain_sequence(values):
        import numpy

        values = numpy.asarray(values)
        _check_count(values.size, most)
        if values.dtype.kind not in "iuf":
            raise TypeError(f"must hold numbers, got {values.dtype}")
        if values.dtype.name not in TYPES or not values.dtype.isnative:
            values = values.astype(values.dtype.name if values.dtype.name in TYPES else "float64")
    elif not PyObject_CheckBuffer(values):
        return None
    PyObject_GetBuffer(values, &view, PyBUF_RECORDS_RO)
    try:
        if _type_in(&view) < 0:
            raise TypeError(f"must hold numbers, got a {type(values).__name__} of {view.format.decode()!r}")
        source = _packed(_type_in(&view), tuple([view.shape[k] for k in range(view.ndim)]))
        _check_count(_count(&source), most)
        result, source.data = _allocated(source), <char*>view.buf
        for k in range(source.axes if view.strides else 0):
            source.strides[k] = view.strides[k]
        _copy(result.at, source)
        return result
    finally:
        PyBuffer_Release(&view)


cdef inline bint _has_rows(values) except -1:
    return PySequence_Check(values) and not isinstance(values, (str, bytes)) and getattr(values, "ndim", 1)


cdef enum:  # what has been read
    TRUTH = 1
    WHOLE = 2
    REAL = 4


cdef Array _from_sequences(values, Py_ssize_t most):
    shape, first, count = (), values, 1.0
    while _has_rows(first) and len(shape) <= MOST_AXES:
        shape, count = shape + (len(first),), count * len(first)
        _check_count(count, most)
        first = first[0] if count else 0
    cdef Array result = _allocated(_packed(FLOAT64, shape))
    cdef int kinds = _read(values, result.at)
    if kinds == TRUTH:
        raise TypeError("must hold numbers, got bool")
    return result.copy("int64") if kinds and not kinds & REAL and result.first_misfit("int64") is None else result


cdef int _read(values, Strided to) except -1:
    cdef Array given
    cdef int kinds = 0
    cdef Py_ssize_t i
    if type(values) is float or type(values) is int or type(values) is bool:
        if to.axes:
            raise BadValueError("has rows that differ in length")
        if type(values) is int and values.bit_length() > 1023:
            raise OverflowError("has a number that is too large")
        (<double*>to.data)[0] = values
        return REAL if type(values) is float else WHOLE if type(values) is int else TRUTH
    given = _from_buffer(values, max(_count(&to), 1 << 16))
    if given is not None:
        if given.shape != _shape(&to):
            raise BadValueError("has rows that differ in length")
        _copy(to, given.at)
        return REAL if given.at.type >= FLOAT32 else WHOLE
    if not _has_rows(values):
        if not isinstance(values, (int, float)):
            raise TypeError(f"must hold numbers, got {type(values).__name__}")
        return _read(float(values) if isinstance(values, float) else int(values), to)
    if not to.axes or len(values) != to.shape[0]:
        raise BadValueError("has rows that differ in length")
    for i in range(to.shape[0]):
        kinds |= _read(values[i], _item(&to, i))
    return kinds
