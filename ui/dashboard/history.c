#include "ui/dashboard/history.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/memory.h"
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

void history_add(struct history *history, const void *packed, size_t size)
{
    while (history->end - history->first == history->limit ||
           history->bytes > history->limit * BYTES_FOR_EACH)
        forget_first(history);
    *item_at(history, history->end++) =
        (struct remembered){memcpy(must(malloc(size)), packed, size), size};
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
    return text_format("%5" PRId64 " %s", record.syscall.pid, call);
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
