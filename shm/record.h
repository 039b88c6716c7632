/* The schema: all that the tracer and the collectors know, and all that the judge is told.
 *
 * A record is one flat msgpack array: its type, its time, then its fields in the order below.
 * Recordings outlive releases, so types, fields and enumerators are only ever added at the end. A
 * reader skips what it does not know, and takes a field that is missing as zero or empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/bytes.h"
#include "shm/ring.h"
#include "shm/syscalls.h"

enum {
    RECORD_ARGV_LIMIT = 128 << 10, /* a longer command line is cut, and marked */
    RECORD_MEMORY_LIMIT = 192 << 10,
    RECORD_FIRST_PID = 2, /* the sandbox's init is 1 */
};

enum record_type {
    RECORD_START = 1,
    RECORD_PLACE,
    RECORD_SPAWN,
    RECORD_EXEC,
    RECORD_SYSCALL,
    RECORD_EXIT,
    RECORD_END,
    RECORD_SAMPLE,
    RECORD_CHANGE,
    RECORD_RELOAD,
    RECORD_LIMIT,
    RECORD_FLOW,
    RECORD_PAYLOAD,
    RECORD_SIGHTING,
    RECORD_ENTRY, /* a syscall that is blocking, as far as it is known */
    RECORD_SIGNAL,
    RECORD_THREAD,
    RECORD_POLICY,
    RECORD_KEPT,
    RECORD_QUESTION,
    RECORD_ROW, /* these two only on a view ring */
    RECORD_STATUS,
    RECORD_TYPE_LIMIT,
};

/* The sandbox stands and the command is about to run. */
struct record_start {
    struct bytes command; /* each argument ends in a NUL */
    struct bytes directory;
    struct bytes home;
    int64_t wall_time; /* nanoseconds since 1970 */
    int64_t init_host_pid;
    int64_t cores;
    int64_t memory_bytes;
    int64_t has_virtualization;
};

enum place_kind {
    PLACE_SECRET,        /* where a secret would be kept, though there is none */
    PLACE_HIDDEN_SECRET, /* a secret that is there, and hidden */
    PLACE_HIDDEN_VARIABLE,
    PLACE_EMPTY,   /* a mount that cannot be overlaid, and appears empty */
    PLACE_REBUILT, /* a directory with a mount below it */
    PLACE_SHARED,  /* where writes reach the host */
    PLACE_NETWORK, /* its name is the mode; its purpose is why that is not the one wanted */
    PLACE_DECOY,   /* a path, or $NAME */
};

#define PLACE_HOST_NETWORK "host" /* the mode of a run without the sandbox */

/* Something that is not inside as it is outside. */
struct record_place {
    int64_t kind;
    struct bytes name;     /* a path, or a variable's name */
    struct bytes purpose;  /* what kind of secret it is, or the type of filesystem */
    struct bytes owners;   /* the programs whose secret it is, with spaces between */
    struct bytes marks;    /* a decoy's random parts, each ending in a NUL */
    struct bytes services; /* the domains to which its owners send it */
};

/* A new process. Pids are the sandbox's own unless they are called host pids. */
struct record_spawn {
    int64_t pid;
    int64_t parent;
    int64_t host_pid;
};

enum exec_flag {
    EXEC_NEW = 1 << 0,        /* its file or its script has changed since the run began */
    EXEC_ON_NETWORK = 1 << 1, /* its input or its output is an internet socket */
};

struct record_exec {
    int64_t pid;
    struct bytes exe;
    struct bytes argv; /* each argument ends in a NUL */
    int64_t truncated;
    int64_t flags;
    struct bytes script; /* the real path of the one that an interpreter is given */
    struct bytes directory;
    struct bytes input, output; /* as /proc names them */
    struct bytes package;
};

enum syscall_flag {
    SYSCALL_UNFINISHED = 1 << 0, /* the task ended inside the call, so there is no result */
    SYSCALL_FOREIGN = 1 << 1,    /* the number is from the i386 or x32 table */
    SYSCALL_REFUSED = 1 << 2,    /* the call did not run, because of `rule` */
    SYSCALL_ROUTED = 1 << 3,     /* its address leads to the gateway, which reports the rest */
};

/* A path as the program gave it, and the directory that a relative one starts from. */
struct record_path {
    struct bytes given;
    struct bytes base;
};

struct record_syscall {
    int64_t pid;
    int64_t tid;
    int64_t number;
    int64_t args[SYSCALL_ARGS];
    int64_t result; /* -errno on failure */
    int64_t flags;
    struct bytes rule; /* the rule that the call breaks, if any */
    struct record_path paths[2];
    struct bytes opened; /* the real path that an open led to, or that a rule objects to */
    struct bytes data; /* a socket address, a struct open_how, a new name, a missing interpreter */
    int64_t transport; /* of a socket that is given an address: IPPROTO_TCP or IPPROTO_UDP */
    int64_t local_port;
    int64_t duration;    /* in microseconds; this and the next only for decoding */
    struct bytes memory; /* see shm/blocks.h */
};

/* These two only for decoding. */
struct record_signal {
    int64_t tid;
    int64_t number;
    struct bytes info; /* the start of its siginfo_t; empty if the thread has stopped for it */
};

struct record_thread {
    int64_t tid;
    int64_t has_ended; /* or else it has begun */
    int64_t status;
};

/* The keys that the verdict depends on, as JSON: at the start, and after a reload. */
struct record_policy {
    struct bytes text;
};

/* The workspace is still there after the run. */
struct record_kept {
    struct bytes name;
    struct bytes stored;
};

struct record_exit {
    int64_t pid;
    int64_t status;      /* as from wait(2) */
    int64_t ended_by_us; /* it was still running when the run ended */
};

enum end_reason {
    END_EXITED,
    END_TIMEOUT,
    END_POLICY,
    END_FAILED, /* the command could not be run, or not to its end; the tracer has said why */
};

/* The tracer's last record. A run without one is incomplete. */
struct record_end {
    int64_t reason;
    int64_t exit_status;
    int64_t cpu_time;              /* of all processes, in nanoseconds */
    int64_t largest_process_bytes; /* the peak resident size of any one */
};

/* What all processes used together, lately. */
struct record_sample {
    int64_t memory_bytes;
    int64_t cpu_percent;
};

/* One entry of the change set, as in struct change. */
struct record_change {
    struct bytes path;
    int64_t old_mode;
    int64_t new_mode;
    int64_t size;
    int64_t flags;
    struct bytes from;
    int64_t old_stamp;
    int64_t old_ctime;
};

/* The policy was loaded again. Keys have ", " between them. */
struct record_reload {
    int64_t accepted;
    struct bytes changed;
    struct bytes needs_new_run;
    struct bytes message;
};

/* The run is being ended because it has passed a limit. */
struct record_limit {
    struct bytes rule;
    struct bytes amount;
};

enum flow_action {
    FLOW_ALLOWED,
    FLOW_BLOCKED,
    FLOW_SINKHOLED,
    FLOW_ACTION_LIMIT,
};

extern const char *const flow_action_names[FLOW_ACTION_LIMIT];

enum flow_flag {
    FLOW_ENDED = 1 << 0,
    FLOW_LOOKUP = 1 << 1, /* one DNS query, for `host`; `request` has its spelling */
    FLOW_LOGGED = 1 << 2, /* allowed only because violations are to be logged */
};

/* A connection through the gateway, as it stands. It is sent again whenever there is more to say.
 */
struct record_flow {
    int64_t id;
    int64_t began;
    int64_t transport;
    int64_t local_port;
    struct bytes address; /* as text */
    int64_t port;
    struct bytes host;
    int64_t protocol; /* as in wire/stream.h */
    int64_t action;
    int64_t flags;
    int64_t sent, received;
    struct bytes request;
    struct bytes server_name;
    struct bytes wanted; /* the entry of network.allow that it lacks */
};

/* Some of what a program sent: on a flow, or else by a write to a descriptor. */
struct record_payload {
    int64_t flow;
    int64_t pid;
    int64_t fd;
    struct bytes data;
    int64_t is_cut;      /* more was sent than is kept */
    struct bytes target; /* of a write that is only searched for decoys, and is not recorded */
};

enum sighting_kind {
    SIGHTING_DECOY, /* `name` is the decoy's; `remark` is how it was encoded */
    SIGHTING_YARA,  /* `name` is the rule's; `remark` is its description */
    SIGHTING_PACKED,
    SIGHTING_NOISE,
    SIGHTING_GAP, /* `remark` is why */
};

enum origin {
    ORIGIN_EXECUTED,
    ORIGIN_WRITTEN,
    ORIGIN_SENT,
    ORIGIN_ARGUMENT,
};

/* What a scan found in a file, or in what was sent to an address. */
struct record_sighting {
    int64_t kind;
    int64_t origin;
    int64_t pid;  /* or 0 */
    int64_t flow; /* or 0 */
    struct bytes subject;
    struct bytes name;
    struct bytes remark;
    struct bytes severity;
    struct bytes attack;
};

/* The run waits to be told whether a syscall, or else a host, is allowed. */
struct record_question {
    int64_t pid, tid;
    struct bytes subject;
    struct bytes rule;
};

enum table_name {
    TABLE_PROCESSES, /* number: its pid while it runs; key: its host pid */
    TABLE_NETWORK,   /* key: the entry that would allow it */
    TABLE_FINDINGS,
    TABLE_DENIALS,
    TABLE_POLICY,
    TABLE_COUNTS,
    TABLE_CHANGES,
    TABLE_LIMIT,
};

enum level {
    LEVEL_PLAIN,
    LEVEL_FAINT,
    LEVEL_GOOD,
    LEVEL_WARNING,
    LEVEL_BAD,
    LEVEL_LIMIT,
};

struct record_row {
    int64_t table;
    int64_t level;
    int64_t number;
    struct bytes key;
    struct bytes cells; /* each ends in a NUL */
    struct bytes detail;
};

/* The rows since the last one replace all earlier ones. */
struct record_status {
    int64_t score, verdict;
    struct bytes command;
    struct bytes directory; /* that the first program has moved to */
    int64_t has_ended;
    int64_t length; /* of a recording; 0 for a live run */
    int64_t skipped;
};

struct record {
    enum record_type type;
    int64_t time; /* nanoseconds since the tracer began */
    union {
        struct record_start start;
        struct record_place place;
        struct record_spawn spawn;
        struct record_exec exec;
        struct record_syscall syscall;
        struct record_exit exit;
        struct record_end end;
        struct record_sample sample;
        struct record_change change;
        struct record_reload reload;
        struct record_limit limit;
        struct record_flow flow;
        struct record_payload payload;
        struct record_sighting sighting;
        struct record_signal signal;
        struct record_thread thread;
        struct record_policy policy;
        struct record_kept kept;
        struct record_question question;
        struct record_row row;
        struct record_status status;
    };
};

/* An upper bound on the size of the packed record. */
size_t record_bound(const struct record *record);

/* Packs into a buffer of at least record_bound() bytes, and returns the length. */
size_t record_pack(const struct record *record, void *buffer);

void record_append(const struct record *record, struct buffer *buffer);

/* Packs in place on the ring. Returns -errno on failure. */
int record_send(struct ring *ring, const struct record *record);

/* Unpacks bytes that nobody vouches for; the record borrows from them. Returns the length that it
 * took, or -1. A record of an unknown type comes back with type 0. */
ssize_t record_unpack(const void *packed, size_t size, struct record *record);

/* The flags of a call that opens a file. */
int64_t record_open_flags(const struct record_syscall *call);

/* Whether a call writes to what its paths name, or would have. */
bool record_writes(const struct record_syscall *call);

static inline bool record_has_failed(const struct record_syscall *call)
{
    return result_is_error(call->result) && !(call->flags & SYSCALL_UNFINISHED);
}
