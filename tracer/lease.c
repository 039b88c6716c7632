#include "tracer/lease.h"

#include <sys/syscall.h>

#include "base/clock.h"
#include "base/path.h"

#define TICK (2 * MILLISECOND)
#define BURST_GAP (500 * MICROSECOND)
#define WATCH_TIME (100 * MILLISECOND)
#define RESHUFFLE_TIME (40 * MILLISECOND)

enum {
    BURST = 3
};

void leases_open(struct leases *leases, struct procfs *procfs, bool may_pin)
{
    *leases = (struct leases){.core = -1, .procfs = procfs};
    leases->enabled = may_pin &&
                      sched_getaffinity(0, sizeof leases->lane_mask, &leases->lane_mask) == 0 &&
                      CPU_COUNT(&leases->lane_mask) > 1 && tick_create_timer(&leases->timer);
}

static void set_tick(const struct leases *leases, int64_t interval)
{
    struct itimerspec period = {clock_to_timespec(interval), clock_to_timespec(interval)};
    timer_settime(leases->timer, 0, &period, NULL);
}

static bool pin(pid_t tid, int core)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(core, &one);
    return sched_setaffinity(tid, sizeof one, &one) == 0;
}

static bool pin_lane(struct leases *leases, int64_t now)
{
    int core = sched_getcpu();
    if (core < 0 || !pin(0, core))
        return false;
    leases->core = core;
    /* With jitter, or two tracers on one core would keep moving together. */
    leases->reshuffle_at = now + RESHUFFLE_TIME + now % RESHUFFLE_TIME * 7919 % RESHUFFLE_TIME;
    set_tick(leases, TICK);
    return true;
}

static void unpin_lane(struct leases *leases)
{
    set_tick(leases, 0);
    sched_setaffinity(0, sizeof leases->lane_mask, &leases->lane_mask);
    leases->core = -1;
}

static bool is_status_file(const char *path)
{
    return text_starts_with(path, "/proc/") && text_ends_with(path, "/status");
}

static bool is_watched(struct leases *leases, struct lease *lease, int64_t now)
{
    if (!lease->watched_until || now < lease->watched_until)
        return lease->watched_until;
    char path[64];
    bool still_open = procfs_descriptor_path(leases->procfs, &lease->watcher, lease->watchers_fd,
                                             path, sizeof path) &&
                      is_status_file(path);
    lease->watched_until = still_open ? now + WATCH_TIME : 0;
    return still_open;
}

static void end_lease(struct leases *leases)
{
    if (leases->holder)
        sched_setaffinity(leases->holder->ids.tid, sizeof leases->holders_mask,
                          &leases->holders_mask);
    leases->holder = NULL;
}

static void take_lease(struct leases *leases, struct task *task, int64_t now)
{
    const struct task *holder = leases->holder;
    if (holder && now - holder->entered_at < BURST_GAP)
        return;
    task->lease.burst = 0;
    if (leases->onlookers || is_watched(leases, &task->lease, now))
        return;
    end_lease(leases);
    if (sched_getaffinity(task->ids.tid, sizeof leases->holders_mask, &leases->holders_mask) < 0 ||
        (leases->core < 0 && !pin_lane(leases, now)) ||
        !CPU_ISSET(leases->core, &leases->holders_mask) || !pin(task->ids.tid, leases->core))
        return;
    leases->holder = task;
    leases->holders_calls = task->lease.burst = BURST;
}

void leases_check_tick(struct leases *leases)
{
    if (!tick_has_come() || leases->core < 0)
        return;
    /* Now and then we let go of a busy task too. If our core is contended and another is idle, the
     * scheduler then wakes us there, and the next lease is taken there. */
    if (leases->holders_calls < BURST || clock_now() >= leases->reshuffle_at) {
        end_lease(leases);
        unpin_lane(leases);
    }
    leases->holders_calls = 0;
}

static void stop_looking(struct leases *leases, struct task *task)
{
    leases->onlookers -= task->lease.looking;
    task->lease.looking = false;
}

void lease_on_entry(struct leases *leases, struct task *task, int64_t now)
{
    struct lease *lease = &task->lease;
    const struct record_syscall *call = &task->capture.record.syscall;
    bool about_mask =
        call->number == SYS_sched_getaffinity || call->number == SYS_sched_setaffinity;
    bool holds = leases->holder == task;
    leases->holders_calls += holds;
    lease->burst = now - lease->resumed_at < BURST_GAP ? lease->burst + 1 : 0;

    if (about_mask && (pid_t)call->args[0] != 0 && (pid_t)call->args[0] != task->ids.inner_tid) {
        end_lease(leases);
        lease->looking = true;
        leases->onlookers++;
    } else if (about_mask || syscall_clones(call->number)) {
        if (holds)
            end_lease(leases);
    } else if (!holds && lease->burst >= BURST && leases->enabled) {
        take_lease(leases, task, now);
    }
}

/* The path is /proc/PID/status or /proc/PID/task/TID/status. */
static void watch(struct leases *leases, struct tasks *tasks, const struct task *watcher,
                  const char *path, int fd)
{
    auto_free char *directory = path_parent(path);
    struct task *task = tasks_find_inner(tasks, (pid_t)strtol(path_name(directory), NULL, 10));
    if (!task)
        return;
    if (leases->holder == task)
        end_lease(leases);
    task->lease.watched_until = clock_now() + WATCH_TIME;
    task->lease.watcher = watcher->ids;
    task->lease.watchers_fd = fd;
}

void lease_on_result(struct leases *leases, struct tasks *tasks, struct task *task)
{
    const struct record_syscall *call = &task->capture.record.syscall;
    stop_looking(leases, task);
    if (call->result >= 0 && call->opened.size && is_status_file(call->opened.data))
        watch(leases, tasks, task, call->opened.data, (int)call->result);
    task->lease.resumed_at = leases->holder == task ? task->entered_at : clock_now();
}

void lease_forget(struct leases *leases, struct task *task)
{
    stop_looking(leases, task);
    if (leases->holder == task)
        leases->holder = NULL;
}

void leases_close(struct leases *leases)
{
    if (leases->core >= 0)
        unpin_lane(leases);
    if (leases->enabled)
        timer_delete(leases->timer);
}
