#include "ui/dashboard/history.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/syscall.h>

#include "base/clock.h"
#include "base/memory.h"
#include "ui/dashboard/draw.h"
#include "ui/decode/decode.h"

enum {
    BYTES_FOR_EACH = 512 /* on average, at most */
};

static struct remembered *item_at(const struct history *history, uint64_t number)
{
    return &history->items[number % history->limit];
}

void history_open(struct history *history, size_t limit)
{
    *history = (struct history){must(calloc(limit, sizeof *history->items)), limit};
}

static void forget_first(struct history *history)
{
    struct remembered *item = item_at(history, history->first++);
    history->bytes -= item->size;
    free(item->packed);
}

static bool is_routine(const struct record_syscall *call)
{
    static const char *const places[] = {"/usr/lib", "/usr/share/locale/", "/lib",
                                         "/etc/ld.so.cache", "/etc/locale.alias"};
    struct bytes path = call->opened.size ? call->opened : call->paths[0].given;
    bool only_reads =
        call->number == SYS_openat && !(call->args[2] & (O_ACCMODE | O_CREAT | O_TRUNC));
    for (size_t i = 0; only_reads && !call->rule.size && i < COUNT_OF(places); i++)
        if (bytes_start_with(path, places[i]))
            return !bytes_contain(path, "..");
    return false;
}

void history_add(struct history *history, const struct record_syscall *call, const void *packed,
                 size_t size)
{
    while (history->end - history->first == history->limit ||
           history->bytes > history->limit * BYTES_FOR_EACH)
        forget_first(history);
    *item_at(history, history->end++) = (struct remembered){
        memcpy(must(malloc(size)), packed, size), size, .is_routine = is_routine(call)};
    history->bytes += size;
}

void history_clear(struct history *history)
{
    while (history->first < history->end)
        forget_first(history);
}

void history_set_filter(struct history *history, const char *text)
{
    free(history->filter);
    history->filter = text[0] ? text_copy(text) : NULL;
    history->filter_number++;
}

static char *describe(const struct history *history, uint64_t number, struct record *record,
                      size_t string_limit)
{
    const struct decode_style style = {TARGETS_OF_ARGUMENTS, false, string_limit};
    const struct remembered *item = item_at(history, number);
    struct buffer text = {0};
    record_unpack(item->packed, item->size, record);
    decode_call(&text, &record->syscall, PART_WHOLE, &style);
    buffer_add(&text, bytes_of(" = "));
    decode_result(&text, &record->syscall, &style);
    buffer_add(&text, bytes_of(""));
    return text.data;
}

char *history_line(const struct history *history, uint64_t number, enum level *level)
{
    struct record record;
    auto_free char *call = describe(history, number, &record, 32);
    *level = record.syscall.rule.size             ? LEVEL_BAD
             : record_has_failed(&record.syscall) ? LEVEL_FAINT
                                                  : LEVEL_PLAIN;
    /* Nearly every call has this argument, and a narrow screen needs the room for the path. */
    const char *usual = "(AT_FDCWD, ", *arguments = strchrnul(call, '(');
    auto_free char *line = text_format(
        "%5" PRId64 " %.*s(%s", record.syscall.pid, (int)(arguments - call), call,
        arguments + (text_starts_with(arguments, usual) ? strlen(usual) : *arguments != '\0'));
    return draw_shorten_home(line);
}

char *history_detail(const struct history *history, uint64_t number)
{
    struct record record;
    auto_free char *call = describe(history, number, &record, 4096);
    auto_free char *real = bytes_copy(record.syscall.opened),
                   *rule = bytes_copy(record.syscall.rule);
    return text_format(
        "%s\n\nprocess %" PRId64 ", thread %" PRId64 ", %.6f s into the run\n%s%s\n%s%s", call,
        record.syscall.pid, record.syscall.tid, (double)record.time / SECOND,
        real[0] ? "real path: " : "", real, rule[0] ? "breaks the rule: " : "", rule);
}

bool history_step_past_routine(const struct history *history, uint64_t *number)
{
    while (*number > history->first)
        if (!item_at(history, --*number)->is_routine)
            return true;
    return false;
}

bool history_step(struct history *history, uint64_t *number, int step, int64_t deadline)
{
    for (uint64_t at = *number + step; at >= history->first && at < history->end; at += step) {
        struct remembered *item = item_at(history, at);
        if (history->filter && item->judged != history->filter_number) {
            if (clock_now() > deadline)
                return false;
            auto_free char *line = history_line(history, at, &(enum level){0});
            item->passes = strcasestr(line, history->filter);
            item->judged = history->filter_number;
        }
        if (!history->filter || item->passes) {
            *number = at;
            return true;
        }
    }
    return false;
}
