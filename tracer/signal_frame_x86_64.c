#include "tracer/signal_frame.h"

#include <stddef.h>
#include <sys/user.h>
#include <ucontext.h>

#include "tracer/tracee.h"

/* The handler has popped its return address, which leaves the context on top. */
int64_t signal_frame_find_mask(pid_t tid)
{
    int64_t stack;
    if (!tracee_get_register(tid, offsetof(struct user_regs_struct, rsp), &stack))
        return 0;
    return (int64_t)((uint64_t)stack + offsetof(ucontext_t, uc_sigmask));
}
