#include "tracer/arguments.h"

#include <sys/param.h>
#include <sys/syscall.h>

#include "shm/shapes.h"
#include "shm/signatures.h"
#include "tracer/nested.h"
#include "tracer/signal_frame.h"

/* The lesser of the room that the program gave and the length that the kernel answered with. */
static uint64_t count_behind(const struct copier *copier, unsigned slot)
{
    uint32_t lengths[2] = {0};
    for (unsigned phase = BLOCK_AT_ENTRY; phase <= BLOCK_AT_EXIT; phase++) {
        struct block_reader reader = {buffer_bytes(copier->memory), slot, phase};
        struct block block;
        if (blocks_read(&reader, &block))
            blocks_item(block.bytes, 0, &lengths[phase], sizeof *lengths);
    }
    return MIN(lengths[0], lengths[1]);
}

/* The upper half of a register that holds an int can be anything. */
static uint64_t count_in(const struct copier *copier, const uint8_t *kinds, unsigned slot)
{
    uint64_t value = copier->call->args[slot];
    return kinds[slot] == ARG_SIZE ? value : (uint32_t)value;
}

static uint64_t count_items(const struct copier *copier, const uint8_t *kinds)
{
    unsigned slot = copier->slot;
    uint64_t result = copier->call->result;
    switch ((enum shape_count)shapes[kinds[slot]].count) {
    case COUNT_ONE:
        break;
    case COUNT_TWO:
        return 2;
    case COUNT_NEXT:
        return count_in(copier, kinds, slot + 1);
    case COUNT_PREVIOUS:
        return count_in(copier, kinds, slot - 1);
    case COUNT_RESULT:
        return result;
    case COUNT_RESULT_WITHIN_NEXT:
        return MIN(result, count_in(copier, kinds, slot + 1));
    case COUNT_RESULT_WITHIN_PREVIOUS:
        return MIN(result, count_in(copier, kinds, slot - 1));
    case COUNT_BEHIND_NEXT:
        return count_behind(copier, slot + 1);
    }
    return 1;
}

static const struct record_path *path_at(const struct copier *copier, const uint8_t *kinds)
{
    return &copier->call->paths[memchr(kinds, ARG_PATH, copier->slot) ? 1 : 0];
}

/* The record has the path. Only a call that fails can have been given a bad one. */
static void check_path(struct copier *copier, uint64_t address, struct bytes given)
{
    unsigned flags = copier_check_string_end(copier, address, given.size);
    if (flags)
        blocks_add(copier->memory, copier->slot, copier->phase | flags, (struct bytes){0});
}

static void copy_object(struct copier *copier, uint64_t address, const struct shape *shape)
{
    struct copy copy = copier_add_object(copier, address, shape->size);
    for (size_t word = 0; copy.is_readable && shape->unshown >> word; word++)
        if (shape->unshown >> word & 1)
            memset(copier->memory->data + copy.offset + 4 * word, 0, 4);
}

static void copy_pointee(struct copier *copier, const uint8_t *kinds, uint64_t address)
{
    enum syscall_arg kind = kinds[copier->slot];
    const struct shape *shape = &shapes[kind];
    size_t limit = shape->size ? shape->size : copier->arguments->string_limit;
    uint64_t count = count_items(copier, kinds);
    switch ((enum shape_form)shape->form) {
    case FORM_NUMBER:
    case FORM_DESCRIPTOR:
    case FORM_IN_RECORD:
    case FORM_SIGNAL_FRAME:
        break;
    case FORM_PATH:
        check_path(copier, address, path_at(copier, kinds)->given);
        break;
    case FORM_STRING:
        copier_add_string(copier, address, limit);
        break;
    case FORM_OBJECT:
        copy_object(copier, address, shape);
        break;
    case FORM_BUFFER:
        copier_add_items(copier, address, count, 1, limit);
        break;
    case FORM_ARRAY:
        copier_add_array(copier, address, count, shape->size);
        break;
    case FORM_ARGV:
        nested_copy_argv(copier, address);
        break;
    case FORM_ENVIRONMENT:
        nested_count_environment(copier, address);
        break;
    case FORM_DIRENTS:
        nested_count_dirents(copier, address, count);
        break;
    case FORM_IOVECS:
        nested_copy_iovecs(copier, address, count);
        break;
    case FORM_MSGHDR:
        nested_copy_message(copier, address, kind == ARG_MSGHDR_OUT);
        break;
    case FORM_MMSGHDRS:
        nested_copy_messages(copier, address, count, kind == ARG_MMSGHDRS_OUT);
        break;
    case FORM_POLLFDS:
        nested_copy_pollfds(copier, address, count);
        break;
    case FORM_FD_SET:
        nested_copy_fd_set(copier, address);
        break;
    case FORM_FD_PAIR:
        nested_copy_fd_pair(copier, address);
        break;
    case FORM_CLONE_ARGS:
        nested_copy_clone_args(copier, address);
        break;
    case FORM_SIGSET_AND_SIZE:
        nested_copy_sigset_and_size(copier, address);
        break;
    }
}

void arguments_copy_entry(struct arguments *arguments, struct capture *capture,
                          const struct task_ids *ids)
{
    const struct record_syscall *call = &capture->record.syscall;
    struct copier copier = {arguments, ids, call, &capture->memory, BLOCK_AT_ENTRY};
    struct signature signature = signature_of(call);
    for (; copier.slot < SYSCALL_ARGS; copier.slot++) {
        enum syscall_arg kind = signature.args[copier.slot];
        int64_t value = call->args[copier.slot];
        bool is_in_record = kind == ARG_DIRFD && path_at(&copier, signature.args)->base.size;
        if (kind == ARG_SIGNAL_FRAME)
            copy_object(&copier, signal_frame_find_mask(ids->tid), &shapes[kind]);
        else if (shapes[kind].form == FORM_DESCRIPTOR && !is_in_record)
            copier_add_target(&copier, (int)value);
        else if (value && (shapes[kind].times & ON_ENTRY))
            copy_pointee(&copier, signature.args, value);
    }
    /* Another thread can use the descriptor before this one's exit is seen. */
    targets_on_call(&arguments->targets, call);
}

static unsigned classify_result(const struct record_syscall *call)
{
    if (call->result == -EINTR || call->result == -ERESTART_RESTARTBLOCK)
        return ON_FAILURE | ON_INTERRUPTION;
    if (result_is_error(call->result))
        return ON_FAILURE;
    /* With no child to tell of, it writes nothing. */
    return call->number == SYS_wait4 && !call->result ? 0 : ON_SUCCESS;
}

static void copy_new_target(struct copier *copier)
{
    const struct record_syscall *call = copier->call;
    if (syscall_opens(call->number) && call->opened.size)
        targets_remember(&copier->arguments->targets, copier->ids->pid, (int)call->result,
                         call->opened);
    else
        copier_add_target(copier, (int)call->result);
}

/* Whether something else is shown in place of a register. */
static bool is_replaced(const struct copier *copier, const uint8_t *kinds)
{
    const struct shape *shape = &shapes[kinds[copier->slot]];
    if (shape->form == FORM_PATH)
        return path_at(copier, kinds)->given.size;
    if (shape->form != FORM_STRING && shape->form != FORM_OBJECT && shape->form != FORM_BUFFER &&
        shape->form != FORM_ARGV)
        return kinds[copier->slot] == ARG_NONE || shape->form == FORM_SIGNAL_FRAME;
    struct block_reader reader = {buffer_bytes(copier->memory), copier->slot,
                                  shape->times & ON_ENTRY ? BLOCK_AT_ENTRY : BLOCK_AT_EXIT};
    struct block block;
    return blocks_read(&reader, &block) && (block.bytes.size || !shape->size);
}

void arguments_copy_exit(struct arguments *arguments, struct capture *capture,
                         const struct task_ids *ids)
{
    struct record_syscall *call = &capture->record.syscall;
    if (call->flags & (SYSCALL_FOREIGN | SYSCALL_UNFINISHED))
        return;
    struct copier copier = {arguments, ids, call, &capture->memory, BLOCK_AT_EXIT};
    struct signature signature = signature_of(call);
    unsigned outcome = classify_result(call);
    targets_on_call(&arguments->targets, call);
    if (signature.result == ARG_FD && call->result >= 0)
        copy_new_target(&copier);
    /* Backwards, because a length comes after what it measures. */
    for (copier.slot = SYSCALL_ARGS; copier.slot-- > 0;) {
        int64_t *value = &call->args[copier.slot];
        if (*value && (shapes[signature.args[copier.slot]].times & outcome))
            copy_pointee(&copier, signature.args, *value);
        if (*value && is_replaced(&copier, signature.args))
            *value = 0;
    }
}

void arguments_forget(struct arguments *arguments, pid_t pid)
{
    targets_forget_process(&arguments->targets, pid);
}
