#include "tracer/nested.h"

#include <poll.h>
#include <sched.h>
#include <sys/param.h>

#include "base/memory.h"
#include "shm/control_data.h"
#include "shm/shapes.h"

enum {
    POINTER_LIMIT = 1 << 20, /* more than exec takes with the usual stack */
    POLLFD_LIMIT = 1 << 20,
};

#define ITEM(copier, copy, index, item)                                                            \
    blocks_item(copier_bytes(copier, copy), index, item, sizeof *(item))

/* Counts the pointers before a NULL. Returns whether it came to one. */
static bool count_pointers(pid_t tid, uint64_t address, size_t limit, size_t *count)
{
    uint64_t pointers[256];
    for (*count = 0; *count <= limit;) {
        int64_t at = (int64_t)(address + *count * sizeof *pointers);
        size_t copied = tracee_read(tid, at, pointers, sizeof pointers) / sizeof *pointers;
        for (size_t i = 0; i < copied; i++, ++*count)
            if (!pointers[i])
                return true;
        if (copied < COUNT_OF(pointers))
            break;
    }
    return false;
}

void nested_copy_argv(struct copier *copier, uint64_t address)
{
    size_t count;
    uint64_t pointer;
    bool has_end = count_pointers(copier->ids->tid, address, BLOCK_ITEM_LIMIT, &count);
    struct copy pointers = copier_add_array(copier, address, count + !has_end, sizeof pointer);
    for (size_t i = 0; ITEM(copier, pointers, i, &pointer); i++)
        if (copier_add_string(copier, pointer, copier->arguments->string_limit).is_readable)
            memset(copier->memory->data + pointers.offset + i * sizeof pointer, 0, sizeof pointer);
}

void nested_count_environment(struct copier *copier, uint64_t address)
{
    size_t count;
    bool has_end = count_pointers(copier->ids->tid, address, POINTER_LIMIT, &count);
    if (has_end || count)
        copier_add_count(copier, count, has_end ? 0 : BLOCK_CUT);
}

/* Both getdents and getdents64 give an entry's length after two numbers. */
void nested_count_dirents(struct copier *copier, uint64_t address, uint64_t size)
{
    enum {
        LENGTH_OFFSET = 16
    };
    char chunk[32 << 10];
    uint64_t count = 0;
    for (uint64_t done = 0, at; done < size; done += at) {
        size_t copied = tracee_read(copier->ids->tid, (int64_t)(address + done), chunk,
                                    MIN(size - done, sizeof chunk));
        uint16_t length = 1;
        for (at = 0; length && at + LENGTH_OFFSET + sizeof length <= copied; at += length, count++)
            memcpy(&length, chunk + at + LENGTH_OFFSET, sizeof length);
        if (!at || !length)
            return;
    }
    copier_add_count(copier, count, 0);
}

static void copy_buffers(struct copier *copier, struct copy vectors, uint64_t filled)
{
    struct iovec vector;
    for (size_t i = 0; ITEM(copier, vectors, i, &vector); i++) {
        uint64_t size = MIN(vector.iov_len, filled);
        copier_add_buffer(copier, (uint64_t)vector.iov_base, size);
        filled -= filled == UINT64_MAX ? 0 : size;
    }
}

void nested_copy_iovecs(struct copier *copier, uint64_t address, uint64_t count)
{
    struct copy vectors = copier_add_array(copier, address, count, sizeof(struct iovec));
    if (copier->phase == BLOCK_AT_ENTRY)
        copy_buffers(copier, vectors, UINT64_MAX);
    else if (copier->call->result >= 0)
        copy_buffers(copier, vectors, copier->call->result);
}

static void copy_control(struct copier *copier, const struct msghdr *message)
{
    char control[CONTROL_DATA_LIMIT];
    struct copy copy = copier_add_items(copier, (uint64_t)message->msg_control,
                                        message->msg_controllen, 1, sizeof control);
    if (!copy.size)
        return;
    struct bytes rest = {memcpy(control, copier_bytes(copier, copy).data, copy.size), copy.size};
    struct cmsghdr header;
    struct bytes data;
    int fd;
    while (control_data_take(&rest, &header, &data))
        for (size_t i = 0;
             control_data_has_descriptors(&header) && blocks_item(data, i, &fd, sizeof fd); i++)
            copier_add_target(copier, fd);
}

static void copy_message_parts(struct copier *copier, const struct msghdr *message, uint64_t filled)
{
    copier_add_items(copier, (uint64_t)message->msg_name, message->msg_namelen, 1,
                     sizeof(struct sockaddr_storage));
    struct copy vectors = copier_add_array(copier, (uint64_t)message->msg_iov, message->msg_iovlen,
                                           sizeof(struct iovec));
    copy_buffers(copier, vectors, filled);
    copy_control(copier, message);
}

void nested_copy_message(struct copier *copier, uint64_t address, bool is_received)
{
    struct msghdr message;
    struct copy header = copier_add_object(copier, address, sizeof message);
    if (!ITEM(copier, header, 0, &message) || (is_received && copier->phase == BLOCK_AT_ENTRY))
        return;
    copy_message_parts(copier, &message, is_received ? (uint64_t)copier->call->result : UINT64_MAX);
}

void nested_copy_messages(struct copier *copier, uint64_t address, uint64_t count, bool is_received)
{
    struct mmsghdr message;
    struct copy headers = copier_add_array(copier, address, count, sizeof message);
    for (size_t i = 0; ITEM(copier, headers, i, &message); i++)
        copy_message_parts(copier, &message.msg_hdr, is_received ? message.msg_len : UINT64_MAX);
}

static void copy_ready_pollfds(struct copier *copier, uint64_t address, size_t count)
{
    struct pollfd chunk[BLOCK_ITEM_LIMIT], ready[BLOCK_ITEM_LIMIT];
    size_t result = copier->call->result, found = 0;
    size_t wanted = MIN(MIN(result, copier->arguments->string_limit), COUNT_OF(ready));
    for (size_t done = 0; done < count && found < wanted; done += COUNT_OF(chunk)) {
        size_t size = tracee_read(copier->ids->tid, (int64_t)(address + done * sizeof *chunk),
                                  chunk, MIN(count - done, COUNT_OF(chunk)) * sizeof *chunk);
        for (size_t i = 0; i < size / sizeof *chunk && found < wanted; i++)
            if (chunk[i].revents)
                ready[found++] = chunk[i];
    }
    blocks_add(copier->memory, copier->slot, BLOCK_AT_EXIT | (found < result ? BLOCK_CUT : 0),
               (struct bytes){(const char *)ready, found * sizeof *ready});
}

void nested_copy_pollfds(struct copier *copier, uint64_t address, uint32_t count)
{
    if (copier->phase == BLOCK_AT_EXIT) {
        copy_ready_pollfds(copier, address, MIN(count, POLLFD_LIMIT));
        return;
    }
    struct pollfd item;
    struct copy items = copier_add_array(copier, address, count, sizeof item);
    for (size_t i = 0; ITEM(copier, items, i, &item); i++)
        copier_add_target(copier, item.fd);
}

void nested_copy_fd_set(struct copier *copier, uint64_t address)
{
    int count = MAX((int)copier->call->args[0], 0);
    struct copy set =
        copier_add_items(copier, address, howmany((size_t)count, NBBY), 1, BLOCK_ITEM_LIMIT);
    uint8_t bits;
    for (int fd = 0; copier->phase == BLOCK_AT_ENTRY && fd < count; fd++) {
        if (!ITEM(copier, set, fd / NBBY, &bits))
            break;
        if (bits >> fd % NBBY & 1)
            copier_add_target(copier, fd);
    }
}

void nested_copy_fd_pair(struct copier *copier, uint64_t address)
{
    int fd;
    struct copy pair = copier_add_object(copier, address, 2 * sizeof fd);
    for (size_t i = 0; ITEM(copier, pair, i, &fd); i++)
        copier_add_target(copier, fd);
}

void nested_copy_clone_args(struct copier *copier, uint64_t address)
{
    struct kernel_clone_args args;
    if (copier->phase == BLOCK_AT_ENTRY) {
        copier_add_object(copier, address, sizeof args);
        return;
    }
    struct block_reader entry = {buffer_bytes(copier->memory), copier->slot, BLOCK_AT_ENTRY};
    struct block block;
    if (!blocks_read(&entry, &block) || !blocks_item(block.bytes, 0, &args, sizeof args))
        return;
    int fd;
    if (args.flags & CLONE_PIDFD) {
        struct copy pidfd = copier_add_object(copier, args.pidfd, sizeof fd);
        if (ITEM(copier, pidfd, 0, &fd))
            copier_add_target(copier, fd);
    }
    if (args.flags & CLONE_PARENT_SETTID)
        copier_add_object(copier, args.parent_tid, sizeof(pid_t));
}

void nested_copy_sigset_and_size(struct copier *copier, uint64_t address)
{
    struct kernel_sigset_and_size pair;
    struct copy copy = copier_add_object(copier, address, sizeof pair);
    if (ITEM(copier, copy, 0, &pair))
        copier_add_object(copier, pair.sigmask, shapes[ARG_SIGSET].size);
}
