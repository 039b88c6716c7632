#include "tracer/copier.h"

#include <fcntl.h>
#include <sys/param.h>
#include <sys/user.h>

static struct copy finish(struct copier *copier, unsigned flags, size_t size)
{
    blocks_end(copier->memory, copier->slot, copier->phase | flags, size);
    return (struct copy){copier->memory->size - size, size, !(flags & BLOCK_UNREADABLE)};
}

struct copy copier_add_items(struct copier *copier, uint64_t address, uint64_t count, size_t size,
                             size_t limit)
{
    size_t wanted = MIN(count, limit) * size;
    char *space = blocks_begin(copier->memory, &wanted);
    if (!space)
        return (struct copy){0};
    size_t copied = tracee_read(copier->ids->tid, (int64_t)address, space, wanted);
    if (!address || (wanted && copied < size))
        return finish(copier, BLOCK_UNREADABLE, 0);
    return finish(copier, copied / size < count ? BLOCK_CUT : 0, copied);
}

struct copy copier_add_object(struct copier *copier, uint64_t address, size_t size)
{
    return copier_add_items(copier, address, 1, size, 1);
}

struct copy copier_add_buffer(struct copier *copier, uint64_t address, uint64_t size)
{
    return copier_add_items(copier, address, size, 1, copier->arguments->string_limit);
}

struct copy copier_add_array(struct copier *copier, uint64_t address, uint64_t count, size_t size)
{
    size_t limit = MIN(copier->arguments->string_limit, BLOCK_ITEM_LIMIT);
    return copier_add_items(copier, address, count, size, limit);
}

/* Readable memory ends only where a page does, so most strings need no second look. */
unsigned copier_check_string_end(const struct copier *copier, uint64_t address, size_t length)
{
    char end;
    if ((length && (address + length) % PAGE_SIZE) ||
        tracee_read(copier->ids->tid, (int64_t)(address + length), &end, 1))
        return 0;
    return length ? BLOCK_CUT : BLOCK_UNREADABLE;
}

struct copy copier_add_string(struct copier *copier, uint64_t address, size_t limit)
{
    size_t room = limit + 1;
    char *space = blocks_begin(copier->memory, &room);
    if (!space)
        return (struct copy){0};
    size_t length = tracee_read_string(copier->ids->tid, (int64_t)address, space, room);
    if (length == room)
        return finish(copier, BLOCK_CUT, MIN(length, limit));
    return finish(copier, copier_check_string_end(copier, address, length), length);
}

void copier_add_count(struct copier *copier, uint64_t count, unsigned flags)
{
    blocks_add(copier->memory, copier->slot, copier->phase | flags,
               (struct bytes){(const char *)&count, sizeof count});
}

static size_t find_target(struct copier *copier, int fd, char *path)
{
    struct arguments *arguments = copier->arguments;
    struct bytes known = {0};
    if (arguments->sees_every_call && copier->phase == BLOCK_AT_ENTRY)
        known = targets_find(&arguments->targets, copier->ids->pid, fd);
    if (known.size) {
        memcpy(path, known.data, known.size);
        return known.size;
    }
    size_t size = procfs_descriptor_path(arguments->procfs, copier->ids, fd, path, PATH_MAX);
    targets_remember(&arguments->targets, copier->ids->pid, fd, (struct bytes){path, size});
    return size;
}

void copier_add_target(struct copier *copier, int fd)
{
    char block[sizeof fd + PATH_MAX];
    size_t size = fd >= 0 || fd == AT_FDCWD ? find_target(copier, fd, block + sizeof fd) : 0;
    memcpy(block, &fd, sizeof fd);
    if (size)
        blocks_add(copier->memory, SLOT_TARGET, copier->phase,
                   (struct bytes){block, sizeof fd + size});
}
