/* The AVX-512 body of wide.h, beside what it shares with AVX2 and SSE2. */

WIDE __mmask16 mask_of(vi sign) { return _mm512_movepi32_mask((xi)sign); }
WIDE int signs(vi v) { return mask_of(v); }
WIDE vi pick(vi sign, vi a, vi b) { return (vi)_mm512_mask_blend_epi32(mask_of(sign), (xi)b, (xi)a); }
WIDE void store_if(void *p, vi sign, vi v) { _mm512_mask_storeu_epi32(p, mask_of(sign), (xi)v); }
WIDE vi join16(vi lo, vi hi) { return (lo & 0xFFFF) | hi << 16; }
WIDE vi by_row(const vi *rows, int first) { return (vi)_mm512_permutexvar_epi32((xi)(block_rows() + first), (xi)*rows); }
WIDE int store_where(vi sign, vi v, int32_t *out) {
    storei(out, (vi)_mm512_maskz_compress_epi32(mask_of(sign), (xi)v));
    return __builtin_popcount(signs(sign));
}

WIDE vi gather(const int32_t *p, vi index) {
    SPILLED(at, index);
#define TWO(k) _mm512_mask_set1_epi32(_mm512_set1_epi32(p[at[k]]), 0xAAAA, p[at[k + 1]])
#define FOUR(k) _mm512_mask_blend_epi32(0xCCCC, TWO(k), TWO(k + 2))
#define EIGHT(k) _mm512_mask_blend_epi32(0xF0F0, FOUR(k), FOUR(k + 4))
    return (vi)_mm512_mask_blend_epi32(0xFF00, EIGHT(0), EIGHT(8));
}
WIDE int64_t pair_at(const int32_t *p) { int64_t pair; memcpy(&pair, p, 8); return pair; }
WIDE void gather_pairs(const int32_t *p, vi index, vi *pair) {
    SPILLED(at, index);
#define TWO_PAIRS(k) _mm512_mask_set1_epi64(_mm512_set1_epi64(pair_at(p + at[k])), 0xAA, pair_at(p + at[k + 1]))
#define FOUR_PAIRS(k) _mm512_mask_blend_epi64(0xCC, TWO_PAIRS(k), TWO_PAIRS(k + 2))
    xi a = _mm512_mask_blend_epi64(0xF0, FOUR_PAIRS(0), FOUR_PAIRS(4));
    xi b = _mm512_mask_blend_epi64(0xF0, FOUR_PAIRS(8), FOUR_PAIRS(12));
    pair[0] = (vi)_mm512_permutex2var_epi32(a, (xi)(2 * lane_numbers()), b);
    pair[1] = (vi)_mm512_permutex2var_epi32(a, (xi)(2 * lane_numbers() + 1), b);
}

WIDE vi load_quarters(const int32_t *a, const int32_t *b, const int32_t *c, const int32_t *d) {
#define QUARTER(p) _mm_loadu_si128((const __m128i *)(p))
    xi half = _mm512_inserti32x4(_mm512_castsi128_si512(QUARTER(a)), QUARTER(b), 1);
    return (vi)_mm512_inserti32x4(_mm512_inserti32x4(half, QUARTER(c), 2), QUARTER(d), 3);
}
WIDE vi load_block(const int32_t *p, int stride) { return load_quarters(p, p + stride, p + 2 * stride, p + 3 * stride); }
WIDE void store_block(int32_t *p, int stride, vi v) {
#define STORE_QUARTER(k) _mm_storeu_si128((__m128i *)(p + k * stride), _mm512_extracti32x4_epi32((xi)v, k))
    STORE_QUARTER(0), STORE_QUARTER(1), STORE_QUARTER(2), STORE_QUARTER(3);
}
WIDE void load_quads(const void *words, vi index, vi *q) {
    const int32_t *p = words;
    SPILLED(at, index);
    for (int k = 0; k < 4; k++) q[k] = load_quarters(p + at[k], p + at[k + 4], p + at[k + 8], p + at[k + 12]);
    transpose(q);
}
WIDE void load_triples(const void *p, vi *q) {
    for (int k = 0; k < 4; k++) q[k] = load_block((const int32_t *)p + 3 * k, 12);
    transpose(q);
}
WIDE void store_quads(void *p, vi a, vi b, vi c, vi d) {
    vi q[4] = {a, b, c, d};
    transpose(q);
    for (int k = 0; k < 4; k++) store_block((int32_t *)p + 4 * k, 16, q[k]);
}
