"""The wide types of wide.h. Cython takes them for scalars, so their operators pass straight to C.

Set a struct's `vi` fields one by one: its constructor makes Cython write a conversion that cannot compile.
"""
from libc.stdint cimport int32_t


cdef extern from "wide.h" nogil:
    ctypedef float vf
    ctypedef int vi

    enum:
        LANES
        BLOCK_W  # one vector holds a block of BLOCK_W x BLOCK_H pixels
        BLOCK_H

    vf loadf(const void* p)
    vi loadi(const void* p)
    void storef(void* p, vf v)
    void storei(void* p, vi v)
    vf splat(float x)
    vi splati(int32_t x)
    vi lane_numbers()
    vi block_columns()  # each lane's place in a block
    vi block_rows()
    vi by_row(const vi* rows, int first)  # for a block, from a lane for each row
    void prefetch(const void* p)
    vi gather(const int32_t* p, vi index)
    void gather_pairs(const int32_t* p, vi index, vi* pair)  # and the word after each
    vi load_block(const int32_t* p, int stride)  # from an image stored in rows
    void store_block(int32_t* p, int stride, vi v)
    void load_quads(const void* p, vi index, vi* q)  # lane n of q[k] = word index[n] + k
    void load_triples(const void* p, vi* q)  # the same, where index[n] is 3n
    void store_quads(void* p, vi a, vi b, vi c, vi d)  # word 4n + k = lane n of the k-th vector

    vi as_int(vf v)  # the same bits
    vf as_float(vi v)
    vf to_float(vi v)
    vi truncated(vf v)  # out of range, some integer
    vi rounded(vf v)  # ties to even

    # A condition is a lane's sign bit. Comparisons set all the bits.
    vi less(vf a, vf b)
    vi lessi(vi a, vi b)
    vi equali(vi a, vi b)
    int signs(vi v)  # bit n is lane n's condition
    bint any_sign(vi v)
    int count_signs(vi v)
    int lane_sum(vi v)
    int store_where(vi sign, vi v, int32_t* out)  # side by side; returns how many, but may write all LANES
    void store_if(void* p, vi sign, vi v)  # elsewhere it may write what was there
    vi pick(vi sign, vi a, vi b)  # a where the condition holds, else b
    vf pickf(vi sign, vf a, vf b)

    vf minf(vf a, vf b)
    vf maxf(vf a, vf b)
    vi mini(vi a, vi b)
    vi maxi(vi a, vi b)
    vf absf(vf v)
    vf root(vf v)

    # A lane as two unsigned 16-bit halves.
    vi join16(vi low, vi high)
    vi mullo16(vi a, vi b)
    vi mulhi16(vi a, vi b)
    vi dot16(vi a, vi b)  # the sum of both products; here the halves are signed
    vi mix16(vi a, vi b, vi shares)  # of halves up to 255, by b's shares of 256; rounded
    vi high_bytes(vi v)  # each half shifted right by 8
    vi high_bits(vi v)  # by 15

    # A lane as four bytes. These two saturate.
    vi add_bytes(vi a, vi b)
    vi pack_bytes(vi r, vi g, vi b, vi a)
    vi modulate(vi a, vi b)  # their products over 255, exactly rounded
    vi mix_corners(const vi* above, const vi* below, vi across, vi down)  # pairs, by shares under 256 in the low halves
