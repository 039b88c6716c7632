#include "tracer/attach.h"

#include <bsd/stdlib.h>
#include <fcntl.h>

#include "base/file.h"
#include "base/identity.h"
#include "base/memory.h"
#include "tracer/lifecycle.h"

static long read_field(const char *status, const char *label)
{
    const char *line = strstr(status, label);
    return line ? strtol(line + strlen(label), NULL, 10) : 0;
}

static int explain_refusal(pid_t pid, struct error *error)
{
    char status[4096], scope[8];
    procfs_read(pid, "status", status, sizeof status);
    file_read_start(AT_FDCWD, "/proc/sys/kernel/yama/ptrace_scope", scope, sizeof scope);
    long tracer = read_field(status, "\nTracerPid:"), owner = read_field(status, "\nUid:");
    if (tracer)
        return error_set(error, "process %ld traces it already, and there can be only one tracer",
                         tracer);
    if (strstr(status, "\nState:\tZ"))
        return error_set(error, "it has exited");
    if (scope[0] == '3')
        return error_set(error,
                         "Yama forbids all tracing (kernel.yama.ptrace_scope is 3) until a reboot");
    if (owner != geteuid() && !identity_is_root())
        return error_set(
            error, "its owner is uid %ld, and you are uid %u; run this as that user, or as root",
            owner, geteuid());
    if (scope[0] > '0' && !identity_is_root())
        return error_set(
            error,
            "Yama forbids it (kernel.yama.ptrace_scope is %c); run this as root, or as root run "
            "`sysctl kernel.yama.ptrace_scope=0`",
            scope[0]);
    return error_set(
        error,
        "permission is denied: it is a kernel thread, or has privileges that you lack, or is "
        "not dumpable; run this as root, with CAP_SYS_PTRACE in a container");
}

/* Returns how many were new. A thread that one of ours starts is ours already. */
static size_t seize_threads(struct lane *lane, pid_t pid)
{
    auto_free char *path = text_format("/proc/%d/task", pid);
    auto_closedir DIR *threads = opendir(path);
    size_t count = 0;
    for (const struct dirent *entry; threads && (entry = readdir(threads));) {
        pid_t tid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (tid && tracee_seize(tid, false) == 0 && lifecycle_admit(lane, tid))
            count++;
    }
    return count;
}

int attach_process(struct crew *crew, const char *text, struct error *error)
{
    pid_t pid = (pid_t)strtonum(text, 1, INT32_MAX, NULL);
    if (!pid)
        return error_set(error, "attach takes the number of a process, not \"%s\"", text);
    if (kill(pid, 0) < 0 && errno == ESRCH)
        return error_set(error, "there is no process %d", pid);
    struct lane *lane = crew->lanes[0];
    crew->sandbox->first = pid;
    crew->is_attached = crew->started = true;
    crew->must_step = true;
    while (seize_threads(lane, pid))
        continue;
    if (!crew->tasks.count) {
        explain_refusal(pid, error);
        return error_wrap(error, "cannot attach to process %d", pid);
    }
    procfs_open(&lane->procfs, pid);
    executed_report(&lane->executed, lane->events, &lane->procfs,
                    &tasks_next(&crew->tasks, lane, NULL)->ids);
    say("attached to process %d; it is watched and not confined, and Ctrl-C leaves it running",
        pid);
    return 0;
}
