#include "tracer/arch.h"

#include <asm/unistd.h>
#include <cpuid.h>
#include <linux/audit.h>
#include <sys/user.h>

#define AT(name) offsetof(struct user_regs_struct, name)

const struct arch_registers arch_registers = {
    .number = AT(orig_rax),
    .result = AT(rax),
    .args = {AT(rdi), AT(rsi), AT(rdx), AT(r10), AT(r8), AT(r9)},
    .instruction = AT(rip),
    .syscall_instruction = 0x050f,
    .syscall_size = 2,
};

bool arch_is_foreign(uint32_t audit_arch, int64_t number)
{
    return audit_arch != AUDIT_ARCH_X86_64 || (number > 0 && (number & __X32_SYSCALL_BIT));
}

bool arch_has_virtualization(void)
{
    enum {
        INTEL_VMX = 1 << 5,
        AMD_SVM = 1 << 2
    };
    unsigned unused, basic = 0, extended = 0;
    __get_cpuid(1, &unused, &unused, &basic, &unused);
    __get_cpuid(0x80000001, &unused, &unused, &extended, &unused);
    return (basic & INTEL_VMX) || (extended & AMD_SVM);
}
