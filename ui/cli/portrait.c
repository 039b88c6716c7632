#include "ui/cli/portrait.h"

#include <fcntl.h>
#include <limits.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/memory.h"
#include "workspace/workspace.h"

static int write_file(int directory, const char *name, const char *text)
{
    auto_close int fd = openat(directory, name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    return fd < 0 ? -errno : file_write_all(fd, text, strlen(text));
}

static int save_process(int snapshot, pid_t pid)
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
        char target[PATH_MAX] = "";
        file_read_link(descriptors, numbers.items[i], target, sizeof target);
        auto_free char *safe = escape_terminal(target);
        strings_take(&lines, text_format("%s %s\n", numbers.items[i], safe));
    }
    auto_free char *list = strings_join(&lines, "");
    int result = write_file(snapshot, "maps", maps);
    return result < 0 ? result : write_file(snapshot, "descriptors", list);
}

int portrait_save(pid_t pid, const struct store *store, const char *workspace, const char *snapshot,
                  char **path, struct error *error)
{
    if (workspace_check_name(snapshot, error) < 0)
        return -1;
    *path = text_format("%s/%s/snapshots/%s", store->workspaces, workspace, snapshot);
    auto_close int directory = directory_open(AT_FDCWD, *path);
    int result = directory < 0 ? directory : save_process(directory, pid);
    return result < 0 ? error_code(error, result, "cannot save the process") : 0;
}
