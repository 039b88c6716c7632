#include "analyzer/collect/resources.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/usage.h"

#define INTERVAL (50 * MILLISECOND)
#define CPU_WINDOW (250 * MILLISECOND) /* the kernel reports CPU time in steps of 10 ms */

enum {
    COST_SHARE = 50
}; /* sampling gets at most this fraction of a core */

static void set_process(struct resources *resources, int64_t pid, int64_t host_pid)
{
    auto_free char *key = text_format("%" PRId64, pid);
    free(map_remove(&resources->processes, key));
    if (host_pid)
        map_add(&resources->processes, key)->value =
            text_format("/proc/%" PRId64 "/stat", host_pid);
}

void resources_follow(struct resources *resources, const struct record *record)
{
    if (record->type == RECORD_START) {
        /* init holds the CPU time of the orphans that it has reaped. */
        set_process(resources, 1, record->start.init_host_pid);
        resources->cores = record->start.cores;
        resources->origin = record->start.wall_time - clock_read(CLOCK_REALTIME) + clock_now();
        resources->window_began = resources->origin + record->time;
        resources->due = resources->window_began + INTERVAL;
    } else if (record->type == RECORD_SPAWN) {
        set_process(resources, record->spawn.pid, record->spawn.host_pid);
    } else if (record->type == RECORD_EXIT) {
        set_process(resources, record->exit.pid, 0);
    } else if (record->type == RECORD_END) {
        resources->due = 0;
    }
}

int64_t resources_wait_time(const struct resources *resources)
{
    return resources->due ? MAX(resources->due - clock_now(), 0) : INTERVAL;
}

static int64_t cpu_percent(struct resources *resources, int64_t cpu_time, int64_t now)
{
    int64_t elapsed = now - resources->window_began, used = cpu_time - resources->window_cpu_time;
    if (elapsed < CPU_WINDOW)
        return 0;
    resources->window_began = now;
    /* The sum dips while a process is dead and its parent has not reaped it. */
    resources->window_cpu_time = MAX(cpu_time, resources->window_cpu_time);
    int64_t percent = used * 100 / elapsed;
    return MAX(MIN(percent, 100 * resources->cores), 0);
}

bool resources_sample(struct resources *resources, struct record *sample)
{
    int64_t now = clock_now();
    if (!resources->due || now < resources->due)
        return false;
    struct usage total = {0};
    MAP_FOREACH(entry, &resources->processes) {
        struct usage usage = usage_read(AT_FDCWD, entry->value);
        total.cpu_time += usage.cpu_time;
        total.resident_bytes += text_equal(entry->key, "1") ? 0 : usage.resident_bytes;
    }
    resources->due = now + MAX(INTERVAL, COST_SHARE * (clock_now() - now));
    *sample = (struct record){
        RECORD_SAMPLE, now - resources->origin,
        .sample = {total.resident_bytes, cpu_percent(resources, total.cpu_time, now)}};
    return true;
}

void resources_free(struct resources *resources)
{
    map_free_with_values(&resources->processes);
}
