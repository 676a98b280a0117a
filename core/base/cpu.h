/* Whether both the CPU and the operating system support AVX2. Needs no compiler runtime. */
#if defined(__x86_64__)
#include <cpuid.h>
static int cpu_has_avx2(void) {
    enum { OSXSAVE_AND_AVX = 3 << 27, SSE_AND_AVX_STATE = 6, AVX2 = 1 << 5 };
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & OSXSAVE_AND_AVX) != OSXSAVE_AND_AVX) return 0;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    if ((a & SSE_AND_AVX_STATE) != SSE_AND_AVX_STATE) return 0;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & AVX2);
}
#else
static int cpu_has_avx2(void) { return 0; }
#endif
