/* What thread_pool.pyx needs and Python's thread interface lacks: an atomic integer, and a way to give way. */
#if defined(_WIN32)
__declspec(dllimport) int __stdcall SwitchToThread(void);
#define give_way SwitchToThread
#else
#include <sched.h>
#define give_way sched_yield
#endif

#if defined(__GNUC__)
#define shared_read(p) __atomic_load_n(p, __ATOMIC_ACQUIRE)
#define shared_swap(p, value) __atomic_exchange_n(p, value, __ATOMIC_ACQ_REL)
#define shared_change(p, from, to) __sync_bool_compare_and_swap(p, from, to)
#else
#include <intrin.h>
#define shared_read(p) _InterlockedOr(p, 0)
#define shared_swap(p, value) _InterlockedExchange(p, value)
#define shared_change(p, from, to) (_InterlockedCompareExchange(p, to, from) == (from))
#endif
