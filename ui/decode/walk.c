#include "ui/decode/walk.h"

#include <fcntl.h>

bool walk_take_object(struct walk *walk, void *object, size_t size)
{
    struct block block;
    return blocks_read(&walk->blocks, &block) && blocks_item(block.bytes, 0, object, size);
}

bool walk_take_or_show(struct walk *walk, uint64_t address, struct block *block)
{
    if (blocks_read(&walk->blocks, block))
        return true;
    emit_address(&walk->emitter, address);
    return false;
}

void walk_limit(const struct walk *walk, struct block *block, size_t item_size)
{
    size_t limit = walk->emitter.style->string_limit;
    if (item_size > 1 && limit > BLOCK_ITEM_LIMIT)
        limit = BLOCK_ITEM_LIMIT;
    if (block->bytes.size / item_size <= limit)
        return;
    block->bytes.size = limit * item_size;
    block->flags |= BLOCK_CUT;
}

void walk_show_string(struct walk *walk, uint64_t address, enum quoting quoting)
{
    struct block block;
    if (!walk_take_or_show(walk, address, &block))
        return;
    walk_limit(walk, &block, 1);
    emit_string(&walk->emitter, block.bytes, block.flags & BLOCK_CUT, quoting);
}

void walk_close_list(struct walk *walk, const struct block *block, enum group outer)
{
    if (block->flags & BLOCK_CUT)
        emit_cut(&walk->emitter);
    emit_close(&walk->emitter, outer);
}

bool walk_read_target(const struct block *block, int *fd, struct bytes *target)
{
    *target = block->bytes;
    return block->slot == SLOT_TARGET && !(block->flags & BLOCK_CUT) &&
           blocks_item(bytes_take(target, sizeof *fd), 0, fd, sizeof *fd);
}

static struct bytes find_target(const struct walk *walk, int fd)
{
    struct block_reader reader = {walk->call->memory, SLOT_TARGET, walk->blocks.phase};
    struct block block;
    struct bytes target;
    int found;
    while (blocks_read(&reader, &block))
        if (walk_read_target(&block, &found, &target) && found == fd)
            return target;
    return (struct bytes){0};
}

static void put_target(struct emitter *emitter, struct bytes target)
{
    static const char deleted[] = " (deleted)";
    size_t size = strlen(deleted);
    bool is_deleted =
        target.size > size && memcmp(target.data + target.size - size, deleted, size) == 0;
    target.size -= is_deleted ? size : 0;
    if (emitter->is_json)
        emit_key(emitter, "target");
    put_quoted(emitter, target, QUOTE_TARGET);
    if (is_deleted)
        put(emitter, emitter->is_json ? ",\"deleted\":true" : "(deleted)");
}

void walk_show_target(struct walk *walk, int fd, struct bytes target)
{
    struct emitter *emitter = &walk->emitter;
    bool is_directory = fd == AT_FDCWD && walk->signature.args[walk->blocks.slot] == ARG_DIRFD;
    enum group outer = emit_open(emitter, GROUP_NAMED);
    if (emitter->is_json)
        emit_key(emitter, "fd");
    if (is_directory)
        emit_name(emitter, "AT_FDCWD");
    else
        emit_signed(emitter, fd);
    if (target.size &&
        emitter->style->targets >= (fd == AT_FDCWD ? TARGETS_ALL : TARGETS_OF_ARGUMENTS))
        put_target(emitter, target);
    emit_close(emitter, outer);
}

void walk_show_descriptor(struct walk *walk, int fd)
{
    walk_show_target(walk, fd, find_target(walk, fd));
}

const struct record_path *walk_path(const struct walk *walk, unsigned slot)
{
    return &walk->call->paths[memchr(walk->signature.args, ARG_PATH, slot) ? 1 : 0];
}
