#include "tracer/capture.h"

#include <bsd/string.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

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

void capture_result(struct capture *capture, struct procfs *procfs, const struct task_ids *ids,
                    int64_t result)
{
    struct record_syscall *call = &capture->record.syscall;
    call->result = result;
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
