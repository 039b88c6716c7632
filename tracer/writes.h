/* While there are decoys to follow, what a program writes to files and to local sockets is copied
 * to the ring. The gateway sees the rest. */
#pragma once

#include "tracer/lane.h"

/* On the way into a call for which syscall_sends() holds. */
void writes_copy(struct lane *lane, const struct task *task, const struct syscall_entry *entry);
