# Numbers of ten types in strided memory: reading, converting and copying them.

cdef enum:
    UINT8, INT8, UINT16, INT16, UINT32, INT32, UINT64, INT64, FLOAT32, FLOAT64
    BATCH = 256  # numbers that are converted at once, through doubles

cdef tuple TYPES = ("uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64", "float32", "float64")
cdef const char* FORMATS = b"B\0b\0H\0h\0I\0i\0Q\0q\0f\0d"
cdef int[10] SIZES = [1, 1, 2, 2, 4, 4, 8, 8, 4, 8]
cdef double[10] LEAST = [0, -128, 0, -32768, 0, -2.0 ** 31, 0, -2.0 ** 63, -FLT_MAX, -DBL_MAX]
cdef double[10] MOST = [255, 127, 65535, 32767, 2.0 ** 32 - 1, 2.0 ** 31 - 1, 2.0 ** 64 - 2048, 2.0 ** 63 - 1024,
                        FLT_MAX, DBL_MAX]


cdef extern from *:
    """
    #define PE_EACH_TYPE(DO) switch (type) { \
        case 0: DO(uint8_t) case 1: DO(int8_t) case 2: DO(uint16_t) case 3: DO(int16_t) case 4: DO(uint32_t) \
        case 5: DO(int32_t) case 6: DO(uint64_t) case 7: DO(int64_t) case 8: DO(float) default: DO(double) }
    #define PE_LOAD(T) for (; count--; at += stride) { T v; memcpy(&v, at, sizeof v); *values++ = v; } break;
    #define PE_STORE(T) for (; count--; at += stride) *(T*)at = (T)*values++; break;
    #define PE_MOVE(T) for (; count--; to += to_stride, at += stride) memcpy(to, at, sizeof(T)); break;
    static void pe_load(int type, const char* at, Py_ssize_t stride, Py_ssize_t count, double* values) {
        PE_EACH_TYPE(PE_LOAD)
    }
    static void pe_store(int type, char* at, Py_ssize_t stride, Py_ssize_t count, const double* values) {
        PE_EACH_TYPE(PE_STORE)
    }
    static void pe_move(int type, char* to, Py_ssize_t to_stride, const char* at, Py_ssize_t stride, Py_ssize_t count) {
        PE_EACH_TYPE(PE_MOVE)
    }
    """
    void _load "pe_load"(int type, const char* at, Py_ssize_t stride, Py_ssize_t count, double* values) nogil
    void _store "pe_store"(int type, char* at, Py_ssize_t stride, Py_ssize_t count, const double* values) nogil
    void _move "pe_move"(int type, char* to, Py_ssize_t to_stride, const char* at, Py_ssize_t stride,
                         Py_ssize_t count) nogil


cdef Py_ssize_t _count(const Strided* s) noexcept nogil:
    cdef Py_ssize_t count = 1
    cdef int k
    for k in range(s.axes):
        count *= s.shape[k]
    return count


cdef void _pack_strides(Strided* s) noexcept nogil:
    cdef Py_ssize_t stride = SIZES[s.type]
    cdef int k
    for k in range(s.axes - 1, -1, -1):
        s.strides[k], stride = stride, stride * max(s.shape[k], 1)


cdef bint _is_packed(const Strided* s) noexcept nogil:
    cdef Strided packed = s[0]
    cdef int k
    _pack_strides(&packed)
    for k in range(s.axes):
        if s.shape[k] > 1 and s.strides[k] != packed.strides[k]:
            return not _count(s)
    return True


cdef Strided _item(const Strided* s, Py_ssize_t index) noexcept nogil:
    """Along the first axis."""
    cdef Strided item = s[0]
    cdef int k
    item.data, item.axes = s.data + index * s.strides[0], s.axes - 1
    for k in range(item.axes):
        item.shape[k], item.strides[k] = s.shape[k + 1], s.strides[k + 1]
    return item


cdef void _swap_axes(Strided* s, int a, int b) noexcept nogil:
    s.shape[a], s.shape[b], s.strides[a], s.strides[b] = s.shape[b], s.shape[a], s.strides[b], s.strides[a]


cdef void _copy_run(const Strided* to, Py_ssize_t to_stride, const Strided* source, Py_ssize_t stride,
                    Py_ssize_t count) noexcept nogil:
    """A number that does not fit a whole type is cut to its range, and NaN becomes the least."""
    cdef double values[BATCH]
    cdef Py_ssize_t i, n, done = 0
    if to.type == source.type:
        if stride == to_stride == SIZES[to.type]:
            memcpy(to.data, source.data, count * stride)
        else:
            _move(to.type, to.data, to_stride, source.data, stride, count)
        return
    while done < count:
        n = min(count - done, <Py_ssize_t>BATCH)
        _load(source.type, source.data + done * stride, stride, n, values)
        for i in range(n if to.type < FLOAT32 else 0):
            values[i] = min(values[i], MOST[to.type]) if values[i] > LEAST[to.type] else LEAST[to.type]
        _store(to.type, to.data + done * to_stride, to_stride, n, values)
        done += n


cdef void _copy(Strided to, Strided source) noexcept nogil:
    """They have one shape, and do not overlap."""
    cdef Py_ssize_t i, count = _count(&to)
    if not count:
        return
    if _is_packed(&to) and _is_packed(&source):
        _copy_run(&to, SIZES[to.type], &source, SIZES[source.type], count)
    elif to.axes == 1:
        _copy_run(&to, to.strides[0], &source, source.strides[0], count)
    else:
        if to.axes == 2 and to.shape[1] < min(to.shape[0], 8):  # a few long runs, not many short ones
            _swap_axes(&to, 0, 1)
            _swap_axes(&source, 0, 1)
        for i in range(to.shape[0]):
            _copy(_item(&to, i), _item(&source, i))


cdef double _largest(Strided s, double sign) noexcept nogil:
    """Of the numbers times `sign`. It is NaN if any is."""
    cdef double values[BATCH]
    cdef double most = -INFINITY, value
    cdef Py_ssize_t i, n, done = 0, count = _count(&s), stride = s.strides[0] if s.axes == 1 else SIZES[s.type]
    if s.axes > 1 and not _is_packed(&s):
        for i in range(s.shape[0]):
            value = _largest(_item(&s, i), sign)
            most = value if value > most or value != value else most
        return most
    while done < count:
        n = min(count - done, <Py_ssize_t>BATCH)
        _load(s.type, s.data + done * stride, stride, n, values)
        for value in values[:n]:
            if value != value:
                return value
            most = max(most, sign * value)
        done += n
    return most


cdef Py_ssize_t _first_misfit(const Strided* packed, int type) noexcept nogil:
    cdef double values[BATCH]
    cdef Py_ssize_t i, n, done = 0, count = _count(packed) if packed.type != type or type >= FLOAT32 else 0
    while done < count:
        n = min(count - done, <Py_ssize_t>BATCH)
        _load(packed.type, packed.data + done * SIZES[packed.type], SIZES[packed.type], n, values)
        for i in range(n):
            if not LEAST[type] <= values[i] <= MOST[type] or type < FLOAT32 <= packed.type and values[i] % 1.0:
                return done + i
        done += n
    return -1
