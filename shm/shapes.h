/* What each kind of argument points to, and when that is worth copying. The tracer copies by this
 * table, and the decoder reads by it. */
#pragma once

#include <stddef.h>

#include "shm/syscalls.h"

enum shape_form {
    FORM_NUMBER,
    FORM_DESCRIPTOR,
    FORM_PATH,
    FORM_IN_RECORD, /* its `data` */
    FORM_STRING,
    FORM_OBJECT, /* one structure or number */
    FORM_BUFFER,
    FORM_ARRAY,
    FORM_ARGV,
    FORM_ENVIRONMENT,
    FORM_DIRENTS,
    FORM_IOVECS,
    FORM_MSGHDR,
    FORM_MMSGHDRS,
    FORM_POLLFDS,
    FORM_FD_SET,
    FORM_FD_PAIR,
    FORM_CLONE_ARGS,
    FORM_SIGSET_AND_SIZE,
    FORM_SIGNAL_FRAME,
};

enum shape_time {
    ON_ENTRY = 1 << 0,
    ON_SUCCESS = 1 << 1,
    ON_FAILURE = 1 << 2,
    ON_INTERRUPTION = 1 << 3,
};

/* Where the number of bytes or items comes from. */
enum shape_count {
    COUNT_ONE,
    COUNT_TWO,
    COUNT_NEXT, /* the argument after it */
    COUNT_PREVIOUS,
    COUNT_RESULT,
    COUNT_RESULT_WITHIN_NEXT, /* the result may tell how much room there should have been */
    COUNT_RESULT_WITHIN_PREVIOUS,
    COUNT_BEHIND_NEXT, /* a socklen_t that the next argument points to */
};

struct shape {
    uint8_t form;
    uint8_t times;
    uint16_t size;   /* of an item. For a string or a buffer, a limit in place of the user's. */
    uint8_t content; /* the kind that an item is shown as, if not this one */
    uint8_t count;
    uint16_t unshown; /* a bit for each 4 bytes that would only make a recording larger */
};

extern const struct shape shapes[ARG_KIND_LIMIT];

/* The kernel's own, where the C library's differ. */
struct kernel_sigaction {
    uint64_t sa_action;
    uint64_t sa_flags;
    uint64_t sa_restorer;
    uint64_t sa_mask;
};

struct kernel_sigset_and_size {
    uint64_t sigmask;
    uint64_t sigsetsize;
};

struct kernel_clone_args {
    uint64_t flags, pidfd, child_tid, parent_tid, exit_signal, stack, stack_size, tls;
};

struct kernel_rseq_slice {
    uint8_t request, granted;
    uint16_t reserved;
};

struct kernel_rseq {
    uint32_t cpu_id_start, cpu_id;
    uint64_t rseq_cs;
    uint32_t flags, node_id, mm_cid;
    struct kernel_rseq_slice slice_ctrl;
};

/* Results that only a tracer sees: a signal has come, and the call may start again. */
enum {
    ERESTARTSYS = 512,
    ERESTARTNOINTR = 513,
    ERESTARTNOHAND = 514,
    ERESTART_RESTARTBLOCK = 516,
};
