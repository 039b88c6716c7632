/* The process tree, and the programs that each process ran. */
#pragma once

#include "analyzer/judge/failures.h"
#include "base/interpreter.h"
#include "base/map.h"
#include "shm/record.h"

/* What one exec loaded. A forked child shares its parent's until it executes its own. */
struct image {
    char *exe;
    struct strings argv;
    bool truncated;
    int pid;                /* of the process that executed it */
    struct image *previous; /* what that process, or its parent, ran before */

    char *name;    /* what a person would call the program: "pip" for `python3 -m pip` */
    char *command; /* its arguments with spaces between, and no directory before the first */
    char *script, *directory, *output, *package; /* or NULL */
    enum script_source source;
    bool is_shell, is_new, is_archiver, knows_netrc;
    bool is_system; /* the system's own, unchanged, and with no script but that of `sh -c` */
    char
        *opened_in_place; /* the last file that it opened to write, without making or emptying it */

    /* See taint.h. */
    struct image *fetcher, *waiting_shell;
    char *last_written, *preloaded;
    bool has_odd_peer, has_opened;
};

struct process {
    int pid;
    const struct process *parent; /* NULL below init */
    struct image *image;          /* NULL until the first exec */
    int64_t began, ended;
    int host_pid;
    struct failures *failures;
    bool exited;
    bool ended_by_us, was_signalled;
    int status; /* as from wait(2) */
};

struct processes {
    struct process **items; /* in the order of their births */
    size_t count;
    struct {
        struct image **items;
        size_t count;
    } images;
    struct process **by_pid; /* the latest with each pid */
    size_t pid_limit;
    struct map by_file; /* a program or a script, to its latest image */
};

/* Never NULL: a pid that no record has introduced gets a process without a past. */
struct process *processes_get(struct processes *processes, int64_t pid);

void processes_spawn(struct processes *processes, const struct record_spawn *spawn, int64_t time);
struct image *processes_exec(struct processes *processes, const struct record_exec *exec);
void processes_exit(struct processes *processes, const struct record_exit *exit, int64_t time);
void processes_signal(struct processes *processes, int64_t pid);

/* Whether a process is running this program or script, and has not been told to end. */
bool processes_run_file(struct processes *processes, const char *path);

void processes_free(struct processes *processes);

/* As a shell gives it: 128 and the signal for one that was killed. */
int process_exit_code(const struct process *process);

/* A map to images that has a bounded size: when it is full, it forgets all. */
void image_remember(struct map *map, const char *key, struct image *image);
struct image *image_recall(const struct map *map, const char *key);

/* These take NULL, for a process that is not known. */
const char *image_name(const struct image *image);

/* The package that it, or a program that led to it, belongs to, as a new string; or NULL. */
char *image_package(const struct image *image);

/* Adds the commands that led to it, and its own, each cut to a width. Of too many, the first stays.
 */
void image_list_chain(const struct image *image, size_t most, int width, struct strings *commands);
