/* A running sandbox, as the tracer holds it. */
#pragma once

#include "shm/record.h"
#include "tracer/sandbox/init.h"

struct sandbox {
    struct blueprint *blueprint;
    pid_t init; /* -1 once it is reaped */
    pid_t first;
    int init_handle; /* a pidfd, which stays safe to signal after init is reaped */
    int channels[CHANNEL_COUNT];
    int filter;
    struct syscall_set trapped; /* by that filter */
    int64_t parking_mark;       /* with which it lets `pause` through; see tracer/handover.h */
    _Atomic enum end_reason end_reason;
    _Atomic bool is_ended; /* by us */
    int fatal_signal;      /* with which somebody else killed init */
};

/* Builds the sandbox. Its first process then waits, so that it can be traced. Returns 0 or an exit
 * status; either way sandbox_destroy() is due. The caller must have one thread. */
int sandbox_create(struct sandbox *sandbox, struct blueprint *blueprint,
                   const struct policy *policy, struct error *error);

/* Lets the first process execute the command. */
int sandbox_release(struct sandbox *sandbox, struct error *error);

/* Why the first process exited without executing the command. Returns an exit status. */
int sandbox_explain_failure(struct sandbox *sandbox, struct error *error);

/* Has init mask the denied paths. There may be a remark even if that works. */
int sandbox_apply_masks(struct sandbox *sandbox, const struct denied *denied, struct error *remark);

/* Has init do mover_rebuild(), and waits. -EPIPE if init is gone. */
int sandbox_rebuild_directory(struct sandbox *sandbox, int parent, const char *name);

/* Ends every process inside. Any thread may call this; returns whether its reason is the first,
 * which is kept. */
bool sandbox_end(struct sandbox *sandbox, enum end_reason reason);

/* Init has been reaped, with that status. */
void sandbox_on_reaped(struct sandbox *sandbox, int status);

/* Ends them, and waits until they and the overlays are gone. */
void sandbox_demolish(struct sandbox *sandbox);

void sandbox_destroy(struct sandbox *sandbox);
