#include "ui/decode/readiness.h"

#include <poll.h>
#include <sys/param.h>

#include "shm/shapes.h"
#include "ui/decode/contents.h"
#include "ui/decode/numbers.h"

static void show_pollfd(struct walk *walk, const struct pollfd *item)
{
    struct emitter *emitter = &walk->emitter;
    enum group outer = emit_open(emitter, GROUP_STRUCTURE);
    emit_key(emitter, "fd");
    walk_show_descriptor(walk, item->fd);
    if (walk->blocks.phase == BLOCK_AT_EXIT)
        numbers_show_member(emitter, "revents", ARG_POLL_MASK, (uint16_t)item->revents);
    else if (item->fd >= 0)
        numbers_show_member(emitter, "events", ARG_POLL_MASK, (uint16_t)item->events);
    emit_close(emitter, outer);
}

static void show_pollfds(struct walk *walk, struct block block)
{
    struct pollfd item;
    walk_limit(walk, &block, sizeof item);
    enum group outer = emit_open(&walk->emitter, GROUP_LIST);
    for (size_t i = 0; blocks_item(block.bytes, i, &item, sizeof item); i++)
        show_pollfd(walk, &item);
    walk_close_list(walk, &block, outer);
}

void readiness_show_pollfds(struct walk *walk)
{
    struct block block;
    if (walk_take_or_show(walk, walk_register(walk), &block))
        show_pollfds(walk, block);
}

/* The first descriptor in the set from `fd` on, or -1. */
static int next_in_set(const struct walk *walk, struct bytes set, int fd)
{
    set.size = MIN(set.size, BLOCK_ITEM_LIMIT);
    for (; fd < (int)walk->call->args[0] && (size_t)fd / NBBY < set.size; fd++)
        if (isset((const uint8_t *)set.data, fd))
            return fd;
    return -1;
}

static void show_fd_set(struct walk *walk, struct block block)
{
    enum group outer = emit_open(&walk->emitter, GROUP_SET);
    for (int fd = -1; (fd = next_in_set(walk, block.bytes, fd + 1)) >= 0;)
        walk_show_descriptor(walk, fd);
    walk_close_list(walk, &block, outer);
}

void readiness_show_fd_set(struct walk *walk)
{
    struct block block;
    if (walk_take_or_show(walk, walk_register(walk), &block))
        show_fd_set(walk, block);
}

static void emit_label(struct emitter *emitter, const char *label)
{
    if (emitter->is_json) {
        emit_key(emitter, label);
        return;
    }
    emit_prefix(emitter, label);
    put(emitter, " ");
}

static void show_outcome_of(struct walk *walk, enum syscall_arg kind, struct block block)
{
    static const char *const set_labels[SYSCALL_ARGS] = {NULL, "in", "out", "except"};
    struct emitter *emitter = &walk->emitter;
    if (kind == ARG_POLLFDS) {
        if (emitter->is_json)
            emit_key(emitter, "ready");
        show_pollfds(walk, block);
    } else if (kind == ARG_FD_SET && next_in_set(walk, block.bytes, 0) >= 0) {
        emit_label(emitter, set_labels[walk->blocks.slot]);
        show_fd_set(walk, block);
    } else if (kind == ARG_TIMESPEC_IN_OUT || kind == ARG_TIMEVAL_IN_OUT) {
        emit_label(emitter, "left");
        contents_show(emitter, shapes[kind].content, block.bytes);
    }
}

void readiness_show_outcome(struct walk *walk)
{
    struct block block;
    enum group outer = emit_open(&walk->emitter, GROUP_NAMED);
    for (unsigned slot = 0; slot < SYSCALL_ARGS; slot++) {
        walk_seek(walk, slot, BLOCK_AT_EXIT);
        if (blocks_read(&walk->blocks, &block))
            show_outcome_of(walk, walk->signature.args[slot], block);
    }
    emit_close(&walk->emitter, outer);
}
