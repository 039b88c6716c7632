#include "tracer/events.h"

#include <sched.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/path.h"
#include "tracer/arch.h"

void events_send(struct events *events, struct record *record, int64_t time)
{
    record->time = time - events->began;
    int result = events->failure ? 0 : record_send(events->ring, record);
    if (result < 0)
        events->failure = result;
}

static void send_place(struct events *events, enum place_kind kind, const char *name,
                       const char *purpose, const char *owners)
{
    struct record record = {RECORD_PLACE,
                            .place = {kind, bytes_of(name), bytes_of(purpose), bytes_of(owners)}};
    events_send(events, &record, events->began);
}

static void send_secrets(struct events *events, const struct layout *layout, enum place_kind kind,
                         const struct map *secrets)
{
    MAP_FOREACH(entry, secrets) {
        const struct secret_place *place = entry->value;
        if (place)
            send_place(events, kind, layout_inside(layout, entry->key), place->purpose,
                       place->owners);
    }
}

static void send_decoy(struct events *events, const char *name, const struct decoy *decoy)
{
    auto_buffer struct buffer marks = {0};
    buffer_add_strings(&marks, &decoy->marks);
    struct record record = {RECORD_PLACE,
                            .place = {PLACE_DECOY, bytes_of(name), bytes_of(decoy->purpose),
                                      bytes_of(decoy->owners), buffer_bytes(&marks),
                                      bytes_of(decoy->services)}};
    events_send(events, &record, events->began);
}

static void send_places(struct events *events, const struct blueprint *blueprint)
{
    send_secrets(events, &blueprint->layout, PLACE_SECRET, &blueprint->secrets.absent);
    send_secrets(events, &blueprint->layout, PLACE_HIDDEN_SECRET, &blueprint->secrets.hidden);
    for (size_t i = 0; i < blueprint->environment.hidden.count; i++)
        send_place(events, PLACE_HIDDEN_VARIABLE, blueprint->environment.hidden.items[i], NULL,
                   NULL);
    MAP_FOREACH(entry, &blueprint->decoys.files)
        send_decoy(events, layout_inside(&blueprint->layout, entry->key), entry->value);
    MAP_FOREACH(entry, &blueprint->decoys.variables) {
        auto_free char *name = text_format("$%s", entry->key);
        send_decoy(events, name, entry->value);
    }
    send_place(events, PLACE_NETWORK,
               blueprint->is_bare ? PLACE_HOST_NETWORK
                                  : network_mode_names[blueprint->network.mode],
               blueprint->network.lack.message, NULL);
    for (size_t i = 0; i < blueprint->shares.count; i++)
        send_place(events, PLACE_SHARED, blueprint->shares.items[i], NULL, NULL);
    for (size_t i = 0; i < blueprint->layout.count; i++) {
        const struct node *node = blueprint->layout.items[i];
        if ((node->kind == NODE_EMPTY || (node_is_rebuilt(node) && !node_is_read_only(node))) &&
            !path_is_within_any(node->path, &blueprint->shares))
            send_place(events, node->kind == NODE_EMPTY ? PLACE_EMPTY : PLACE_REBUILT,
                       layout_inside(&blueprint->layout, node->path), node_filesystem(node), NULL);
    }
}

void events_send_start(struct events *events, const struct sandbox *sandbox)
{
    const struct manifest *manifest = &sandbox->blueprint->workspace->manifest;
    auto_free char *command = allocate(RECORD_ARGV_LIMIT);
    size_t length = 0;
    for (char *const *word = sandbox->blueprint->command; *word; word++) {
        size_t size = MIN(strlen(*word) + 1, RECORD_ARGV_LIMIT - length);
        memcpy(command + length, *word, size);
        length += size;
    }
    cpu_set_t mask;
    struct record record = {
        RECORD_START,
        .start =
            {
                .command = {command, length},
                .directory = bytes_of(manifest->directory),
                .home = bytes_of(manifest->home),
                .wall_time = clock_read(CLOCK_REALTIME) - (clock_now() - events->began),
                .init_host_pid = sandbox->init,
                .cores =
                    sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : CPU_SETSIZE,
                .memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
                .has_virtualization = arch_has_virtualization(),
            },
    };
    events_send(events, &record, clock_now());
    send_places(events, sandbox->blueprint);
}

void events_send_end(struct events *events, enum end_reason reason, int exit_status,
                     const struct rusage *usage)
{
    int64_t cpu_time = (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * SECOND +
                       (usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) * MICROSECOND;
    struct record record = {RECORD_END,
                            .end = {reason, exit_status, cpu_time, usage->ru_maxrss * 1024}};
    events_send(events, &record, clock_now());
}
