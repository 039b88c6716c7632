/* Moves a process from a lane that it has to share to one that is idle. Only a thread's tracer can
 * act on it, so the process is parked in `pause`, with its signals blocked, and let go. The other
 * lane seizes it, and sets it back to the call that it was about to make.
 *
 * Meanwhile it has no tracer. Every call that would be trapped then fails, and it dies with the
 * sandbox's init. Without the sandbox there is no init, and so no hand-over. */
#pragma once

#include "tracer/lane.h"

/* At a trapped call, before anything else. If it returns true, the task is no longer ours. */
bool handover_offer(struct lane *lane, struct task *task, const struct syscall_entry *entry);

/* On the other lane. If it fails, the task is dead. */
bool handover_seize(struct task *task);

/* At the first stop after that. */
void handover_complete(struct task *task);
