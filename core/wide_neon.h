/* The NEON body of wide.h. */
#include <arm_neon.h>
WIDE vi truncated(vf v) { return (vi)vcvtq_s32_f32(v); }
WIDE vi rounded(vf v) { return (vi)vcvtnq_s32_f32(v); }
WIDE int signs(vi v) { return vaddvq_s32(v >> 31 & (vi){1, 2, 4, 8}); }
WIDE vf minf(vf a, vf b) { return vminnmq_f32(a, b); }
WIDE vf maxf(vf a, vf b) { return vmaxnmq_f32(a, b); }
WIDE vf root(vf v) { return vsqrtq_f32(v); }
#define LOW_PRODUCTS(a, b) vmull_u16(vget_low_u16((uint16x8_t)(a)), vget_low_u16((uint16x8_t)(b)))
#define HIGH_PRODUCTS(a, b) vmull_high_u16((uint16x8_t)(a), (uint16x8_t)(b))
WIDE vi mulhi16(vi a, vi b) {
    return (vi)vuzp2q_u16((uint16x8_t)LOW_PRODUCTS(a, b), (uint16x8_t)HIGH_PRODUCTS(a, b));
}
WIDE vi dot16(vi a, vi b) { return (vi)vpaddq_u32(LOW_PRODUCTS(a, b), HIGH_PRODUCTS(a, b)); }
WIDE vi add_bytes(vi a, vi b) { return (vi)vqaddq_u8((uint8x16_t)a, (uint8x16_t)b); }
WIDE void transpose(vi *q) {
    vi a = vzip1q_s32(q[0], q[2]), b = vzip2q_s32(q[0], q[2]);
    vi c = vzip1q_s32(q[1], q[3]), d = vzip2q_s32(q[1], q[3]);
    q[0] = vzip1q_s32(a, c), q[1] = vzip2q_s32(a, c), q[2] = vzip1q_s32(b, d), q[3] = vzip2q_s32(b, d);
}
