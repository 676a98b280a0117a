/* The WebAssembly SIMD body of wide.h. */
#include <wasm_simd128.h>

WIDE vi truncated(vf v) { return wasm_i32x4_trunc_sat_f32x4((v128_t)v); }
WIDE vi rounded(vf v) { return truncated((vf)wasm_f32x4_nearest((v128_t)v)); }
WIDE int signs(vi v) { return wasm_i32x4_bitmask(v); }
/* The pseudo-minimum is one instruction on x86, and with this order it keeps a NaN out of a clamp. */
WIDE vf minf(vf a, vf b) { return (vf)wasm_f32x4_pmin((v128_t)b, (v128_t)a); }
WIDE vf maxf(vf a, vf b) { return (vf)wasm_f32x4_pmax((v128_t)b, (v128_t)a); }
WIDE vf root(vf v) { return (vf)wasm_f32x4_sqrt((v128_t)v); }
WIDE vi mini(vi a, vi b) { return wasm_i32x4_min(a, b); }
WIDE vi maxi(vi a, vi b) { return wasm_i32x4_max(a, b); }
WIDE vi join16(vi lo, vi hi) { return wasm_i16x8_shuffle(lo, hi << 16, 0, 9, 2, 11, 4, 13, 6, 15); }
WIDE vi mulhi16(vi a, vi b) {
    return wasm_i16x8_shuffle(wasm_u32x4_extmul_low_u16x8(a, b), wasm_u32x4_extmul_high_u16x8(a, b), 1, 3, 5, 7, 9, 11, 13, 15);
}
WIDE vi dot16(vi a, vi b) { return wasm_i32x4_dot_i16x8(a, b); }
WIDE vi add_bytes(vi a, vi b) { return wasm_u8x16_add_sat(a, b); }
WIDE vi over_255(vi halves) { return high_bytes(halves + 0x00800080 + high_bytes(halves + 0x00800080)); }
WIDE vi pack_bytes(vi r, vi g, vi b, vi a) {
    vi planar = wasm_u8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(r, g), wasm_i16x8_narrow_i32x4(b, a));
    return wasm_i8x16_shuffle(planar, planar, 0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
}
WIDE void gather_pairs(const int32_t *p, vi at, vi *pair) {
#define TWO(k) wasm_v128_load64_lane(p + at[k + 1], wasm_v128_load64_zero(p + at[k]), 1)
    vi a = TWO(0), b = TWO(2);
    pair[0] = wasm_i32x4_shuffle(a, b, 0, 2, 4, 6), pair[1] = wasm_i32x4_shuffle(a, b, 1, 3, 5, 7);
}
WIDE void transpose(vi *q) {
    vi a = wasm_i32x4_shuffle(q[0], q[1], 0, 4, 1, 5), b = wasm_i32x4_shuffle(q[0], q[1], 2, 6, 3, 7);
    vi c = wasm_i32x4_shuffle(q[2], q[3], 0, 4, 1, 5), d = wasm_i32x4_shuffle(q[2], q[3], 2, 6, 3, 7);
    q[0] = wasm_i64x2_shuffle(a, c, 0, 2), q[1] = wasm_i64x2_shuffle(a, c, 1, 3);
    q[2] = wasm_i64x2_shuffle(b, d, 0, 2), q[3] = wasm_i64x2_shuffle(b, d, 1, 3);
}
