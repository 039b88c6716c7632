#include "ui/dashboard/snapshots.h"

#include <bsd/stdlib.h>
#include <limits.h>

#include "base/memory.h"
#include "ui/dashboard/jobs.h"
#include "ui/dashboard/parent.h"

static int find_host_pid(const struct feed *feed, int pid)
{
    const struct table *processes = &feed->tables[TABLE_PROCESSES];
    for (size_t i = processes->settled; feed->channel >= 0 && !feed->length && i < processes->count;
         i++)
        if (processes->items[i].number == pid && processes->items[i].key)
            return (int)strtol(processes->items[i].key, NULL, 10);
    return 0;
}

static void finish_saving(struct dashboard *dashboard, struct query *query)
{
    jobs_show_output(dashboard, query);
    if (query->child.status || !dashboard->snapshot_pid)
        return;
    struct message reply;
    auto_free char *pid = text_format("%d", dashboard->snapshot_pid);
    bool is_saved = parent_ask(&reply, "portrait", pid, dashboard->last_snapshot) == 0;
    console_say(&dashboard->console, "%s %s",
                is_saved ? "its maps and descriptors are in" : "snapshot:", reply.text.message);
}

static void save(struct dashboard *dashboard, struct query *before)
{
    auto_strings struct strings arguments = {0};
    if (before && before->child.status) {
        jobs_show_output(dashboard, before);
        return;
    }
    if (dashboard->snapshot_pid)
        strings_add(&arguments, "--force");
    strings_add(&arguments, "--");
    strings_add(&arguments, dashboard->last_snapshot);
    jobs_query(dashboard, &dashboard->order, "snapshot", &arguments, finish_saving);
}

void snapshots_save(struct dashboard *dashboard, const char *word)
{
    static const char *const nothing[] = {"/bin/true"};
    static int unnamed;
    int pid = word ? (int)strtonum(word, 1, INT_MAX, NULL) : 0;
    dashboard->snapshot_pid = pid ? find_host_pid(&dashboard->feed, pid) : 0;
    if ((pid && !dashboard->snapshot_pid) || !dashboard->workspace) {
        console_say(&dashboard->console, "snapshot: %s",
                    pid ? "no such process is running; F3 lists them" : "there is no workspace");
        return;
    }
    free(dashboard->last_snapshot);
    dashboard->last_snapshot = pid    ? text_format("pid-%d", pid)
                               : word ? text_copy(word)
                                      : text_format("snapshot-%d-%d", getpid(), ++unnamed);
    /* Only a run makes a workspace. */
    if (jobs_have_workspace(dashboard))
        save(dashboard, NULL);
    else
        jobs_query(dashboard, &dashboard->order, "create",
                   &(struct strings){(char **)nothing, COUNT_OF(nothing)}, save);
}
