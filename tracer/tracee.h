/* The one file that calls ptrace. A tracee may vanish at any line: then these fail or do nothing,
 * and its exit is the next thing that waitpid says about it. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

#include "shm/syscalls.h"

enum stop {
    STOP_GONE,
    STOP_SYSCALL_ENTRY,
    STOP_SYSCALL_EXIT,
    STOP_CLONE,
    STOP_EXEC,
    STOP_GROUP,  /* by SIGSTOP or one of its kin */
    STOP_WAKING, /* a new task's first stop, or the end of a group-stop */
    STOP_SIGNAL,
};

enum stop stop_classify(int status);

struct syscall_entry {
    int64_t number;
    int64_t args[SYSCALL_ARGS];
    bool foreign;
};

/* One of ours has our filter, and dies with us. Returns -errno on failure. */
int tracee_seize(pid_t tid, bool is_ours);

/* Runs it until the next trapped call, or with `until_exit`, until the present call returns. */
void tracee_resume(pid_t tid, bool until_exit, int signal);

/* Makes it stop soon. */
void tracee_interrupt(pid_t tid);

/* Leaves it stopped, but able to be continued by a signal. */
void tracee_listen(pid_t tid);

/* Fails at the exit of a call. */
bool tracee_syscall_entry(pid_t tid, struct syscall_entry *entry);
bool tracee_syscall_result(pid_t tid, int64_t *result);

bool tracee_signal_info(pid_t tid, siginfo_t *info);

/* At a clone, the new task's id. At an exec, the id that the task had before. -1 on failure. */
pid_t tracee_event_task(pid_t tid);

/* Offsets are from arch.h. */
bool tracee_get_register(pid_t tid, size_t offset, int64_t *value);
bool tracee_set_register(pid_t tid, size_t offset, int64_t value);

/* At an entry: the call does not run, and returns this. */
void tracee_skip_syscall(pid_t tid, int64_t result);

/* At an exit: the task makes the same call again. */
void tracee_repeat_syscall(pid_t tid, int64_t number);

struct parked {
    int64_t number, first_argument, instruction;
    uint64_t signal_mask;
};

/* At an entry: blocks its signals, turns the call into `pause(mark)` and lets go of it. If that
 * fails, it is as it was, or dead. */
bool tracee_park(pid_t tid, const struct syscall_entry *entry, int64_t mark, struct parked *parked);

/* At any stop: it is about to make that call again. */
void tracee_unpark(pid_t tid, const struct parked *parked);

/* Copies as much as can be read. Returns how many bytes. */
size_t tracee_read(pid_t tid, int64_t address, void *buffer, size_t size);

/* Copies a string, or as much of it as fits or can be read. Returns its length. */
size_t tracee_read_string(pid_t tid, int64_t address, char *buffer, size_t size);
