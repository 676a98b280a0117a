/* The widest x86 vectors that both the CPU and the operating system support. Needs no compiler runtime. */
enum { HAS_AVX512, HAS_AVX2, HAS_NEITHER };

#if defined(__x86_64__)
#include <cpuid.h>
static int widest_vectors(void) {
    enum { OSXSAVE_AND_AVX = 3 << 27, AVX_STATE = 0x06, AVX512_STATE = 0xE6, AVX2 = 1 << 5 };
    enum { F_DQ_AND_BW = 3 << 16 | 1 << 30, VBMI2 = 1 << 6 }; /* CPUs without the last slow their clocks for AVX-512 */
    unsigned a, b, c, d, state;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & OSXSAVE_AND_AVX) != OSXSAVE_AND_AVX) return HAS_NEITHER;
    __asm__ volatile("xgetbv" : "=a"(state), "=d"(d) : "c"(0));
    if ((state & AVX_STATE) != AVX_STATE || !__get_cpuid_count(7, 0, &a, &b, &c, &d) || !(b & AVX2)) return HAS_NEITHER;
    return (state & AVX512_STATE) == AVX512_STATE && (b & F_DQ_AND_BW) == F_DQ_AND_BW && c & VBMI2 ? HAS_AVX512 : HAS_AVX2;
}
#else
static int widest_vectors(void) { return HAS_NEITHER; }
#endif
