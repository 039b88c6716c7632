#include "tracer/crew.h"

#include <fcntl.h>
#include <sys/param.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/memory.h"

static struct lane *make_lane(struct crew *crew)
{
    const struct blueprint *blueprint = crew->sandbox->blueprint;
    struct lane *lane = allocate(sizeof *lane);
    lane->crew = crew;
    lane->sandbox = crew->sandbox;
    lane->events = crew->events;
    lane->procfs.root = -1;
    lane->enforcer = (struct enforcer){&blueprint->grants, &lane->procfs};
    lane->executed = crew->executed;
    lane->details.are_wanted = blueprint->wants_details;
    lane->details.arguments.procfs = &lane->procfs;
    lane->details.arguments.string_limit = blueprint->tracing.string_limit;
    lane->details.arguments.sees_every_call = blueprint->sees_every_call;
    return lane;
}

static void free_lane(struct lane *lane)
{
    procfs_close(&lane->procfs);
    free(lane->write_buffer);
    free(lane);
}

int crew_open(struct crew *crew, struct error *error)
{
    cpu_set_t *cores = &crew->leases.cores;
    sched_getaffinity(0, sizeof *cores, cores);
    if (!crew->lane_limit)
        crew->lane_limit = MIN(CPU_COUNT(cores), POLICY_LANE_LIMIT);
    crew->tasks.lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    crew->freezer.listener = -1;
    struct lane *first = crew->lanes[crew->lane_count++] = make_lane(crew);
    crew->renaming = (struct renaming){crew->sandbox, &crew->tasks, &first->procfs};
    /* Without that call, a program would seem to name no file and no address. */
    if (!tracee_read(getpid(), (intptr_t)crew, &(char){0}, 1))
        return error_errno(error, "this kernel or container does not allow process_vm_readv");
    return lane_prepare(first) ? 0 : error_errno(error, "cannot make a timer");
}

void crew_close(struct crew *crew)
{
    close_fd(&crew->freezer.listener);
    while (crew->lane_count) {
        struct lane *lane = crew->lanes[--crew->lane_count];
        if (lane->is_ready)
            timer_delete(lane->alarm);
        free_lane(lane);
    }
}

int crew_seize_first(struct crew *crew, struct error *error)
{
    procfs_open(&crew->lanes[0]->procfs, crew->sandbox->first);
    int result = tracee_seize(crew->sandbox->first, true);
    if (result == -EPERM)
        return error_set(error, "ptrace is not permitted: shadow-os is itself being traced, or "
                                "kernel.yama.ptrace_scope is 3, or a container forbids it");
    return result < 0 ? error_code(error, result, "cannot trace the program") : 0;
}

static void *lane_main(void *argument)
{
    struct lane *lane = argument;
    const cpu_set_t *cores = &lane->crew->leases.cores;
    sched_setaffinity(0, sizeof *cores, cores); /* the lane that started us may be pinned */
    if (lane_prepare(lane))
        lane_run(lane);
    return NULL;
}

void crew_grow(struct crew *crew)
{
    HOLD(&crew->tasks.lock);
    if (crew->lane_count >= crew->lane_limit || crew->has_finished)
        return;
    struct lane *lane = make_lane(crew);
    lane->procfs.root = fcntl(crew->lanes[0]->procfs.root, F_DUPFD_CLOEXEC, 0);
    if (lane->procfs.root < 0 || pthread_create(&lane->thread, NULL, lane_main, lane) != 0) {
        crew->lane_limit = crew->lane_count;
        free_lane(lane);
        return;
    }
    crew->lanes[crew->lane_count] = lane;
    crew->lane_count++;
}

void crew_wake(struct crew *crew)
{
    HOLD(&crew->tasks.lock);
    for (unsigned i = 0; i < crew->lane_count; i++)
        lane_wake(crew->lanes[i]);
}

void crew_run(struct crew *crew)
{
    lane_run(crew->lanes[0]);
    crew->has_finished = true;
    crew_wake(crew);
    for (unsigned i = 1; i < crew->lane_count; i++)
        pthread_join(crew->lanes[i]->thread, NULL);
    lane_bury_parked(crew->lanes[0]);
    renaming_close(&crew->renaming);
    for (unsigned i = 0; i < crew->lane_count; i++)
        procfs_close(&crew->lanes[i]->procfs);
    if (crew->is_restless)
        say("%zu hand-overs", crew->handovers);
}

int crew_exit_status(const struct crew *crew)
{
    if (crew->end_reason == END_TIMEOUT)
        return STATUS_TIMEOUT;
    if (crew->end_reason == END_POLICY)
        return STATUS_POLICY;
    return WIFEXITED(crew->first_status) ? WEXITSTATUS(crew->first_status)
                                         : STATUS_SIGNAL_BASE + WTERMSIG(crew->first_status);
}

void crew_follow_policy(struct crew *crew, const struct policy *policy)
{
    bool must_step = false;
    for (int number = 0; number < SYSCALL_LIMIT; number++)
        must_step |= !crew->sandbox->trapped.has[number] && syscall_table[number].name &&
                     ruling_may_object(policy, number);
    if (must_step == crew->must_step)
        return;
    crew->must_step = must_step;
    crew_wake(crew);
    for (unsigned i = 0; i < crew->lane_count; i++)
        while (crew->lanes[i]->is_ready && crew->lanes[i]->is_stepping != must_step &&
               !crew->has_finished)
            usleep(100);
}

void crew_end_for_limit(struct crew *crew, const char *rule, const char *amount)
{
    struct record record = {RECORD_LIMIT, .limit = {bytes_of(rule), bytes_of(amount)}};
    if (sandbox_end(crew->sandbox, END_POLICY))
        events_send(crew->events, &record, clock_now());
}
