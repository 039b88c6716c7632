#include "ui/dashboard/snapshots.h"

#include <bsd/stdlib.h>
#include <fcntl.h>
#include <limits.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/memory.h"
#include "ui/dashboard/jobs.h"

static int find_host_pid(const struct feed *feed, int pid)
{
    const struct table *processes = &feed->tables[TABLE_PROCESSES];
    for (size_t i = processes->settled; feed->channel >= 0 && !feed->length && i < processes->count;
         i++)
        if (processes->items[i].number == pid && processes->items[i].key)
            return (int)strtol(processes->items[i].key, NULL, 10);
    return 0;
}

static int write_file(int directory, const char *name, const char *text)
{
    auto_close int fd = openat(directory, name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    return fd < 0 ? -errno : file_write_all(fd, text, strlen(text));
}

static int save_process(int snapshot, int pid)
{
    auto_free char *path = text_format("/proc/%d", pid), *maps = NULL;
    auto_close int process = directory_open(AT_FDCWD, path);
    auto_close int source = openat(process, "maps", O_RDONLY | O_CLOEXEC);
    auto_close int descriptors = directory_open(process, "fd");
    auto_strings struct strings numbers = {0}, lines = {0};
    if (source < 0 || descriptors < 0 || file_read_all(source, SIZE_MAX, &maps) < 0 ||
        directory_list(descriptors, &numbers) < 0)
        return -errno;
    for (size_t i = 0; i < numbers.count; i++) {
        char target[PATH_MAX];
        file_read_link(descriptors, numbers.items[i], target, sizeof target);
        auto_free char *safe = escape_terminal(target);
        strings_take(&lines, text_format("%s %s\n", numbers.items[i], safe));
    }
    auto_free char *list = strings_join(&lines, "");
    int result = write_file(snapshot, "maps", maps);
    return result < 0 ? result : write_file(snapshot, "descriptors", list);
}

static void finish_saving(struct dashboard *dashboard, struct query *query)
{
    jobs_show_output(dashboard, query);
    if (query->child.status || !dashboard->snapshot_pid)
        return;
    auto_free char *path = text_format("%s/%s/snapshots/%s", dashboard->invocation.store.workspaces,
                                       dashboard->workspace, dashboard->last_snapshot);
    auto_close int snapshot = directory_open(AT_FDCWD, path);
    int result = snapshot < 0 ? snapshot : save_process(snapshot, dashboard->snapshot_pid);
    if (result < 0)
        console_say(&dashboard->console, "snapshot: cannot save the process: %s",
                    strerror(-result));
    else
        console_say(&dashboard->console, "its maps and descriptors are in %s", path);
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
    static const char *const nothing[] = {"-q", "--keep", "--net=block_all", "/bin/true"};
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
    dashboard->has_run = true;
    if (jobs_have_workspace(dashboard))
        save(dashboard, NULL);
    else
        jobs_query(dashboard, &dashboard->order, "run",
                   &(struct strings){(char **)nothing, COUNT_OF(nothing)}, save);
}
