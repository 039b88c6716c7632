#include "ui/decode/clones.h"

#include <sched.h>

#include "shm/shapes.h"
#include "ui/decode/names.h"
#include "ui/decode/numbers.h"

enum {
    SLOT_FLAGS,
    SLOT_STACK,
    SLOT_PARENT_TID,
    SLOT_CHILD_TID,
    SLOT_TLS,

    USES_CHILD_TID = CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID,
};

static void show_written(struct walk *walk, const char *key, uint64_t address)
{
    struct emitter *emitter = &walk->emitter;
    int number;
    emit_key(emitter, key);
    if (!walk_take_object(walk, &number, sizeof number)) {
        emit_address(emitter, address);
        return;
    }
    enum group outer = emit_open(emitter, GROUP_BOX);
    if (text_equal(key, "pidfd"))
        walk_show_descriptor(walk, number);
    else
        emit_signed(emitter, number);
    emit_close(emitter, outer);
}

static void show_flags_and_signal(struct emitter *emitter, uint64_t flags)
{
    emit_key(emitter, "flags");
    enum group outer = emit_open(emitter, GROUP_FLAGS);
    names_add_flags(emitter, ARG_CLONE_FLAGS, flags & ~(uint64_t)CSIGNAL);
    if (flags & CSIGNAL)
        numbers_show(emitter, ARG_SIGNAL, flags & CSIGNAL);
    emit_close(emitter, outer);
}

void clones_show_registers(struct walk *walk)
{
    struct emitter *emitter = &walk->emitter;
    const int64_t *args = walk->call->args;
    uint64_t flags = args[SLOT_FLAGS];
    enum group outer = emit_open(emitter, GROUP_NAMED);
    numbers_show_member(emitter, "child_stack", ARG_POINTER, args[SLOT_STACK]);
    show_flags_and_signal(emitter, flags);
    walk_seek(walk, SLOT_PARENT_TID, BLOCK_AT_EXIT);
    if (flags & (CLONE_PARENT_SETTID | CLONE_PIDFD))
        show_written(walk, "parent_tid", args[SLOT_PARENT_TID]);
    if (flags & CLONE_SETTLS)
        numbers_show_member(emitter, "tls", ARG_POINTER, args[SLOT_TLS]);
    if (flags & USES_CHILD_TID)
        numbers_show_member(emitter, "child_tidptr", ARG_POINTER, args[SLOT_CHILD_TID]);
    emit_close(emitter, outer);
}

/* The JSON has the result for this. */
static void show_what_was_written(struct walk *walk, const struct kernel_clone_args *args)
{
    struct emitter *emitter = &walk->emitter;
    struct block block;
    walk_seek(walk, walk->blocks.slot, BLOCK_AT_EXIT);
    struct block_reader ahead = walk->blocks;
    if (emitter->is_json || !blocks_read(&ahead, &block))
        return;
    put(emitter, " => ");
    emitter->needs_separator = false;
    enum group outer = emit_open(emitter, GROUP_STRUCTURE);
    if (args->flags & CLONE_PIDFD)
        show_written(walk, "pidfd", args->pidfd);
    if (args->flags & CLONE_PARENT_SETTID)
        show_written(walk, "parent_tid", args->parent_tid);
    emit_close(emitter, outer);
}

void clones_show_structure(struct walk *walk)
{
    struct emitter *emitter = &walk->emitter;
    struct kernel_clone_args args;
    if (!walk_take_object(walk, &args, sizeof args)) {
        emit_address(emitter, walk_register(walk));
        return;
    }
    enum group outer = emit_open(emitter, GROUP_STRUCTURE);
    numbers_show_member(emitter, "flags", ARG_CLONE_FLAGS, args.flags);
    if (args.flags & CLONE_PIDFD)
        numbers_show_member(emitter, "pidfd", ARG_POINTER, args.pidfd);
    if (args.flags & USES_CHILD_TID)
        numbers_show_member(emitter, "child_tid", ARG_POINTER, args.child_tid);
    if (args.flags & CLONE_PARENT_SETTID)
        numbers_show_member(emitter, "parent_tid", ARG_POINTER, args.parent_tid);
    numbers_show_member(emitter, "exit_signal", ARG_SIGNAL, args.exit_signal);
    numbers_show_member(emitter, "stack", ARG_POINTER, args.stack);
    numbers_show_member(emitter, "stack_size", ARG_HEX, args.stack_size);
    if (args.flags & CLONE_SETTLS)
        numbers_show_member(emitter, "tls", ARG_POINTER, args.tls);
    emit_close(emitter, outer);
    show_what_was_written(walk, &args);
}
