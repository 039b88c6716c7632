/* All that the tracer knows about one architecture's registers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Offsets for PTRACE_PEEKUSER and PTRACE_POKEUSER. */
struct arch_registers {
    size_t number; /* of the call in progress; -1 outside one */
    size_t result;
    size_t args[6];
    size_t instruction; /* the address of the next one */
    uint64_t syscall_instruction;
    int64_t syscall_size;
};

extern const struct arch_registers arch_registers;

/* Whether a call came in by another ABI, whose numbers mean something else. */
bool arch_is_foreign(uint32_t audit_arch, int64_t number);

bool arch_has_virtualization(void);
