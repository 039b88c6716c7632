#include "tracer/lease.h"

#include <sys/syscall.h>

#include "base/clock.h"
#include "base/path.h"
#include "tracer/crew.h"
#include "tracer/tick.h"

#define TICK (2 * MILLISECOND)
#define BURST_GAP (500 * MICROSECOND)
#define SHARING_GAP (100 * MICROSECOND)
#define WATCH_TIME (100 * MILLISECOND)
#define RESHUFFLE_TIME (40 * MILLISECOND)

enum {
    BURST = 3,
    /* With fewer calls in a tick, it is the tasks' own work that fills the core, and several of
     * them do better on cores of their own. */
    SHARING_CALLS = 50,
    CROWD = 3,
};

void leases_open(struct lane *lane)
{
    struct leases *leases = &lane->leases;
    leases->core = -1;
    leases->enabled = !lane->crew->is_attached && CPU_COUNT(&lane->crew->leases.cores) > 1 &&
                      tick_create_timer(&leases->timer, TICK_CLOCK);
}

static bool pin(pid_t tid, int core)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(core, &one);
    return sched_setaffinity(tid, sizeof one, &one) == 0;
}

/* Where the scheduler has put us, unless another lane is there. */
static int choose_core(const struct lease_board *board)
{
    for (int i = 0, here = sched_getcpu(); here >= 0 && i < CPU_SETSIZE; i++) {
        int core = (here + i) % CPU_SETSIZE;
        if (CPU_ISSET(core, &board->cores) && !CPU_ISSET(core, &board->claimed))
            return core;
    }
    return -1;
}

static bool pin_lane(struct lane *lane, int64_t now)
{
    struct leases *leases = &lane->leases;
    int core = choose_core(&lane->crew->leases);
    if (core < 0 || !pin(0, core))
        return false;
    CPU_SET(core, &lane->crew->leases.claimed);
    leases->core = core;
    leases->has_tried_apart = false;
    /* With jitter, or two tracers on one core would keep moving together. */
    leases->reshuffle_at = now + RESHUFFLE_TIME + now % RESHUFFLE_TIME * 7919 % RESHUFFLE_TIME;
    tick_set(leases->timer, TICK, TICK);
    return true;
}

static void unpin_lane(struct lane *lane)
{
    struct lease_board *board = &lane->crew->leases;
    tick_set(lane->leases.timer, 0, 0);
    sched_setaffinity(0, sizeof board->cores, &board->cores);
    CPU_CLR(lane->leases.core, &board->claimed);
    lane->leases.core = -1;
    lane->leases.is_apart = false;
}

static bool is_status_file(const char *path)
{
    return text_starts_with(path, "/proc/") && text_ends_with(path, "/status");
}

static bool is_watched(struct lane *lane, struct lease *lease, int64_t now)
{
    if (!lease->watched_until || now < lease->watched_until)
        return lease->watched_until;
    char path[64];
    bool still_open = procfs_descriptor_path(&lane->procfs, &lease->watcher, lease->watchers_fd,
                                             path, sizeof path) &&
                      is_status_file(path);
    procfs_forget(&lane->procfs, lease->watcher.tid); /* it may be another lane's */
    lease->watched_until = still_open ? now + WATCH_TIME : 0;
    return still_open;
}

void lease_end(struct lane *lane, struct task *task)
{
    HOLD(&lane->crew->tasks.lock);
    if (task->lease.is_held)
        sched_setaffinity(task->ids.tid, sizeof task->lease.mask, &task->lease.mask);
    task->lease.is_held = false;
}

static bool place(const struct leases *leases, const struct task *task)
{
    cpu_set_t others = task->lease.mask;
    CPU_CLR(leases->core, &others);
    if (leases->is_apart)
        return sched_setaffinity(task->ids.tid, sizeof others, &others) == 0;
    return CPU_ISSET(leases->core, &task->lease.mask) && pin(task->ids.tid, leases->core);
}

static void take_lease(struct lane *lane, struct task *task, int64_t now)
{
    HOLD(&lane->crew->tasks.lock);
    struct lease *lease = &task->lease;
    lease->burst = 0;
    if (lane->crew->leases.onlookers || is_watched(lane, lease, now) ||
        sched_getaffinity(task->ids.tid, sizeof lease->mask, &lease->mask) < 0 ||
        (lane->leases.core < 0 && !pin_lane(lane, now)) || !place(&lane->leases, task))
        return;
    lease->is_held = true;
    lease->calls = lease->burst = BURST;
    lease->is_new = true;
}

/* What the holders have done since the last tick. */
struct tally {
    unsigned calls;
    unsigned busy;    /* holders that have been at it throughout */
    unsigned threads; /* holders that are not a process of their own */
};

static struct tally take_tally(struct lane *lane)
{
    struct tally tally = {0};
    TASKS_FOREACH(task, &lane->crew->tasks, lane) {
        bool is_busy = task->lease.is_held && task->lease.calls >= BURST;
        tally.calls += task->lease.calls;
        tally.busy += is_busy && !task->lease.is_new;
        tally.threads += is_busy && task->ids.tid != task->ids.pid;
    }
    return tally;
}

/* Returns whether the holders have to be placed anew. */
static bool choose_placement(struct lane *lane, struct tally tally)
{
    struct leases *leases = &lane->leases;
    bool was_apart = leases->is_apart, is_alone = CPU_COUNT(&lane->crew->leases.claimed) == 1;
    if (was_apart) {
        leases->is_apart = is_alone && tally.calls >= leases->calls_to_beat;
    } else if (is_alone && !leases->has_tried_apart && tally.threads >= CROWD &&
               tally.calls >= SHARING_CALLS) {
        leases->is_apart = leases->has_tried_apart = true;
        leases->calls_to_beat = tally.calls;
    }
    return leases->is_apart != was_apart;
}

void leases_on_tick(struct lane *lane)
{
    struct leases *leases = &lane->leases;
    if (leases->core < 0)
        return;
    HOLD(&lane->crew->tasks.lock);
    int64_t now = clock_now();
    struct tally tally = take_tally(lane);
    bool has_changed = choose_placement(lane, tally);
    bool is_crowded = tally.busy > 1 && tally.calls < SHARING_CALLS;
    if (is_crowded)
        leases->exclusive_until = now + RESHUFFLE_TIME;
    /* Now and then we let go of busy tasks too. If our core is contended and another is idle, the
     * scheduler then wakes us there, and the next lease is taken there. */
    unsigned holders = 0;
    TASKS_FOREACH(task, &lane->crew->tasks, lane) {
        struct lease *lease = &task->lease;
        if (lease->calls < BURST || (is_crowded && holders) || now >= leases->reshuffle_at ||
            (lease->is_held && has_changed && !place(leases, task)))
            lease_end(lane, task);
        holders += lease->is_held;
        lease->calls = 0;
        lease->is_new = false;
    }
    if (!holders)
        unpin_lane(lane);
}

static void start_looking(struct lane *lane, struct task *task)
{
    HOLD(&lane->crew->tasks.lock);
    TASKS_FOREACH(other, &lane->crew->tasks, NULL)
        lease_end(lane, other);
    task->lease.looking = true;
    lane->crew->leases.onlookers++;
}

void lease_stop_looking(struct lane *lane, struct task *task)
{
    if (!task->lease.looking)
        return;
    HOLD(&lane->crew->tasks.lock);
    lane->crew->leases.onlookers--;
    task->lease.looking = false;
}

/* A second holder takes turns with the first while other cores may idle, so it has to earn more. */
static int64_t longest_gap(const struct leases *leases, const struct task *task, int64_t now)
{
    if (leases->last_holder == task->ids.tid || now - leases->last_holders_call_at >= BURST_GAP)
        return BURST_GAP;
    return now < leases->exclusive_until ? 0 : SHARING_GAP;
}

void lease_on_entry(struct lane *lane, struct task *task, int64_t now)
{
    struct leases *leases = &lane->leases;
    struct lease *lease = &task->lease;
    const struct record_syscall *call = &task->capture.record.syscall;
    bool about_mask =
        call->number == SYS_sched_getaffinity || call->number == SYS_sched_setaffinity;
    lease->burst = now - lease->resumed_at < longest_gap(leases, task, now) ? lease->burst + 1 : 0;

    if (about_mask && (pid_t)call->args[0] != 0 && (pid_t)call->args[0] != task->ids.inner_tid)
        start_looking(lane, task);
    else if (about_mask || syscall_clones(call->number))
        lease_end(lane, task);
    else if (!lease->is_held && lease->burst >= BURST && leases->enabled)
        take_lease(lane, task, now);
    if (lease->is_held) {
        lease->calls++;
        leases->last_holder = task->ids.tid;
        leases->last_holders_call_at = now;
    }
}

/* The path is /proc/PID/status or /proc/PID/task/TID/status. */
static void watch(struct lane *lane, const struct task *watcher, const char *path, int fd)
{
    HOLD(&lane->crew->tasks.lock);
    auto_free char *directory = path_parent(path);
    struct task *task =
        tasks_find_inner(&lane->crew->tasks, (pid_t)strtol(path_name(directory), NULL, 10));
    if (!task)
        return;
    lease_end(lane, task);
    task->lease.watched_until = clock_now() + WATCH_TIME;
    task->lease.watcher = watcher->ids;
    task->lease.watchers_fd = fd;
}

void lease_on_result(struct lane *lane, struct task *task)
{
    const struct record_syscall *call = &task->capture.record.syscall;
    lease_stop_looking(lane, task);
    if (call->result >= 0 && call->opened.size && is_status_file(call->opened.data))
        watch(lane, task, call->opened.data, (int)call->result);
    task->lease.resumed_at = task->lease.is_held ? task->entered_at : clock_now();
}

void leases_close(struct lane *lane)
{
    HOLD(&lane->crew->tasks.lock);
    if (lane->leases.core >= 0)
        unpin_lane(lane);
    if (lane->leases.enabled)
        timer_delete(lane->leases.timer);
}
