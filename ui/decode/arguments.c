#include "ui/decode/arguments.h"

#include <limits.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "shm/shapes.h"
#include "ui/decode/clones.h"
#include "ui/decode/commands.h"
#include "ui/decode/contents.h"
#include "ui/decode/messages.h"
#include "ui/decode/numbers.h"
#include "ui/decode/readiness.h"

static enum syscall_arg kind_in_hand(const struct walk *walk)
{
    return walk->signature.args[walk->blocks.slot];
}

static enum syscall_arg content_in_hand(const struct walk *walk)
{
    enum syscall_arg kind = kind_in_hand(walk);
    return shapes[kind].content ? shapes[kind].content : kind;
}

static void show_number(struct walk *walk)
{
    numbers_show(&walk->emitter, kind_in_hand(walk), walk_register(walk));
}

static void show_descriptor(struct walk *walk)
{
    struct bytes base = walk_path(walk, walk->blocks.slot)->base;
    if (kind_in_hand(walk) == ARG_DIRFD && base.size)
        walk_show_target(walk, (int)walk_register(walk), base);
    else
        walk_show_descriptor(walk, (int)walk_register(walk));
}

static void show_path(struct walk *walk)
{
    const struct record_syscall *call = walk->call;
    struct bytes path = walk_path(walk, walk->blocks.slot)->given;
    /* Unless all calls are watched, an open that works has only its real path. */
    if (!path.size && syscall_opens(call->number))
        path = call->opened;
    struct block note;
    walk_seek(walk, walk->blocks.slot, BLOCK_AT_EXIT);
    blocks_read(&walk->blocks, &note);
    bool is_unreadable =
        !walk_register(walk) || (note.flags & BLOCK_UNREADABLE) || call->result == -EFAULT;
    bool is_cut = path.size >= PATH_MAX || (note.flags & BLOCK_CUT);
    if (!path.size && is_unreadable)
        emit_address(&walk->emitter, walk_register(walk));
    else
        emit_string(&walk->emitter, bytes_take(&path, PATH_MAX - 1), is_cut, QUOTE_TEXT);
}

static void show_from_record(struct walk *walk)
{
    if (walk->call->data.size)
        contents_show(&walk->emitter, kind_in_hand(walk), walk->call->data);
    else
        emit_address(&walk->emitter, walk_register(walk));
}

static void show_string(struct walk *walk)
{
    struct block block;
    if (walk->call->number == SYS_prctl && walk->call->data.size)
        emit_string(&walk->emitter, walk->call->data, false, QUOTE_TEXT);
    else if (!shapes[kind_in_hand(walk)].size)
        walk_show_string(walk, walk_register(walk), QUOTE_TEXT);
    else if (walk_take_or_show(walk, walk_register(walk), &block))
        emit_string(&walk->emitter, block.bytes, block.flags & BLOCK_CUT, QUOTE_TEXT);
}

static void show_buffer(struct walk *walk)
{
    struct block block;
    if (!shapes[kind_in_hand(walk)].size)
        walk_show_string(walk, walk_register(walk),
                         kind_in_hand(walk) == ARG_RANDOM_OUT ? QUOTE_HEX : QUOTE_TEXT);
    else if (blocks_read(&walk->blocks, &block) && block.bytes.size)
        contents_show(&walk->emitter, content_in_hand(walk), block.bytes);
    else
        emit_address(&walk->emitter, walk_register(walk));
}

static void show_boxed(struct emitter *emitter, enum syscall_arg kind, struct bytes bytes)
{
    if (!contents_are_number(kind)) {
        contents_show(emitter, kind, bytes);
        return;
    }
    enum group outer = emit_open(emitter, GROUP_BOX);
    contents_show(emitter, kind, bytes);
    emit_close(emitter, outer);
}

static void show_object(struct walk *walk)
{
    struct block block;
    if (walk_take_or_show(walk, walk_register(walk), &block))
        show_boxed(&walk->emitter, content_in_hand(walk), block.bytes);
}

/* "[16 => 2]", of which the JSON has the second. */
static void show_changed_number(struct walk *walk)
{
    struct emitter *emitter = &walk->emitter;
    struct block before, after;
    if (!walk_take_or_show(walk, walk_register(walk), &before))
        return;
    walk_seek(walk, walk->blocks.slot, BLOCK_AT_EXIT);
    bool has_changed = blocks_read(&walk->blocks, &after) &&
                       after.bytes.size == before.bytes.size &&
                       memcmp(before.bytes.data, after.bytes.data, after.bytes.size) != 0;
    enum group outer = emit_open(emitter, GROUP_BOX);
    if (!has_changed || !emitter->is_json)
        contents_show(emitter, content_in_hand(walk), before.bytes);
    if (has_changed)
        contents_show(emitter, content_in_hand(walk), after.bytes);
    emit_close(emitter, outer);
}

static void show_array(struct walk *walk)
{
    const struct shape *shape = &shapes[kind_in_hand(walk)];
    struct block block;
    int fd;
    if (!walk_take_or_show(walk, walk_register(walk), &block))
        return;
    if (shape->count != COUNT_TWO)
        walk_limit(walk, &block, shape->size);
    enum group outer = emit_open(&walk->emitter, GROUP_LIST);
    while (block.bytes.size >= shape->size) {
        struct bytes item = bytes_take(&block.bytes, shape->size);
        if (shape->content == ARG_FD && blocks_item(item, 0, &fd, sizeof fd))
            walk_show_descriptor(walk, fd);
        else
            contents_show(&walk->emitter, content_in_hand(walk), item);
    }
    walk_close_list(walk, &block, outer);
}

static void show_argv(struct walk *walk)
{
    struct block pointers;
    uint64_t pointer;
    if (!walk_take_or_show(walk, walk_register(walk), &pointers))
        return;
    walk_limit(walk, &pointers, sizeof pointer);
    enum group outer = emit_open(&walk->emitter, GROUP_LIST);
    for (size_t i = 0; blocks_item(pointers.bytes, i, &pointer, sizeof pointer); i++)
        walk_show_string(walk, pointer, QUOTE_TEXT);
    walk_close_list(walk, &pointers, outer);
}

static void show_count(struct walk *walk, const char *one, const char *many)
{
    struct emitter *emitter = &walk->emitter;
    struct block block;
    uint64_t count;
    if (!blocks_read(&walk->blocks, &block) || !blocks_item(block.bytes, 0, &count, sizeof count)) {
        emit_address(emitter, walk_register(walk));
    } else if (emitter->is_json) {
        enum group outer = emit_open(emitter, GROUP_STRUCTURE);
        numbers_show_member(emitter, "count", ARG_SIZE, count);
        emit_close(emitter, outer);
    } else {
        emit_address(emitter, walk_register(walk));
        put(emitter, " /* ");
        put_unsigned(emitter, count);
        put(emitter, count == 1 ? one : many);
        put(emitter, block.flags & BLOCK_CUT ? ", unterminated */" : " */");
    }
}

static void show_environment(struct walk *walk)
{
    show_count(walk, " var", " vars");
}

static void show_dirents(struct walk *walk)
{
    show_count(walk, " entries", " entries");
}

static void show_iovecs(struct walk *walk)
{
    messages_show_iovecs(walk, walk_register(walk));
}

static void show_sigset_and_size(struct walk *walk)
{
    struct emitter *emitter = &walk->emitter;
    struct kernel_sigset_and_size pair;
    struct block set;
    if (!walk_take_object(walk, &pair, sizeof pair)) {
        emit_address(emitter, walk_register(walk));
        return;
    }
    enum group outer = emit_open(emitter, GROUP_STRUCTURE);
    emit_key(emitter, "sigmask");
    if (walk_take_or_show(walk, pair.sigmask, &set))
        contents_show(emitter, ARG_SIGSET, set.bytes);
    numbers_show_member(emitter, "sigsetsize", ARG_SIZE, pair.sigsetsize);
    emit_close(emitter, outer);
}

static void show_signal_frame(struct walk *walk)
{
    struct block mask;
    if (blocks_read(&walk->blocks, &mask))
        contents_show(&walk->emitter, ARG_SIGNAL_FRAME, mask.bytes);
}

static void show_option_value(struct walk *walk)
{
    const int64_t *args = walk->call->args;
    int option = (int)args[1] == SOL_SOCKET ? (int)args[2] : 0;
    struct block_reader ahead = walk->blocks;
    struct block block;
    bool is_whole = blocks_read(&ahead, &block) && !(block.flags & BLOCK_CUT);
    if (is_whole && (option == SO_LINGER || option == SO_PEERCRED))
        contents_show(&walk->emitter, option == SO_LINGER ? ARG_LINGER : ARG_PEER, block.bytes);
    else if (is_whole && block.bytes.size == sizeof(int))
        show_boxed(&walk->emitter, ARG_INT, block.bytes);
    else
        show_buffer(walk);
}

static void show_resumed(struct walk *walk)
{
    put_decoration(&walk->emitter, "<... resuming interrupted system call ...>");
}

static void (*const by_form[])(struct walk *) = {
    [FORM_NUMBER] = show_number,
    [FORM_DESCRIPTOR] = show_descriptor,
    [FORM_PATH] = show_path,
    [FORM_IN_RECORD] = show_from_record,
    [FORM_STRING] = show_string,
    [FORM_OBJECT] = show_object,
    [FORM_BUFFER] = show_buffer,
    [FORM_ARRAY] = show_array,
    [FORM_ARGV] = show_argv,
    [FORM_ENVIRONMENT] = show_environment,
    [FORM_DIRENTS] = show_dirents,
    [FORM_IOVECS] = show_iovecs,
    [FORM_MSGHDR] = messages_show_sent,
    [FORM_MMSGHDRS] = messages_show_many,
    [FORM_POLLFDS] = readiness_show_pollfds,
    [FORM_FD_SET] = readiness_show_fd_set,
    [FORM_FD_PAIR] = show_array,
    [FORM_CLONE_ARGS] = clones_show_structure,
    [FORM_SIGSET_AND_SIZE] = show_sigset_and_size,
    [FORM_SIGNAL_FRAME] = show_signal_frame,
};

/* These come first. */
static void (*const by_kind[ARG_KIND_LIMIT])(struct walk *) = {
    [ARG_CLONE] = clones_show_registers,        [ARG_COMMAND] = commands_show,
    [ARG_FUTEX_COMMAND] = commands_show_futex,  [ARG_IOCTL_COMMAND] = commands_show_ioctl,
    [ARG_LENGTH_IN_OUT] = show_changed_number,  [ARG_MSGHDR_OUT] = messages_show_received,
    [ARG_OFFSET_IN_OUT] = show_changed_number,  [ARG_OPTION_VALUE] = show_option_value,
    [ARG_OPTION_VALUE_OUT] = show_option_value, [ARG_RESUMED] = show_resumed,
};

static bool is_output(enum syscall_arg kind)
{
    const struct shape *shape = &shapes[kind];
    return shape->times && !(shape->times & ON_ENTRY) && shape->form != FORM_PATH;
}

void arguments_show(struct walk *walk, unsigned first, unsigned end)
{
    for (unsigned slot = first; slot < end; slot++) {
        enum syscall_arg kind = walk->signature.args[slot];
        if (kind == ARG_NONE || kind == ARG_UNSHOWN ||
            (slot && walk->signature.args[0] == ARG_CLONE))
            continue;
        walk_seek(walk, slot, is_output(kind) ? BLOCK_AT_EXIT : BLOCK_AT_ENTRY);
        (by_kind[kind] ? by_kind[kind] : by_form[shapes[kind].form])(walk);
    }
}

unsigned arguments_find_first_output(const struct signature *signature)
{
    unsigned slot = 0;
    for (; slot < SYSCALL_ARGS; slot++) {
        enum syscall_arg kind = signature->args[slot];
        if (is_output(kind) || kind == ARG_MSGHDR_OUT || kind == ARG_OFFSET_IN_OUT)
            break;
    }
    return slot;
}
