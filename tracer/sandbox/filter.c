#include "tracer/sandbox/filter.h"

#include <linux/filter.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "policy/ruling.h"
#include "tracer/owners.h"
#include "tracer/refusal.h"

static int add_rule(scmp_filter_ctx filter, const struct policy *policy,
                    const struct blueprint *blueprint, int number, struct syscall_set *trapped)
{
    trapped->has[number] = true;
    if (policy->watch == WATCH_ALL || owners_concern(number) ||
        (blueprint_has_decoys(blueprint) && syscall_sends(number)) ||
        blueprint->tracing.chosen.has[number])
        return 0;
    if (refusal_is_feigned_absence(number))
        return seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), number, 0);
    if (ruling_may_object(policy, number))
        return 0;
    trapped->has[number] = !(syscall_table[number].classes & CALL_QUIET) && number != SYS_sendto;
    if (syscall_table[number].classes & CALL_QUIET)
        return seccomp_rule_add(filter, SCMP_ACT_ALLOW, number, 0);
    /* Without an address it is a write. */
    if (number == SYS_sendto)
        return seccomp_rule_add(filter, SCMP_ACT_ALLOW, number, 1, SCMP_A4(SCMP_CMP_EQ, 0));
    return 0;
}

/* Takes over the filter, and `result` is that of adding its rules. */
static int export_filter(scmp_filter_ctx filter, int result, struct error *error)
{
    auto_close int compiled = memfd_create("filter", MFD_CLOEXEC);
    if (result == 0)
        result = compiled < 0
                     ? -errno
                     : seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_TRACE(0));
    if (result == 0)
        result = seccomp_export_bpf(filter, compiled);
    seccomp_release(filter);
    return result < 0 ? error_code(error, result, "cannot compile the syscall filter")
                      : take_fd(&compiled);
}

int filter_compile(const struct policy *policy, const struct blueprint *blueprint,
                   int64_t parking_mark, struct syscall_set *trapped, struct error *error)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_TRACE(0));
    int result = filter ? seccomp_rule_add(filter, SCMP_ACT_ALLOW, SYS_pause, 1,
                                           SCMP_A0(SCMP_CMP_EQ, parking_mark))
                        : -ENOSYS;
    for (int number = 0; number < SYSCALL_LIMIT && result == 0; number++)
        result = add_rule(filter, policy, blueprint, number, trapped);
    return export_filter(filter, result, error);
}

/* The calls through which a program could see that it is pinned have to stop too. */
int filter_compile_chosen(const struct tracing *tracing, struct error *error)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_TRACE(0));
    int result = filter ? 0 : -ENOSYS;
    for (int number = 0; number < SYSCALL_LIMIT && result == 0; number++)
        if (syscall_table[number].name && !tracing->chosen.has[number] && !syscall_clones(number) &&
            !syscall_opens(number) && number != SYS_sched_getaffinity &&
            number != SYS_sched_setaffinity)
            result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, number, 0);
    return export_filter(filter, result, error);
}

int filter_install(int compiled, struct error *error)
{
    struct sock_filter instructions[BPF_MAXINSNS];
    ssize_t size = pread(compiled, instructions, sizeof instructions, 0);
    struct sock_fprog program = {size / sizeof *instructions, instructions};
    /* Before Linux 5.16 a filter also turns on a mitigation that slows the program and protects
     * only the program. */
    if (size <= 0 ||
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program) < 0)
        return error_errno(error, "cannot install the syscall filter");
    return 0;
}
