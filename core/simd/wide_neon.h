/* The NEON body of wide.h. */
#include <arm_neon.h>

WIDE vi truncated(vf v) { return (vi)vcvtq_s32_f32(v); }
WIDE vi add_bytes(vi a, vi b) { return (vi)vqaddq_u8((uint8x16_t)a, (uint8x16_t)b); }
#define UNSIGNED_PRODUCTS(half, a, b) vmull_u16(vget_##half##_u16((uint16x8_t)(a)), vget_##half##_u16((uint16x8_t)(b)))
#define SIGNED_PRODUCTS(half, a, b) vmull_s16(vget_##half##_s16((int16x8_t)(a)), vget_##half##_s16((int16x8_t)(b)))
WIDE vi mulhi16(vi a, vi b) {
    return (vi)vuzpq_u16((uint16x8_t)UNSIGNED_PRODUCTS(low, a, b), (uint16x8_t)UNSIGNED_PRODUCTS(high, a, b)).val[1];
}
WIDE vi mini(vi a, vi b) { return vminq_s32(a, b); }
WIDE vi maxi(vi a, vi b) { return vmaxq_s32(a, b); }
WIDE vi join16(vi lo, vi hi) { return vsliq_n_s32(lo, hi, 16); }
WIDE vi mix16(vi a, vi b, vi shares) { /* negated, since -32768 fits and 32768 does not */
    return (vi)((int16x8_t)a + vqrdmulhq_s16((int16x8_t)a - (int16x8_t)b, (int16x8_t)(-(v16)shares << 7)));
}
WIDE uint8x8_t over_255(uint16x8_t v) { return vraddhn_u16(v, vrshrq_n_u16(v, 8)); }
#define BYTE_PRODUCTS(half, a, b) vmull_u8(vget_##half##_u8((uint8x16_t)(a)), vget_##half##_u8((uint8x16_t)(b)))
WIDE vi modulate(vi a, vi b) {
    return (vi)vcombine_u8(over_255(BYTE_PRODUCTS(low, a, b)), over_255(BYTE_PRODUCTS(high, a, b)));
}
WIDE uint8x8_t mix_eight(uint8x8_t a, uint8x8_t b, uint8x8_t shares) {
    return vrshrn_n_u16(vmlsl_u8(vmlal_u8(vshll_n_u8(a, 8), b, shares), a, shares), 8);
}
WIDE vi mix_bytes(uint8x16_t a, uint8x16_t b, uint8x16_t shares) {
    shares = __builtin_shufflevector(shares, shares, 0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12);
    return (vi)vcombine_u8(mix_eight(vget_low_u8(a), vget_low_u8(b), vget_low_u8(shares)),
                           mix_eight(vget_high_u8(a), vget_high_u8(b), vget_high_u8(shares)));
}
#define MIX_BYTES(a, b, shares) mix_bytes((uint8x16_t)(a), (uint8x16_t)(b), (uint8x16_t)(shares))
WIDE vi mix_corners(const vi *above, const vi *below, vi across, vi down) {
    return MIX_BYTES(MIX_BYTES(above[0], above[1], across), MIX_BYTES(below[0], below[1], across), down);
}
WIDE uint8x8_t two_channels(vi a, vi b) { return vqmovn_u16(vcombine_u16(vqmovun_s32(a), vqmovun_s32(b))); }
WIDE vi pack_bytes(vi r, vi g, vi b, vi a) {
    uint8x16_t planar = vcombine_u8(two_channels(r, g), two_channels(b, a));
    return (vi)__builtin_shufflevector(planar, planar, 0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
}
WIDE void gather_pairs(const int32_t *p, vi at, vi *pair) {
    uint32x4_t bytes = (uint32x4_t)at << 2; /* a load of two words cannot scale its index by one */
#define PAIR(k) vld1_s32((const int32_t *)((const char *)p + bytes[k]))
#define TWO(k) vcombine_s32(PAIR(k), PAIR(k + 1))
    int32x4x2_t apart = vuzpq_s32(TWO(0), TWO(2));
    pair[0] = apart.val[0], pair[1] = apart.val[1];
}
WIDE void transpose(vi *q) {
    int32x4x2_t even = vzipq_s32(q[0], q[2]), odd = vzipq_s32(q[1], q[3]);
    int32x4x2_t low = vzipq_s32(even.val[0], odd.val[0]), high = vzipq_s32(even.val[1], odd.val[1]);
    q[0] = low.val[0], q[1] = low.val[1], q[2] = high.val[0], q[3] = high.val[1];
}

#if defined(__aarch64__)

WIDE vi rounded(vf v) { return (vi)vcvtnq_s32_f32(v); }
WIDE int signs(vi v) { return vaddvq_s32(v >> 31 & (vi){1, 2, 4, 8}); }
WIDE int any_sign(vi v) { return vminvq_s32(v) < 0; }
WIDE int count_signs(vi v) { return -vaddvq_s32(v >> 31); }
WIDE vf minf(vf a, vf b) { return vminnmq_f32(a, b); }
WIDE vf maxf(vf a, vf b) { return vmaxnmq_f32(a, b); }
WIDE vf root(vf v) { return vsqrtq_f32(v); }
WIDE vi dot16(vi a, vi b) { return vpaddq_s32(SIGNED_PRODUCTS(low, a, b), SIGNED_PRODUCTS(high, a, b)); }

#else

/* ARMv7 only estimates quotients and roots, so both are taken lane by lane, exactly. It takes floats under 1e-38 for
 * zero: no pixel depends on those, and particles, the one simulation here, drop speeds long before. */
WIDE vf root(vf v) { return (vf){sqrtf(v[0]), sqrtf(v[1]), sqrtf(v[2]), sqrtf(v[3])}; }
WIDE vi rounded(vf v) {
    /* From 2^23 up floats are whole, so adding that much, with v's sign, rounds. */
    vf whole = splat(0x1p23f), shift = vbslq_f32(vdupq_n_u32(0x80000000), v, whole);
    return truncated(vbslq_f32(vcaltq_f32(v, whole), v + shift - shift, v));
}
WIDE int32x2_t pair_sums(vi v) { return vpadd_s32(vget_low_s32(v), vget_high_s32(v)); }
WIDE int signs(vi v) {
    int32x2_t sums = pair_sums(v >> 31 & (vi){1, 2, 4, 8});
    return vpadd_s32(sums, sums)[0];
}
WIDE int any_sign(vi v) {
    int32x2_t either = vget_low_s32(v) | vget_high_s32(v);
    return vpmin_s32(either, either)[0] < 0;
}
WIDE int count_signs(vi v) { return -vpadd_s32(pair_sums(v >> 31), pair_sums(v))[0]; }
/* Not vmin and vmax: they would let a NaN through a clamp. */
WIDE vf minf(vf a, vf b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
WIDE vf maxf(vf a, vf b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }
WIDE vi dot16(vi a, vi b) {
    return vcombine_s32(pair_sums(SIGNED_PRODUCTS(low, a, b)), pair_sums(SIGNED_PRODUCTS(high, a, b)));
}

#endif
