#include "tracer/capture.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/param.h>
#include <sys/socket.h>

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

void capture_entry(struct capture *capture, struct procfs *procfs, const struct task_ids *ids,
                   const struct syscall_entry *entry)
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

    const uint8_t *kinds = syscall_describe(call->number)->args;
    struct record_path *path = call->paths;
    for (int i = 0; i < SYSCALL_ARGS; i++) {
        if (kinds[i] == ARG_PATH)
            path++->given = copy_string(capture, ids->tid, call->args[i]);
        else if (kinds[i] == ARG_SOCKADDR)
            call->data = copy_block(capture, ids->tid, call->args[i], call->args[i + 1]);
        else if (kinds[i] == ARG_MSGHDR)
            call->data = copy_destination(capture, ids->tid, call->args[i]);
        else if (kinds[i] == ARG_OPEN_HOW)
            call->data = copy_block(capture, ids->tid, call->args[i], sizeof(struct open_how));
    }
    /* An open that works gives the real path, which makes its base needless. */
    if (path > call->paths && !syscall_opens(call->number))
        copy_bases(capture, procfs, ids);
}

void capture_result(struct capture *capture, struct procfs *procfs, const struct task_ids *ids,
                    int64_t result)
{
    struct record_syscall *call = &capture->record.syscall;
    call->result = result;
    if ((call->flags & SYSCALL_FOREIGN) || !syscall_opens(call->number))
        return;
    if (result >= 0)
        call->opened = copy_descriptor_path(capture, procfs, ids, (int)result);
    if (!call->opened.size)
        copy_bases(capture, procfs, ids);
}
