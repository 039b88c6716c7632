/* How signals travel between shadow-os, which the caller sees, and the tracer, which has the
 * program. */
#pragma once

#include <signal.h>

/* Carries another signal's number. To the tracer: pass this on. To shadow-os: stop with this. */
#define SIGNAL_ENVELOPE (SIGRTMAX - 1)

/* The signals that a caller may mean for the program. */
void signals_for_program(sigset_t *set);

/* Lets a signal act on this process, blocked or not. After one that stops it, this returns when it
 * is continued, which is at once in an orphaned process group. */
void signals_raise(int signal);
