#include "ui/decode/results.h"

#include "shm/shapes.h"
#include "ui/decode/names.h"
#include "ui/decode/numbers.h"
#include "ui/decode/readiness.h"

struct failure {
    const char *name, *meaning;
    bool may_restart;
};

static struct failure describe_failure(int number)
{
    enum {
        ENOTSUPP = 524 /* meant to stay in the kernel, but drivers let it out */
    };
    switch (number) {
    case ERESTARTSYS:
        return (struct failure){"ERESTARTSYS", "To be restarted if SA_RESTART is set", true};
    case ERESTARTNOINTR:
        return (struct failure){"ERESTARTNOINTR", "To be restarted", true};
    case ERESTARTNOHAND:
        return (struct failure){"ERESTARTNOHAND", "To be restarted if no handler", true};
    case ERESTART_RESTARTBLOCK:
        return (struct failure){"ERESTART_RESTARTBLOCK", "Interrupted by signal", true};
    case ENOTSUPP:
        return (struct failure){"ENOTSUPP", "Unknown error 524"};
    default:
        return (struct failure){strerrorname_np(number), strerrordesc_np(number)};
    }
}

static void put_failure(struct emitter *emitter, int number)
{
    struct failure failure = describe_failure(number);
    put_colour(emitter, COLOUR_ERROR);
    put(emitter, failure.may_restart ? "? " : "-1 ");
    if (failure.name) {
        put(emitter, failure.name);
        put(emitter, " (");
        put(emitter, failure.meaning);
    } else {
        put(emitter, "(errno ");
        put_signed(emitter, number);
    }
    put(emitter, ")");
    put_colour_end(emitter);
}

static void show_new_descriptor(struct walk *walk)
{
    const struct record_syscall *call = walk->call;
    walk_seek(walk, 0, BLOCK_AT_EXIT);
    if (syscall_opens(call->number) && call->opened.size)
        walk_show_target(walk, (int)call->result, call->opened);
    else
        walk_show_descriptor(walk, (int)call->result);
}

static bool is_readiness(enum syscall_arg kind)
{
    return kind == ARG_POLLFDS || kind == ARG_FD_SET;
}

/* Whether there is more to say about a success than its number. */
static bool has_detail(const struct walk *walk)
{
    enum syscall_arg kind = walk->signature.result;
    if (is_readiness(kind))
        return walk->call->result && walk->call->memory.size;
    if (kind == ARG_DESCRIPTOR_FLAGS || kind == ARG_SEALS || kind == ARG_SIGNAL)
        return walk->call->result;
    return names_of_kinds[kind].items;
}

static void show_detail(struct walk *walk)
{
    if (is_readiness(walk->signature.result))
        readiness_show_outcome(walk);
    else
        numbers_show(&walk->emitter, walk->signature.result, walk->call->result);
}

static void put_success(struct walk *walk)
{
    struct emitter *emitter = &walk->emitter;
    enum syscall_arg kind = walk->signature.result;
    int64_t result = walk->call->result;
    bool are_flags = names_of_kinds[kind].are_flags;
    if (kind == ARG_FD && emitter->style->targets == TARGETS_ALL)
        show_new_descriptor(walk);
    else if (kind == ARG_HEX || kind == ARG_LOCK_TYPE || are_flags)
        put_hex(emitter, result);
    else if (kind == ARG_MODE)
        emit_octal(emitter, result);
    else
        put_signed(emitter, result);

    if (has_detail(walk)) {
        put(emitter, are_flags ? " (flags " : " (");
        show_detail(walk);
        put(emitter, ")");
    } else if (is_readiness(kind) && !result) {
        put(emitter, " (Timeout)");
    } else if (kind == ARG_TIME) {
        numbers_put_date(emitter, " (", ")", result, 0, 0);
    }
}

void results_show_text(struct walk *walk)
{
    if (walk->call->flags & SYSCALL_UNFINISHED)
        put(&walk->emitter, "?");
    else if (result_is_error(walk->call->result))
        put_failure(&walk->emitter, (int)-walk->call->result);
    else
        put_success(walk);
}

static void show_failure_as_json(struct emitter *emitter, int number)
{
    struct failure failure = describe_failure(number);
    emit_value(emitter);
    put(emitter, failure.may_restart ? "null" : "-1");
    emit_key(emitter, "errno");
    emit_word(emitter);
    if (failure.name)
        put(emitter, failure.name);
    else
        put_signed(emitter, number);
    emit_word_end(emitter);
}

static void show_success_as_json(struct walk *walk)
{
    struct emitter *emitter = &walk->emitter;
    emit_signed(emitter, walk->call->result);
    if (walk->signature.result == ARG_FD && emitter->style->targets == TARGETS_ALL) {
        emit_key(emitter, "detail");
        show_new_descriptor(walk);
    } else if (has_detail(walk)) {
        emit_key(emitter, "detail");
        show_detail(walk);
    }
}

void results_show_json(struct walk *walk)
{
    emit_key(&walk->emitter, "result");
    if (walk->call->flags & SYSCALL_UNFINISHED)
        emit_address(&walk->emitter, 0);
    else if (result_is_error(walk->call->result))
        show_failure_as_json(&walk->emitter, (int)-walk->call->result);
    else
        show_success_as_json(walk);
}
