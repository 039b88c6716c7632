/* In an unprivileged overlay, a file from before the run changes its inode number when it gets a
 * second name. `git clone` of a local path takes that for an attack, and stops. If the link fails
 * it copies the object instead, which is what the overlay would have done. */
#pragma once

#include "tracer/task.h"

/* At a call's entry. `root` is the host's directory that is / inside. */
bool linking_would_alarm_git(const struct task *task, const struct procfs *procfs,
                             const char *root);
