/* The frame that the kernel leaves on the stack for a signal handler. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

/* At the entry of rt_sigreturn: where the mask is that it will restore, or 0. */
int64_t signal_frame_find_mask(pid_t tid);
