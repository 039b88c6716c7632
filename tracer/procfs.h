/* What /proc says about a tracee. A path comes back as the program sees it, because the kernel
 * writes it from the root of the program's mount namespace. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>
#include <sys/types.h>

struct task_ids {
    pid_t tid, pid;             /* the host's */
    pid_t inner_tid, inner_pid; /* the sandbox's */
};

enum {
    PROCFS_REMEMBERED = 16
};

struct procfs_handle {
    pid_t id; /* 0 if there is none */
    int fd;
};

struct procfs {
    int root; /* the sandbox's, which stays mounted while this is open */

    /* The descriptor directories of some tasks, since the next call is usually from one of them. */
    struct procfs_handle directories[PROCFS_REMEMBERED];
    struct procfs_handle process; /* likewise, a pidfd */
};

void procfs_open(struct procfs *procfs, pid_t first);
void procfs_close(struct procfs *procfs);

/* Fails if the task is gone, or no longer traced. `parent` is a host pid. */
bool procfs_identify(pid_t tid, struct task_ids *ids, pid_t *parent);

/* Whether it has one thread, and no seccomp filter of its own. */
bool procfs_is_plain(pid_t tid);

/* -errno once any of these has failed for want of a descriptor, which looks to its caller like a
 * task that is gone. Else 0. */
int procfs_shortage(void);

/* These return the length, which is 0 on failure. The buffer's text ends in a NUL. */

/* The path behind a descriptor, or the working directory for AT_FDCWD. */
size_t procfs_descriptor_path(struct procfs *procfs, const struct task_ids *ids, int fd,
                              char *buffer, size_t size);
size_t procfs_executable(pid_t tid, char *buffer, size_t size);
size_t procfs_read(pid_t tid, const char *name, char *buffer, size_t size);

/* With O_PATH. */
int procfs_open_executable(pid_t tid);

/* Whether its executable is on the host's mount that ours is on, or that cannot be told. */
bool procfs_may_run_from_our_mount(pid_t tid);

/* A copy of one of its descriptors, or -1. */
int procfs_borrow_descriptor(struct procfs *procfs, const struct task_ids *ids, int fd);

bool procfs_descriptor_status(struct procfs *procfs, const struct task_ids *ids, int fd,
                              struct stat *status);

/* Whether its working directory, or a directory that it has open, is at or below this path. */
bool procfs_holds_directory_within(const struct task_ids *ids, const char *path);

/* Whether it is stopped, dead, or waiting for its vfork child, and so can write nothing. */
bool procfs_is_still(pid_t tid);

/* Call when a task id stops meaning the same task. */
void procfs_forget(struct procfs *procfs, pid_t tid);
