#include "ui/decode/decode.h"

#include <limits.h>
#include <sys/wait.h>

#include "base/path.h"
#include "ui/decode/arguments.h"
#include "ui/decode/results.h"
#include "ui/decode/signals.h"

static struct walk begin_walk(struct buffer *out, const struct record_syscall *call,
                              const struct decode_style *style, bool is_json)
{
    return (struct walk){{out, style, is_json}, call, signature_of(call)};
}

static void put_name(struct emitter *emitter, const struct record_syscall *call)
{
    const char *name = syscall_describe(call->number)->name;
    if (name && !(call->flags & SYSCALL_FOREIGN)) {
        put(emitter, name);
        return;
    }
    put(emitter, "syscall_0x");
    put_padded(emitter, call->number, 16, 1);
}

size_t decode_call(struct buffer *out, const struct record_syscall *call, enum decode_part part,
                   const struct decode_style *style)
{
    size_t start = out->size;
    struct walk walk = begin_walk(out, call, style, false);
    struct emitter *emitter = &walk.emitter;
    unsigned split = part == PART_WHOLE ? 0 : arguments_find_first_output(&walk.signature);
    if (part == PART_REST) {
        emitter->needs_separator = split > 0;
    } else {
        put_colour(emitter, COLOUR_CALL);
        put_name(emitter, call);
        put_colour_end(emitter);
        put(emitter, "(");
        arguments_show(&walk, 0, split);
    }
    if (part != PART_ENTRY) {
        arguments_show(&walk, split, SYSCALL_ARGS);
        put(emitter, ")");
    }
    return out->size - start - emitter->invisible;
}

void decode_result(struct buffer *out, const struct record_syscall *call,
                   const struct decode_style *style)
{
    struct walk walk = begin_walk(out, call, style, false);
    results_show_text(&walk);
}

void decode_signal(struct buffer *out, const struct record_signal *signal,
                   const struct decode_style *style)
{
    struct emitter emitter = {out, style, .group = GROUP_SET};
    put_colour(&emitter, COLOUR_EVENT);
    put(&emitter, signal->info.size ? "--- " : "--- stopped by ");
    signals_show_number(&emitter, signal->number);
    if (signal->info.size)
        signals_show_info(&emitter, signal->info);
    put(&emitter, " ---");
    put_colour_end(&emitter);
}

void decode_exit(struct buffer *out, int status, const struct decode_style *style)
{
    struct emitter emitter = {out, style};
    put_colour(&emitter, COLOUR_EVENT);
    if (WIFSIGNALED(status)) {
        put(&emitter, "+++ killed by ");
        signals_show_number(&emitter, WTERMSIG(status));
        put(&emitter, WCOREDUMP(status) ? " (core dumped)" : "");
    } else {
        put(&emitter, "+++ exited with ");
        put_signed(&emitter, WEXITSTATUS(status));
    }
    put(&emitter, " +++");
    put_colour_end(&emitter);
}

void decode_call_as_json(struct buffer *out, const struct record_syscall *call,
                         const struct decode_style *style)
{
    struct walk walk = begin_walk(out, call, style, true);
    struct emitter *emitter = &walk.emitter;
    put(emitter, "\"syscall\":\"");
    put_name(emitter, call);
    put(emitter, "\",\"args\":");
    enum group outer = emit_open(emitter, GROUP_ARGUMENTS);
    arguments_show(&walk, 0, SYSCALL_ARGS);
    emit_close(emitter, outer);
    results_show_json(&walk);
    if (emitter->has_cut)
        put(emitter, ",\"truncated\":true");
}

static bool is_among(struct bytes path, const struct strings *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        if (path.size && strlen(paths->items[i]) == path.size &&
            memcmp(paths->items[i], path.data, path.size) == 0)
            return true;
    return false;
}

static bool names_any(const struct record_path *path, const struct strings *paths)
{
    char whole[2 * PATH_MAX + 2];
    if (path->base.size > PATH_MAX || path->given.size > PATH_MAX ||
        (!path->base.size && !bytes_start_with(path->given, "/")))
        return false;
    char *end = path->base.size ? mempcpy(whole, path->base.data, path->base.size) : whole;
    *end++ = '/';
    end = path->given.size ? mempcpy(end, path->given.data, path->given.size) : end;
    *end = '\0';
    if (whole[0] == '/')
        path_normalize(whole);
    return strings_contain(paths, whole);
}

bool decode_touches(const struct record_syscall *call, const struct strings *paths)
{
    struct bytes memory = call->memory, target;
    struct block block;
    int fd;
    /* The working directory is noted with every *at call, though most do not touch it. */
    while (blocks_take(&memory, &block))
        if (walk_read_target(&block, &fd, &target) && fd >= 0 && is_among(target, paths))
            return true;
    return is_among(call->opened, paths) || names_any(&call->paths[0], paths) ||
           names_any(&call->paths[1], paths);
}
