#include "tracer/linking.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/path.h"
#include "tracer/resolve.h"

bool linking_would_alarm_git(const struct task *task, const struct procfs *procfs, const char *root)
{
    const struct record_syscall *call = &task->capture.record.syscall;
    char program[PATH_MAX], source[PATH_MAX];
    if (!syscall_links(call->number) || !procfs_executable(task->ids.tid, program, PATH_MAX) ||
        !text_equal(path_name(program), "git") ||
        !resolve_path(procfs->root, call->paths, false, source))
        return false;
    auto_free char *real = path_join(root, source);
    return strstr(source, "/objects/") && file_exists(AT_FDCWD, real);
}
