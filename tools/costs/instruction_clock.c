/* A plugin for qemu-user. The guest's monotonic and CPU clocks then read one nanosecond for each instruction that it
 * has run, so its own timers count instructions. The guest must have one thread.
 *
 * Debian ships no header for plugins, so what is used of qemu-plugin.h is declared here.
 */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef uint64_t Word;

void qemu_plugin_register_vcpu_tb_trans_cb(Word id, void (*)(Word, void *block));
void qemu_plugin_register_vcpu_tb_exec_cb(void *block, void (*)(unsigned, void *), int flags, void *data);
void qemu_plugin_register_vcpu_syscall_cb(Word id, void (*)(Word, unsigned, int64_t, Word, Word, Word, Word, Word,
                                                            Word, Word, Word));
void qemu_plugin_register_vcpu_syscall_ret_cb(Word id, void (*)(Word, unsigned, int64_t, int64_t));
size_t qemu_plugin_tb_n_insns(const void *block);
void *qemu_plugin_tb_get_insn(const void *block, size_t index);
Word qemu_plugin_insn_vaddr(const void *instruction);
void *qemu_plugin_insn_haddr(const void *instruction);

int qemu_plugin_version = 1;

static int64_t clock_gettime_call; /* its number, in the form with 64-bit seconds */
static Word address_mask, instructions, asked_at;
static char *guest_memory;

static void count(unsigned cpu, void *length) { instructions += (size_t)length; }

static void translate(Word id, void *block) {
    void *first = qemu_plugin_tb_get_insn(block, 0);
    char *here = qemu_plugin_insn_haddr(first);
    if (here) guest_memory = here - qemu_plugin_insn_vaddr(first);
    qemu_plugin_register_vcpu_tb_exec_cb(block, count, 0, (void *)qemu_plugin_tb_n_insns(block));
}

static void enter(Word id, unsigned cpu, int64_t call, Word clock, Word out, Word a, Word b, Word c, Word d, Word e,
                  Word f) {
    int is_counted = 1 <= clock && clock <= 3; /* the monotonic clock, the process's and the thread's */
    asked_at = call == clock_gettime_call && is_counted ? out & address_mask : 0;
}

static void leave(Word id, unsigned cpu, int64_t call, int64_t result) {
    int64_t time[2] = {instructions / 1000000000, instructions % 1000000000};
    if (asked_at && result == 0) memcpy(guest_memory + asked_at, time, sizeof time);
}

int qemu_plugin_install(Word id, const char *const *target, int argc, char **argv) {
    int is_32_bit = strcmp(*target, "arm") == 0;
    clock_gettime_call = is_32_bit ? 403 : 113;
    address_mask = is_32_bit ? UINT32_MAX : UINT64_MAX;
    qemu_plugin_register_vcpu_tb_trans_cb(id, translate);
    qemu_plugin_register_vcpu_syscall_cb(id, enter);
    qemu_plugin_register_vcpu_syscall_ret_cb(id, leave);
    return !is_32_bit && strcmp(*target, "aarch64") != 0;
}
