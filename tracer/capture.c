#include "tracer/capture.h"

#include <bsd/string.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "base/file.h"
#include "base/path.h"
#include "tracer/resolve.h"

static char *free_space(struct capture *capture)
{
    return capture->storage + capture->used;
}

static struct bytes keep(struct capture *capture, size_t size)
{
    struct bytes bytes = {free_space(capture), size};
    capture->used += size;
    return bytes;
}

static struct bytes copy_string(struct capture *capture, pid_t tid, int64_t address)
{
    return keep(capture, tracee_read_string(tid, address, free_space(capture), PATH_MAX));
}

static struct bytes copy_block(struct capture *capture, pid_t tid, int64_t address, uint32_t size)
{
    size = MIN(size, sizeof(struct sockaddr_storage));
    return keep(capture, tracee_read(tid, address, free_space(capture), size));
}

static struct bytes copy_destination(struct capture *capture, pid_t tid, int64_t address)
{
    struct msghdr header;
    if (tracee_read(tid, address, &header, sizeof header) < sizeof header)
        return (struct bytes){0};
    return copy_block(capture, tid, (int64_t)header.msg_name, header.msg_namelen);
}

static struct bytes copy_descriptor_path(struct capture *capture, struct procfs *procfs,
                                         const struct task_ids *ids, int fd)
{
    return keep(capture, procfs_descriptor_path(procfs, ids, fd, free_space(capture), PATH_MAX));
}

static void copy_bases(struct capture *capture, struct procfs *procfs, const struct task_ids *ids)
{
    struct record_syscall *call = &capture->record.syscall;
    const uint8_t *kinds = syscall_describe(call->number)->args;
    struct record_path *path = call->paths;
    for (int i = 0; i < SYSCALL_ARGS; i++) {
        if (kinds[i] != ARG_PATH)
            continue;
        int directory = i > 0 && kinds[i - 1] == ARG_DIRFD ? (int)call->args[i - 1] : AT_FDCWD;
        if (path->given.size ? path->given.data[0] != '/' : directory != AT_FDCWD)
            path->base = copy_descriptor_path(capture, procfs, ids, directory);
        path++;
    }
}

static void copy_arguments(struct capture *capture, pid_t tid, bool paths)
{
    struct record_syscall *call = &capture->record.syscall;
    const uint8_t *kinds = syscall_describe(call->number)->args;
    struct record_path *path = call->paths;
    for (int i = 0; i < SYSCALL_ARGS; i++) {
        if (kinds[i] == ARG_PATH && paths)
            path++->given = copy_string(capture, tid, call->args[i]);
        else if (kinds[i] == ARG_SOCKADDR)
            call->data = copy_block(capture, tid, call->args[i], call->args[i + 1]);
        else if (kinds[i] == ARG_MSGHDR)
            call->data = copy_destination(capture, tid, call->args[i]);
        else if (i == 1 && call->number == SYS_prctl && call->args[0] == PR_SET_NAME)
            call->data = copy_string(capture, tid, call->args[i]);
        else if (kinds[i] == ARG_OPEN_HOW && !call->data.size)
            call->data = copy_block(capture, tid, call->args[i], sizeof(struct open_how));
    }
}

void capture_entry(struct capture *capture, struct procfs *procfs, const struct task_ids *ids,
                   const struct syscall_entry *entry, bool verbatim)
{
    struct record_syscall *call = &capture->record.syscall;
    capture->used = 0;
    capture->record.type = RECORD_SYSCALL;
    *call = (struct record_syscall){ids->inner_pid, ids->inner_tid, entry->number};
    memcpy(call->args, entry->args, sizeof call->args);
    if (entry->foreign) {
        call->flags = SYSCALL_FOREIGN;
        return;
    }
    /* An open that works gives the real path, which says more than the given one and its base. */
    bool opens = syscall_opens(call->number);
    copy_arguments(capture, ids->tid, verbatim || !opens);
    if (verbatim || !opens)
        copy_bases(capture, procfs, ids);
}

/* Where a failed open would have led: a hidden secret can be behind a link. Compilers and loaders
 * search /usr by the thousand, and no secret is kept there. */
static void copy_real_path(struct capture *capture, const struct procfs *procfs)
{
    struct record_syscall *call = &capture->record.syscall;
    struct bytes given = call->paths[0].given;
    if (given.size > strlen("/usr/") &&
        (text_starts_with(given.data, "/usr/") || text_starts_with(given.data, "/lib/")))
        return;
    call->opened =
        keep(capture, resolve_path(procfs->root, call->paths, true, free_space(capture)));
}

/* If the file that could not be found is there, what is missing is its interpreter. */
static void copy_interpreter(struct capture *capture, const struct procfs *procfs)
{
    enum {
        LINE_LIMIT = 128
    };
    struct record_syscall *call = &capture->record.syscall;
    char real[PATH_MAX], *line = free_space(capture);
    struct stat status;
    auto_close int handle = resolve_path(procfs->root, call->paths, true, real)
                                ? file_open_without_links(procfs->root, path_relative(real), O_PATH)
                                : -1;
    if (handle < 0 || fstat(handle, &status) < 0 || !S_ISREG(status.st_mode) ||
        file_read_start(AT_FDCWD, path_of_fd(handle).text, line, LINE_LIMIT) < 0)
        return;
    size_t start = strspn(line, "#! \t");
    call->data =
        text_starts_with(line, "#!")
            ? (struct bytes){keep(capture, LINE_LIMIT).data + start, strcspn(line + start, " \t\n")}
            : bytes_of("its dynamic loader");
}

void capture_result(struct capture *capture, struct procfs *procfs, const struct task_ids *ids,
                    int64_t result)
{
    struct record_syscall *call = &capture->record.syscall;
    call->result = result;
    if (result == -ENOENT && syscall_executes(call->number) && !(call->flags & SYSCALL_FOREIGN))
        copy_interpreter(capture, procfs);
    if ((call->flags & SYSCALL_FOREIGN) || !syscall_opens(call->number) || call->opened.size)
        return;
    if (result >= 0)
        call->opened = copy_descriptor_path(capture, procfs, ids, (int)result);
    if (call->opened.size)
        return;
    if (!call->paths[0].given.data) {
        copy_arguments(capture, ids->tid, true);
        copy_bases(capture, procfs, ids);
    }
    if ((result == -ENOENT || result == -EACCES) && call->paths[0].given.size)
        copy_real_path(capture, procfs);
}

void capture_set_real_path(struct capture *capture, const char *path)
{
    if (path)
        capture->record.syscall.opened =
            keep(capture, strlcpy(free_space(capture), path, PATH_MAX));
}
