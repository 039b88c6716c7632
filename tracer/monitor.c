#include "tracer/monitor.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/statvfs.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/usage.h"
#include "base/words.h"

#define INTERVAL (20 * MILLISECOND)
#define IDLE_INTERVAL (200 * MILLISECOND) /* when only the number of processes has a limit */

enum {
    COST_SHARE = 10, /* looking gets at most this fraction of a core */
    WALK_DEPTH_LIMIT = 256,
};

void monitor_open(struct monitor *monitor, const struct workspace *workspace, pid_t first,
                  const _Atomic int64_t *cpu_time_of_dead)
{
    auto_free char *path = text_format("/proc/%d/root", first);
    auto_close int root = open(path, O_PATH | O_CLOEXEC);
    *monitor = (struct monitor){workspace,
                                directory_open(root, "proc"),
                                directory_open(root, "dev"),
                                directory_open(root, "run"),
                                cpu_time_of_dead,
                                clock_now() + INTERVAL};
}

static void list_processes(int proc, struct strings *pids)
{
    auto_strings struct strings names = {0};
    directory_list(proc, &names);
    for (size_t i = 0; i < names.count; i++)
        if (strtol(names.items[i], NULL, 10) > 0)
            strings_add(pids, names.items[i]);
}

static int64_t bytes_in(int fd)
{
    struct statvfs filesystem;
    return fstatvfs(fd, &filesystem) < 0
               ? 0
               : (int64_t)((filesystem.f_blocks - filesystem.f_bfree) * filesystem.f_frsize);
}

/* Resident sizes count a page once for each process that shares it. This is exact, but slow. */
static int64_t proportional_bytes(int proc, const struct strings *pids)
{
    int64_t total = 0;
    for (size_t i = 0; i < pids->count; i++) {
        auto_free char *path = path_join(pids->items[i], "smaps_rollup"),
                       *stat = path_join(pids->items[i], "stat");
        char text[2048];
        const char *line =
            file_read_start(proc, path, text, sizeof text) > 0 ? strstr(text, "\nPss:") : NULL;
        total += line ? strtoll(line + strlen("\nPss:"), NULL, 10) * 1024
                      : usage_read(proc, stat).resident_bytes;
    }
    return total;
}

/* Files that have no name any more, or never had one, on one device or on all others. */
static int64_t nameless_bytes(int proc, const struct strings *pids, dev_t device, bool on_it)
{
    auto_map struct map seen = {0};
    int64_t total = 0;
    for (size_t i = 0; i < pids->count; i++) {
        auto_free char *path = path_join(pids->items[i], "fd");
        auto_strings struct strings numbers = {0};
        auto_close int descriptors = directory_open(proc, path);
        directory_list(descriptors, &numbers);
        for (size_t j = 0; j < numbers.count; j++) {
            struct stat status;
            if (fstatat(descriptors, numbers.items[j], &status, 0) < 0 ||
                !S_ISREG(status.st_mode) || status.st_nlink || (status.st_dev == device) != on_it)
                continue;
            auto_free char *key = text_format("%lx %lx", status.st_dev, status.st_ino);
            total += map_find(&seen, key) ? 0 : status.st_blocks * DEV_BSIZE;
            map_add(&seen, key);
        }
    }
    return total;
}

static dev_t memory_file_device(void)
{
    struct stat status = {0};
    auto_close int fd = memfd_create("probe", MFD_CLOEXEC);
    fstat(fd, &status);
    return status.st_dev;
}

/* -1 if the program has made a part of it unreadable. */
static int64_t tree_bytes(int parent, const char *name, int depth)
{
    struct stat status;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) < 0)
        return errno == ENOENT ? 0 : -1;
    int64_t total = status.st_blocks * DEV_BSIZE;
    if (!S_ISDIR(status.st_mode))
        return total / (int64_t)MAX(status.st_nlink, 1);
    auto_strings struct strings names = {0};
    auto_close int directory = depth < WALK_DEPTH_LIMIT ? directory_open(parent, name) : -1;
    if (directory < 0 || directory_list(directory, &names) < 0)
        return directory == -ENOENT ? 0 : -1;
    for (size_t i = 0; i < names.count && total >= 0; i++) {
        int64_t child = tree_bytes(directory, names.items[i], depth + 1);
        total = child < 0 ? -1 : total + child;
    }
    return total;
}

static int64_t disk_bytes(struct monitor *monitor, int proc, const struct strings *pids,
                          int64_t limit)
{
    struct statvfs filesystem = {0};
    fstatvfs(monitor->workspace->directory, &filesystem);
    int64_t now = clock_now(), free_now = (int64_t)(filesystem.f_bfree * filesystem.f_frsize);
    int64_t estimate = monitor->measured_bytes +
                       (monitor->next_measure ? monitor->free_when_measured - free_now : 0);
    if (estimate <= limit && now < monitor->next_measure)
        return estimate;
    int64_t walked = tree_bytes(monitor->workspace->directory, WORKSPACE_UPPER, 0);
    monitor->measured_bytes =
        walked < 0 ? estimate : walked + nameless_bytes(proc, pids, memory_file_device(), false);
    monitor->free_when_measured = free_now;
    monitor->next_measure = now + MAX(SECOND / 2, 5 * COST_SHARE * (clock_now() - now));
    return monitor->measured_bytes;
}

static const char *check_disk(struct monitor *monitor, const struct policy *policy, int proc,
                              const struct strings *pids, struct error *what)
{
    int64_t limit = policy->max_disk_mb << 20,
            bytes = limit ? disk_bytes(monitor, proc, pids, limit) : 0;
    if (bytes <= limit)
        return NULL;
    error_describe(what, 0, "%s in the workspace", words_size(bytes).text);
    return "monitor.max_disk_mb";
}

static const char *check(struct monitor *monitor, const struct policy *policy, struct error *what)
{
    auto_strings struct strings pids = {0};
    int proc = monitor->proc;
    list_processes(proc, &pids);
    /* The lane counts the living. This is for those that nobody reaps, which hold pids too. */
    if (policy->max_processes && (int64_t)pids.count > 2 * policy->max_processes + 16) {
        error_describe(what, 0, "%zu processes", pids.count);
        return "monitor.max_processes";
    }
    /* Not by what parents have reaped: one that ignores SIGCHLD reaps nothing. */
    struct usage total = {.own_cpu_time = *monitor->cpu_time_of_dead};
    for (size_t i = 0; (policy->max_cpu_time || policy->max_memory_mb) && i < pids.count; i++) {
        auto_free char *path = path_join(pids.items[i], "stat");
        struct usage usage = usage_read(proc, path);
        total.own_cpu_time +=
            usage.has_exited || text_equal(pids.items[i], "1") ? 0 : usage.own_cpu_time;
        total.resident_bytes += usage.resident_bytes;
    }
    if (policy->max_cpu_time && total.own_cpu_time > policy->max_cpu_time) {
        error_describe(what, 0, "%s of CPU time", words_duration(total.own_cpu_time).text);
        return "monitor.max_cpu_s";
    }
    int64_t limit = policy->max_memory_mb << 20, bytes = 0;
    if (limit)
        bytes = bytes_in(monitor->dev) + bytes_in(monitor->run) +
                nameless_bytes(proc, &pids, memory_file_device(), true);
    if (limit && bytes + total.resident_bytes > limit &&
        (bytes += proportional_bytes(proc, &pids)) > limit) {
        error_describe(what, 0, "%s of memory", words_size(bytes).text);
        return "monitor.max_memory_mb";
    }
    return check_disk(monitor, policy, proc, &pids, what);
}

const char *monitor_look(struct monitor *monitor, const struct policy *policy, struct error *what)
{
    int64_t began = clock_now();
    cgroup_set_limit(&monitor->cgroup, policy->max_memory_mb);
    const char *passed = check(monitor, policy, what);
    bool is_busy = policy->max_cpu_time || policy->max_memory_mb || policy->max_disk_mb;
    int64_t cost = COST_SHARE * (clock_now() - began);
    monitor->due = began + MAX(is_busy ? INTERVAL : IDLE_INTERVAL, MIN(cost, IDLE_INTERVAL));
    return passed;
}

const char *monitor_look_last(struct monitor *monitor, const struct policy *policy,
                              struct error *what)
{
    if (cgroup_ran_out(&monitor->cgroup)) {
        error_describe(what, 0, "%s of memory", words_size(monitor->cgroup.limit_mb << 20).text);
        return "monitor.max_memory_mb";
    }
    monitor->next_measure = MIN(monitor->next_measure, 1);
    return check_disk(monitor, policy, -1, &(struct strings){0}, what);
}

void monitor_close(struct monitor *monitor)
{
    cgroup_close(&monitor->cgroup);
    close_fd(&monitor->proc);
    close_fd(&monitor->dev);
    close_fd(&monitor->run);
}
