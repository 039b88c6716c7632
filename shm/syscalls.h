/* The syscall table: one row per call feeds the filter, the capture, the policy and the reports. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    SYSCALL_LIMIT = 512, /* above every number in the table */
    SYSCALL_ARGS = 6,
};

enum syscall_class {
    CALL_FILE = 1 << 0, /* takes a path */
    CALL_DESC = 1 << 1, /* takes or returns a descriptor */
    CALL_NETWORK = 1 << 2,
    CALL_PROCESS = 1 << 3,
    CALL_SIGNAL = 1 << 4,
    CALL_IPC = 1 << 5,
    CALL_MEMORY = 1 << 6,
    CALL_CREDS = 1 << 7,
    CALL_CLOCK = 1 << 8,
    CALL_MOUNT = 1 << 9,
    CALL_KERNEL = 1 << 10, /* reaches a part of the kernel that no namespace divides */

    CALL_WRITES = 1 << 11, /* changes the file at its path, other than by opening it */

    /* Frequent, and says nothing that the other calls and the change set do not: these run without
     * a stop under the `security` watch. */
    CALL_QUIET = 1 << 15,
};

enum syscall_arg {
    ARG_NONE,
    ARG_INT,
    ARG_SIZE,
    ARG_FLAGS,
    ARG_MODE,
    ARG_PID,
    ARG_SIGNAL,
    ARG_FD,
    ARG_DIRFD, /* the directory of the path that follows */
    ARG_PATH,
    ARG_STRING,
    ARG_POINTER,
    ARG_OPEN_FLAGS,
    ARG_OPEN_HOW,
    ARG_SOCKADDR, /* its length follows */
    ARG_MSGHDR,
};

struct syscall_info {
    const char *name;
    uint16_t classes;
    uint8_t args[SYSCALL_ARGS];
};

extern const struct syscall_info syscall_table[SYSCALL_LIMIT];

/* The row for any number. An unknown one gets a row without a name. */
static inline const struct syscall_info *syscall_describe(int64_t number)
{
    static const struct syscall_info unknown;
    return number >= 0 && number < SYSCALL_LIMIT ? &syscall_table[number] : &unknown;
}

struct syscall_name {
    char text[32];
};

/* The call's name, or "syscall_N". */
struct syscall_name syscall_name(int64_t number);

/* The number for a name in either case, or -1. */
int syscall_find(const char *name);

/* The class for a name such as "%network", or 0. */
unsigned syscall_find_class(const char *name);

/* The name of the call or the class that a mistyped one is nearest to. */
const char *syscall_suggest(const char *typed);

/* The position of a call's first argument of this kind, or -1. */
int syscall_find_arg(int64_t number, enum syscall_arg kind);

bool syscall_opens(int64_t number);
bool syscall_executes(int64_t number);
bool syscall_renames(int64_t number);
bool syscall_links(int64_t number);
bool syscall_clones(int64_t number);
bool syscall_sends(int64_t number); /* bytes from its memory to a descriptor */

/* Whether a call adds a name to a directory, other than by opening; or adds, moves or removes one.
 */
bool syscall_makes_entry(int64_t number);
bool syscall_changes_entry(int64_t number);
