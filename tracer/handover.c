#include "tracer/handover.h"

#include <stdatomic.h>
#include <sys/pidfd.h>

#include "base/clock.h"
#include "tracer/crew.h"
#include "tracer/restart.h"

#define CLOSE_TIME (500 * MICROSECOND)
#define IDLE_TIME MILLISECOND
#define RETRY_TIME (100 * MILLISECOND)

enum {
    CLASHES = 3
};

/* A parent that waits for its child takes turns with it too, but not in quick succession. */
static bool is_contending(struct lane *lane, struct task *task, int64_t now)
{
    struct moving *moving = &task->moving;
    if (now - task->entered_at > CLOSE_TIME)
        moving->clashes = 0;
    else if (lane->last_caller != task->ids.pid)
        moving->clashes++;
    lane->last_caller = task->ids.pid;
    return moving->clashes >= CLASHES || lane->crew->is_restless;
}

static struct lane *claim_idle_lane(struct lane *lane, int64_t now)
{
    struct crew *crew = lane->crew;
    bool all_are_ready = true;
    for (unsigned i = 0, count = crew->lane_count; i < count; i++) {
        struct lane *other = crew->lanes[crew->is_restless ? (crew->handovers + i) % count : i];
        int64_t busy_at = other->busy_at;
        all_are_ready &= other->is_ready;
        if (other != lane && other->is_ready && (now - busy_at > IDLE_TIME || crew->is_restless) &&
            atomic_compare_exchange_strong(&other->busy_at, &busy_at, now))
            return other;
    }
    if (all_are_ready)
        crew_grow(crew);
    return NULL;
}

/* Seizing one of several threads can deadlock against exec, and a filter of the program's own could
 * answer `pause` as it likes. */
static bool park(struct lane *lane, struct task *task, const struct syscall_entry *entry)
{
    struct moving *moving = &task->moving;
    pid_t tid = task->ids.tid;
    auto_close int handle = procfs_is_plain(tid) ? pidfd_open(tid, 0) : -1;
    if (handle < 0)
        return false;
    lease_end(lane, task);
    moving->is_parked = true;
    if (!tracee_park(tid, entry, lane->sandbox->parking_mark, &moving->parked)) {
        moving->is_parked = false;
        return false;
    }
    moving->handle = take_fd(&handle);
    arguments_forget(&lane->details.arguments, tid);
    procfs_forget(&lane->procfs, tid);
    return true;
}

bool handover_offer(struct lane *lane, struct task *task, const struct syscall_entry *entry)
{
    struct moving *moving = &task->moving;
    if (lane->crew->lane_limit == 1)
        return false;
    int64_t now = clock_now();
    atomic_store_explicit(&lane->busy_at, now, memory_order_relaxed);
    bool has_just_come = moving->has_just_come;
    moving->has_just_come = false;
    if (!is_contending(lane, task, now) || has_just_come || !moving->is_allowed ||
        now < moving->retry_at || entry->foreign || lane->is_stepping || task->is_skipping ||
        task->is_interrupted || restart_is_following(task) || sockets_are_followed(&task->sockets))
        return false;
    struct lane *taker = claim_idle_lane(lane, now);
    if (!taker)
        return false;
    moving->clashes = 0;
    if (!park(lane, task, entry)) {
        moving->retry_at = now + RETRY_TIME;
        return false;
    }
    HOLD(&lane->crew->tasks.lock);
    task->lane = taker;
    moving->is_awaited = true;
    lane->crew->handovers++;
    lane_wake(taker);
    return true;
}

/* The handle tells whether the id still means this process. */
bool handover_seize(struct task *task)
{
    auto_close int handle = take_fd(&task->moving.handle);
    task->moving.is_awaited = false;
    if (pidfd_send_signal(handle, 0, NULL, 0) < 0 || tracee_seize(task->ids.tid, true) < 0) {
        pidfd_send_signal(handle, SIGKILL, NULL, 0);
        return false;
    }
    tracee_interrupt(task->ids.tid);
    return true;
}

void handover_complete(struct task *task)
{
    tracee_unpark(task->ids.tid, &task->moving.parked);
    task->moving.is_parked = false;
    task->is_interrupted = false;
    task->moving.has_just_come = true;
    task->lease.resumed_at = clock_now();
}
