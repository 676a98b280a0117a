/* The AVX2 body of wide.h, beside what it shares with AVX-512 and SSE2. */

WIDE int signs(vi v) { return _mm256_movemask_ps((vf)v); }
WIDE vi pick(vi sign, vi a, vi b) { return (vi)_mm256_blendv_ps((vf)b, (vf)a, (vf)sign); }
WIDE vi join16(vi lo, vi hi) { return (vi)_mm256_blend_epi16((xi)lo, (xi)(hi << 16), 0xAA); }
WIDE vi by_row(const vi *rows, int first) { return (vi)_mm256_permutevar8x32_epi32((xi)*rows, (xi)(block_rows() + first)); }
WIDE vi gather(const int32_t *p, vi index) {
    SPILLED(at, index);
#define TWO(k) _mm256_blend_epi32(_mm256_set1_epi32(p[at[k]]), _mm256_set1_epi32(p[at[k + 1]]), 0xAA)
    return (vi)_mm256_blend_epi32(_mm256_blend_epi32(TWO(0), TWO(2), 0xCC), _mm256_blend_epi32(TWO(4), TWO(6), 0xCC), 0xF0);
}
WIDE xi load_pair(const int32_t *p) { int64_t pair; memcpy(&pair, p, 8); return _mm256_set1_epi64x(pair); }
WIDE void gather_pairs(const int32_t *p, vi index, vi *pair) {
    SPILLED(at, index);
#define FOUR(k) _mm256_blend_epi32(load_pair(p + at[k]), load_pair(p + at[k + 1]), 0xCC)
    vf a = (vf)_mm256_blend_epi32(FOUR(0), FOUR(4), 0xF0), b = (vf)_mm256_blend_epi32(FOUR(2), FOUR(6), 0xF0);
    pair[0] = (vi)_mm256_shuffle_ps(a, b, 0x88), pair[1] = (vi)_mm256_shuffle_ps(a, b, 0xDD);
}
WIDE vi load_halves(const int32_t *lo, const int32_t *hi) {
    return (vi)_mm256_loadu2_m128i((const __m128i *)hi, (const __m128i *)lo);
}
WIDE void store_halves(int32_t *lo, int32_t *hi, vi v) {
    _mm256_storeu2_m128i((__m128i *)hi, (__m128i *)lo, (xi)v);
}
WIDE vi load_block(const int32_t *p, int stride) { return load_halves(p, p + stride); }
WIDE void store_block(int32_t *p, int stride, vi v) { store_halves(p, p + stride, v); }
WIDE void load_quads(const void *p, vi index, vi *q) {
    SPILLED(at, index);
    for (int k = 0; k < 4; k++) q[k] = load_halves((const int32_t *)p + at[k], (const int32_t *)p + at[k + 4]);
    transpose(q);
}
WIDE void load_triples(const void *p, vi *q) {
    for (int k = 0; k < 4; k++) q[k] = load_halves((const int32_t *)p + 3 * k, (const int32_t *)p + 3 * k + 12);
    transpose(q);
}
WIDE void store_quads(void *p, vi a, vi b, vi c, vi d) {
    vi q[4] = {a, b, c, d};
    transpose(q);
    for (int k = 0; k < 4; k++) store_halves((int32_t *)p + 4 * k, (int32_t *)p + 4 * k + 16, q[k]);
}
/* For each set of lanes, their numbers as nibbles. */
#define NIBBLE(m, k) (((m) >> k & 1u) * k << 4 * __builtin_popcount((m) & ((1 << k) - 1)))
#define ORDER(m) NIBBLE(m, 1) | NIBBLE(m, 2) | NIBBLE(m, 3) | NIBBLE(m, 4) | NIBBLE(m, 5) | NIBBLE(m, 6) | NIBBLE(m, 7)
#define ORDERS_4(m) ORDER(m), ORDER(m + 1), ORDER(m + 2), ORDER(m + 3)
#define ORDERS_16(m) ORDERS_4(m), ORDERS_4(m + 4), ORDERS_4(m + 8), ORDERS_4(m + 12)
#define ORDERS_64(m) ORDERS_16(m), ORDERS_16(m + 16), ORDERS_16(m + 32), ORDERS_16(m + 48)
WIDE int store_where(vi sign, vi v, int32_t *out) {
    static const int32_t orders[256] = {ORDERS_64(0), ORDERS_64(64), ORDERS_64(128), ORDERS_64(192)};
    storei(out, (vi)_mm256_permutevar8x32_epi32((xi)v, (xi)(splati(orders[signs(sign)]) >> 4 * lane_numbers())));
    return __builtin_popcount(signs(sign));
}
