#include "analyzer/analysis.h"

static void add_collected(struct analysis *analysis, const struct record *record)
{
    if (analysis->recording)
        recording_add_record(analysis->recording, record);
    model_apply(&analysis->model, record);
}

static void add_traced(struct analysis *analysis, const void *packed, size_t length)
{
    struct record record;
    if (analysis->recording)
        recording_add(analysis->recording, packed, length);
    if (record_unpack(packed, length, &record) < 0) {
        analysis->model.damaged = true;
        return;
    }
    resources_follow(&analysis->resources, &record);
    model_apply(&analysis->model, &record);
}

void analysis_drain(struct analysis *analysis, struct rings *rings)
{
    enum {
        RECORDS_BETWEEN_LOOKS = 4096
    };
    do {
        size_t length;
        const void *packed;
        for (int i = 0; i < RECORDS_BETWEEN_LOOKS && (packed = rings_next(rings, &length)); i++)
            add_traced(analysis, packed, length);
        struct record sample;
        if (resources_sample(&analysis->resources, &sample))
            add_collected(analysis, &sample);
    } while (rings_wait(rings, resources_wait_time(&analysis->resources)));
    network_finish(&analysis->model);
}

void analysis_add_changes(struct analysis *analysis, struct changes *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        struct record record = change_to_record(&changes->items[i]);
        add_collected(analysis, &record);
        free(take_pointer(&changes->items[i].path));
    }
    changes_free(changes);
}

void analysis_free(struct analysis *analysis)
{
    resources_free(&analysis->resources);
    model_free(&analysis->model);
}
