/* Wide types: vf holds LANES floats and vi LANES 32-bit integers. wide.pxd documents each function.
 *
 * Arithmetic uses the compiler's own vector operators, so a kernel reads like scalar code and, with
 * PE_SCALAR, is scalar code. Every body gives the same bits for finite inputs.
 */
#include <math.h>
#include <stdint.h>
#include <string.h>

#if defined(__GNUC__)
/* Kernels pass constant flags to `cdef inline` functions to get one loop for each mix of features. */
#undef CYTHON_INLINE
#define CYTHON_INLINE inline __attribute__((always_inline))
#endif
#define WIDE static CYTHON_INLINE

#if defined(PE_AVX512)
enum { LANES = 16, BLOCK_W = 4, BLOCK_H = 4 };
#elif defined(PE_AVX2)
enum { LANES = 8, BLOCK_W = 4, BLOCK_H = 2 };
#elif defined(PE_SCALAR)
enum { LANES = 1, BLOCK_W = 1, BLOCK_H = 1 };
#else
enum { LANES = 4, BLOCK_W = 4, BLOCK_H = 1 };
#endif

#if defined(PE_SCALAR)
typedef float vf;
typedef int32_t vi;
#else
typedef float vf __attribute__((vector_size(4 * LANES)));
typedef int32_t vi __attribute__((vector_size(4 * LANES)));
#endif

WIDE vf loadf(const void *p) { vf v; memcpy(&v, p, sizeof v); return v; }
WIDE vi loadi(const void *p) { vi v; memcpy(&v, p, sizeof v); return v; }
WIDE void storef(void *p, vf v) { memcpy(p, &v, sizeof v); }
WIDE void storei(void *p, vi v) { memcpy(p, &v, sizeof v); }
WIDE vi as_int(vf v) { return loadi(&v); }
WIDE vf as_float(vi v) { return loadf(&v); }
WIDE vf splat(float x) { return x - (vf){0}; }
WIDE vi splati(int32_t x) { return x - (vi){0}; }
WIDE vi lane_numbers(void) {
    static const int32_t n[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return loadi(n);
}
WIDE vi block_columns(void) { return lane_numbers() & (BLOCK_W - 1); }
WIDE vi block_rows(void) { return lane_numbers() >> 2; } /* BLOCK_W is 4, or LANES 1 */

#if defined(PE_SCALAR)

#define LO(v) ((uint32_t)(v) & 0xFFFF)
#define HI(v) ((uint32_t)(v) >> 16)
WIDE vf to_float(vi v) { return (float)v; }
WIDE vi truncated(vf v) { return fabsf(v) < 2147483648.0f ? (vi)v : INT32_MIN; }
WIDE vi rounded(vf v) { return truncated(rintf(v)); }
WIDE vi less(vf a, vf b) { return -(a < b); }
WIDE vi lessi(vi a, vi b) { return -(a < b); }
WIDE vi equali(vi a, vi b) { return -(a == b); }
WIDE int signs(vi v) { return v < 0; }
WIDE vi pick(vi sign, vi a, vi b) { return sign < 0 ? a : b; }
WIDE vf minf(vf a, vf b) { return a < b ? a : b; }
WIDE vf maxf(vf a, vf b) { return a > b ? a : b; }
WIDE vf root(vf v) { return sqrtf(v); }
WIDE vi join16(vi lo, vi hi) { return (vi)(LO(lo) | LO(hi) << 16); }
WIDE vi mullo16(vi a, vi b) { return join16(LO(a) * LO(b), HI(a) * HI(b)); }
WIDE vi mulhi16(vi a, vi b) { return join16(LO(a) * LO(b) >> 16, HI(a) * HI(b) >> 16); }
WIDE vi dot16(vi a, vi b) { return (int16_t)a * (int16_t)b + (a >> 16) * (b >> 16); }
WIDE vi high_bytes(vi v) { return v >> 8 & 0x00FF00FF; }
WIDE vi high_bits(vi v) { return v >> 15 & 0x00010001; }
WIDE vi add_bytes(vi a, vi b) {
    uint32_t sum = 0;
    for (int k = 0; k < 32; k += 8) {
        uint32_t byte = (a >> k & 255) + (b >> k & 255);
        sum |= (byte > 255 ? 255 : byte) << k;
    }
    return (vi)sum;
}
WIDE vi gather(const int32_t *p, vi index) { return p[index]; }
WIDE void load_quads(const void *p, vi index, vi *q) { memcpy(q, (const int32_t *)p + index, 16); }
WIDE void store_quads(void *p, vi a, vi b, vi c, vi d) { vi q[4] = {a, b, c, d}; memcpy(p, q, 16); }

#else

WIDE vf to_float(vi v) { return __builtin_convertvector(v, vf); }
WIDE vi less(vf a, vf b) { return a < b; }
WIDE vi lessi(vi a, vi b) { return a < b; }
WIDE vi equali(vi a, vi b) { return a == b; }
typedef uint16_t v16 __attribute__((vector_size(4 * LANES)));
WIDE vi mullo16(vi a, vi b) { return (vi)((v16)a * (v16)b); }
WIDE vi high_bytes(vi v) { return (vi)((v16)v >> 8); }
WIDE vi high_bits(vi v) { return (vi)((v16)v >> 15); }

#endif
#if defined(PE_AVX512) || defined(PE_AVX2) || defined(PE_SSE2)

#include <immintrin.h>
#if defined(PE_AVX512)
#define X86(name) _mm512_##name
typedef __m512i xi;
#elif defined(PE_AVX2)
#define X86(name) _mm256_##name
typedef __m256i xi;
#else
#define X86(name) _mm_##name
typedef __m128i xi;
#endif
WIDE vi truncated(vf v) { return (vi)X86(cvttps_epi32)(v); }
WIDE vi rounded(vf v) { return (vi)X86(cvtps_epi32)(v); }
WIDE vf minf(vf a, vf b) { return X86(min_ps)(a, b); }
WIDE vf maxf(vf a, vf b) { return X86(max_ps)(a, b); }
WIDE vf root(vf v) { return X86(sqrt_ps)(v); }
WIDE vi mulhi16(vi a, vi b) { return (vi)X86(mulhi_epu16)((xi)a, (xi)b); }
WIDE vi dot16(vi a, vi b) { return (vi)X86(madd_epi16)((xi)a, (xi)b); }
WIDE vi add_bytes(vi a, vi b) { return (vi)X86(adds_epu8)((xi)a, (xi)b); }
WIDE void transpose(vi *q) {
    xi a = X86(unpacklo_epi32)((xi)q[0], (xi)q[1]), b = X86(unpackhi_epi32)((xi)q[0], (xi)q[1]);
    xi c = X86(unpacklo_epi32)((xi)q[2], (xi)q[3]), d = X86(unpackhi_epi32)((xi)q[2], (xi)q[3]);
    q[0] = (vi)X86(unpacklo_epi64)(a, c), q[1] = (vi)X86(unpackhi_epi64)(a, c);
    q[2] = (vi)X86(unpacklo_epi64)(b, d), q[3] = (vi)X86(unpackhi_epi64)(b, d);
}

#elif defined(PE_NEON)

#include "wide_neon.h"

#elif defined(PE_WASM)

#include "wide_wasm.h"

#endif
#if defined(PE_AVX2) || defined(PE_AVX512)

WIDE vi mini(vi a, vi b) { return (vi)X86(min_epi32)((xi)a, (xi)b); }
WIDE vi maxi(vi a, vi b) { return (vi)X86(max_epi32)((xi)a, (xi)b); }
WIDE vi mix16(vi a, vi b, vi shares) { /* negated, since -32768 fits and 32768 does not */
    return (vi)((v16)a + (v16)X86(mulhrs_epi16)((xi)((v16)a - (v16)b), (xi)(-(v16)shares << 7)));
}
/* Plain loads: the gather instruction is slower on AMD, and on Intel with current microcode. The empty
 * statement keeps the indices in memory, which is cheaper than taking them out of a register one by one. */
#define SPILLED(name, v) uint32_t name[LANES]; storei(name, v); __asm__("" : "+m"(name))
WIDE vi pack_bytes(vi r, vi g, vi b, vi a) {
    xi planar = X86(packus_epi16)(X86(packs_epi32)((xi)r, (xi)g), X86(packs_epi32)((xi)b, (xi)a));
    return (vi)X86(shuffle_epi8)(planar, (xi)(0x0C080400 + (lane_numbers() & 3) * 0x01010101));
}
#if defined(PE_AVX2)
#include "wide_avx2.h"
#else
#include "wide_avx512.h"
#endif

#else

#if !defined(PE_SCALAR)
WIDE vi pick(vi sign, vi a, vi b) { vi mask = sign >> 31; return (a & mask) | (b & ~mask); }
WIDE vi gather(const int32_t *p, vi i) { return (vi){p[i[0]], p[i[1]], p[i[2]], p[i[3]]}; }
WIDE void load_quads(const void *p, vi index, vi *q) {
    for (int k = 0; k < 4; k++) q[k] = loadi((const int32_t *)p + index[k]);
    transpose(q);
}
WIDE void store_quads(void *p, vi a, vi b, vi c, vi d) {
    vi q[4] = {a, b, c, d};
    transpose(q);
    memcpy(p, q, sizeof q);
}
#endif
#if defined(PE_SCALAR) || defined(PE_SSE2)
WIDE vi mini(vi a, vi b) { return pick(lessi(a, b), a, b); }
WIDE vi maxi(vi a, vi b) { return pick(lessi(a, b), b, a); }
#endif
#if !defined(PE_NEON)
WIDE vi mix16(vi a, vi b, vi shares) {
    return high_bytes(mullo16(a, 0x01000100 - shares) + mullo16(b, shares) + 0x00800080);
}
#endif
#if defined(PE_SSE2)
WIDE int signs(vi v) { return _mm_movemask_ps((vf)v); }
WIDE vi join16(vi lo, vi hi) { return (lo & 0xFFFF) | hi << 16; }
WIDE void gather_pairs(const int32_t *p, vi at, vi *pair) {
#define TWO(k) (vf)_mm_unpacklo_epi64(_mm_loadl_epi64((const xi *)(p + at[k])), _mm_loadl_epi64((const xi *)(p + at[k + 1])))
    pair[0] = (vi)_mm_shuffle_ps(TWO(0), TWO(2), 0x88), pair[1] = (vi)_mm_shuffle_ps(TWO(0), TWO(2), 0xDD);
}
WIDE vi pack_bytes(vi r, vi g, vi b, vi a) {
    xi planar = _mm_packus_epi16(_mm_packs_epi32((xi)r, (xi)b), _mm_packs_epi32((xi)g, (xi)a));
    xi pairs = _mm_unpacklo_epi8(planar, _mm_srli_si128(planar, 8));
    return (vi)_mm_unpacklo_epi16(pairs, _mm_srli_si128(pairs, 8));
}
#elif defined(PE_SCALAR)
WIDE void gather_pairs(const int32_t *p, vi index, vi *pair) { pair[0] = p[index], pair[1] = p[index + 1]; }
WIDE vi byte_range(vi v) { return mini(maxi(v, 0), 255); }
WIDE vi pack_bytes(vi r, vi g, vi b, vi a) {
    return byte_range(r) | byte_range(g) << 8 | byte_range(b) << 16 | byte_range(a) << 24;
}
#endif
WIDE vi by_row(const vi *rows, int first) { return splati(((const int32_t *)rows)[first]); }
WIDE void load_triples(const void *p, vi *q) { load_quads(p, lane_numbers() * 3, q); }
WIDE vi load_block(const int32_t *p, int stride) { (void)stride; return loadi(p); }
WIDE void store_block(int32_t *p, int stride, vi v) { (void)stride; storei(p, v); }
WIDE int store_where(vi sign, vi v, int32_t *out) {
    int32_t lanes[LANES];
    int wanted = signs(sign), count = 0;
    storei(lanes, v);
    for (int k = 0; k < LANES; k++) out[count] = lanes[k], count += wanted >> k & 1;
    return count;
}

#endif

#if !defined(PE_NEON)
WIDE int any_sign(vi v) { return signs(v); }
WIDE int count_signs(vi v) {
#if defined(PE_AVX2) || defined(PE_AVX512)
    return __builtin_popcount(signs(v));
#else
    return (int)(0x4332322132212110 >> 4 * signs(v) & 7); /* the bits set in each nibble */
#endif
}
#if !defined(PE_WASM)
WIDE vi over_255(vi halves) { return mulhi16(halves + 0x00800080, splati(0x01010101)); }
#endif
WIDE vi mix_corners(const vi *above, const vi *below, vi across, vi down) {
    vi x = join16(across, across), y = join16(down, down), low = splati(0x00FF00FF);
    vi even = mix16(mix16(above[0] & low, above[1] & low, x), mix16(below[0] & low, below[1] & low, x), y);
    vi top = mix16(high_bytes(above[0]), high_bytes(above[1]), x);
    return even | mix16(top, mix16(high_bytes(below[0]), high_bytes(below[1]), x), y) << 8;
}
WIDE vi modulate(vi a, vi b) {
    return over_255(mullo16(a & 0x00FF00FF, b & 0x00FF00FF)) | over_255(mullo16(high_bytes(a), high_bytes(b))) << 8;
}
#endif
WIDE int lane_sum(vi v) {
    int32_t lanes[LANES], sum = 0;
    storei(lanes, v);
    for (int k = 0; k < LANES; k++) sum += lanes[k];
    return sum;
}
#if !defined(PE_AVX512)
WIDE void store_if(void *p, vi sign, vi v) { storei(p, pick(sign, v, loadi(p))); }
#endif
#if defined(__GNUC__)
#define prefetch __builtin_prefetch
#else
#define prefetch(p)
#endif
WIDE vf pickf(vi sign, vf a, vf b) { return as_float(pick(sign, as_int(a), as_int(b))); }
WIDE vf absf(vf v) { return as_float(as_int(v) & 0x7FFFFFFF); }
