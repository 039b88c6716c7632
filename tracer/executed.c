#include "tracer/executed.h"

#include <bsd/string.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/interpreter.h"
#include "base/memory.h"
#include "base/path.h"
#include "shm/control.h"

static bool is_system(const char *path)
{
    return text_starts_with(path, "/usr/") || text_starts_with(path, "/bin/") ||
           text_starts_with(path, "/sbin/") || text_starts_with(path, "/lib");
}

/* `handle` was opened with O_PATH, as it could have been a FIFO. Returns whether the file is new.
 */
static bool offer(struct executed *executed, int handle, const char *path, pid_t pid)
{
    struct stat status;
    if (fstat(handle, &status) < 0 || !S_ISREG(status.st_mode))
        return false;
    struct offered file = {status.st_dev, status.st_ino,
                           clock_from_timespec(status.st_ctim) + status.st_size};
    struct offered *known = &executed->offered[status.st_ino % EXECUTED_REMEMBERED];
    bool is_new = clock_from_timespec(status.st_ctim) >= executed->began;
    if (!executed->offers || (is_system(path) && !is_new && !executed->offers_system) ||
        memcmp(known, &file, sizeof file) == 0)
        return is_new;
    *known = file;
    struct message message = {CONTROL_EXECUTED, pid};
    auto_close int fd = open(path_of_fd(handle).text, O_RDONLY | O_CLOEXEC);
    strlcpy(message.text.message, path, sizeof message.text.message);
    channel_send_message(executed->analyzer, &message, fd);
    return is_new;
}

static int open_script(struct procfs *procfs, const struct task_ids *ids, const char *exe,
                       struct bytes arguments, const char *directory)
{
    auto_strings struct strings argv = {0};
    bytes_split(bytes_take(&arguments, PATH_MAX), &argv);
    struct script script = interpreter_find_script(exe, &argv);
    if (script.source != SCRIPT_FILE)
        return -1;
    auto_free char *path = path_join(script.name[0] == '/' ? "/" : directory, script.name);
    auto_free char *parent = path_parent(path);
    if (text_equal(parent, "/dev/fd") ||
        (text_starts_with(parent, "/proc/") && text_ends_with(parent, "/fd")))
        return procfs_borrow_descriptor(procfs, ids, (int)strtol(path_name(path), NULL, 10));
    struct open_how how = {O_PATH | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT};
    return (int)syscall(SYS_openat2, procfs->root, path, &how, sizeof how);
}

static bool is_on_network(struct procfs *procfs, const struct task_ids *ids, int fd,
                          const char *target)
{
    int family = AF_UNSPEC;
    auto_close int copy =
        text_starts_with(target, "socket:") ? procfs_borrow_descriptor(procfs, ids, fd) : -1;
    return copy >= 0 &&
           getsockopt(copy, SOL_SOCKET, SO_DOMAIN, &family, &(socklen_t){sizeof family}) == 0 &&
           (family == AF_INET || family == AF_INET6);
}

/* A package manager tells the scripts that it runs whose they are. */
static struct bytes find_package(struct bytes variables)
{
    static const char *const names[] = {"npm_package_name=", "CARGO_PKG_NAME="};
    while (variables.size) {
        struct bytes variable = bytes_take(&variables, strnlen(variables.data, variables.size));
        bytes_take(&variables, 1);
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (bytes_start_with(variable, names[i]) &&
                bytes_take(&variable, strlen(names[i])).size)
                return bytes_take(&variable, NAME_MAX);
    }
    return variables;
}

void executed_report(struct executed *executed, struct events *events, struct procfs *procfs,
                     const struct task_ids *ids)
{
    char exe[PATH_MAX], script[PATH_MAX], directory[PATH_MAX], input[PATH_MAX], output[PATH_MAX];
    char argv[RECORD_ARGV_LIMIT + 1], variables[64 << 10];
    struct record record = {RECORD_EXEC};
    struct record_exec *exec = &record.exec;
    exec->pid = ids->inner_pid;
    exec->exe = (struct bytes){exe, procfs_executable(ids->tid, exe, sizeof exe)};
    exec->argv = (struct bytes){argv, procfs_read(ids->tid, "cmdline", argv, sizeof argv)};
    exec->truncated = exec->argv.size == RECORD_ARGV_LIMIT;
    exec->directory = (struct bytes){
        directory, procfs_descriptor_path(procfs, ids, AT_FDCWD, directory, PATH_MAX)};
    exec->input =
        (struct bytes){input, procfs_descriptor_path(procfs, ids, STDIN_FILENO, input, PATH_MAX)};
    exec->output = (struct bytes){
        output, procfs_descriptor_path(procfs, ids, STDOUT_FILENO, output, PATH_MAX)};
    if (executed->reads_variables)
        exec->package = find_package((struct bytes){
            variables, procfs_read(ids->tid, "environ", variables, sizeof variables)});
    if (is_on_network(procfs, ids, STDIN_FILENO, input) ||
        is_on_network(procfs, ids, STDOUT_FILENO, output))
        exec->flags |= EXEC_ON_NETWORK;

    auto_close int program = procfs_open_executable(ids->tid);
    auto_close int source = open_script(procfs, ids, exe, exec->argv, directory);
    bool is_new = offer(executed, program, exe, ids->inner_pid);
    if (source >= 0 &&
        file_read_link(AT_FDCWD, path_of_fd(source).text, script, sizeof script) > 0 &&
        script[0] == '/') {
        exec->script = bytes_of(script);
        is_new |= offer(executed, source, script, ids->inner_pid);
    }
    exec->flags |= is_new ? EXEC_NEW : 0;
    events_send(events, &record, clock_now());
}
