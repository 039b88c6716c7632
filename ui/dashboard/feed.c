#include "ui/dashboard/feed.h"

#include <bsd/string.h>
#include <fcntl.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/memory.h"
#include "shm/control.h"

enum {
    RECORDS_AT_A_TIME = 20000,
    QUESTION_LIMIT = 10000,
};

void feed_connect(struct feed *feed, int channel)
{
    fcntl(feed->channel = channel, F_SETFL, O_NONBLOCK);
    table_settle(&feed->tables[TABLE_NETWORK]);
    table_settle(&feed->tables[TABLE_FINDINGS]);
    table_settle(&feed->tables[TABLE_DENIALS]);
    table_settle(&feed->tables[TABLE_PROCESSES]);
    feed->earlier_score = feed->score;
    feed->earlier_verdict = feed->verdict;
    feed->has_started = feed->has_ended = false;
    feed->time = feed->length = feed->series_time = 0;
    free(take_pointer(&feed->directory));
}

void feed_drop_question(struct feed *feed)
{
    struct question *first = feed->questions.items;
    free(first->subject);
    free(first->rule);
    feed->asked_at = 0;
    feed->may_allow = false;
    memmove(first, first + 1, --feed->questions.count * sizeof *first);
}

void feed_disconnect(struct feed *feed)
{
    close_fd(&feed->channel);
    if (feed->ring.header)
        ring_destroy(&feed->ring);
    while (feed->questions.count)
        feed_drop_question(feed);
    for (int i = 0; i < TABLE_LIMIT; i++)
        table_clear(&feed->arriving[i]);
    feed->has_changed = true;
    feed->has_more = false;
}

static void take_sample(struct feed *feed, const struct record *record)
{
    if (!feed->series_count || record->time >= feed->series_time) {
        for (int i = 0; feed->series_count == SERIES_LENGTH && i < SERIES_LIMIT; i++)
            memmove(feed->series[i], feed->series[i] + 1, (SERIES_LENGTH - 1) * sizeof(int64_t));
        feed->series_count = MIN(feed->series_count + 1, SERIES_LENGTH);
        size_t last = feed->series_count - 1;
        feed->series[SERIES_CPU][last] = 0;
        feed->series[SERIES_CALLS][last] = feed->calls_in_step * 1000 / SERIES_STEP_MS;
        feed->calls_in_step = 0;
        feed->series_time = record->time + SERIES_STEP_MS * MILLISECOND;
    }
    int64_t *cpu = &feed->series[SERIES_CPU][feed->series_count - 1];
    *cpu = MAX(*cpu, record->sample.cpu_percent);
    feed->series[SERIES_MEMORY][feed->series_count - 1] = record->sample.memory_bytes;
}

static int compare_counts(const void *a, const void *b)
{
    const struct row *x = a, *y = b;
    return (x->number < y->number) - (x->number > y->number);
}

static void take_status(struct feed *feed, const struct record *record)
{
    const struct record_status *status = &record->status;
    struct table *counts = &feed->arriving[TABLE_COUNTS];
    if (counts->count)
        qsort(counts->items, counts->count, sizeof *counts->items, compare_counts);
    /* A live run's changes are read from its workspace. */
    for (int i = 0; i < TABLE_LIMIT; i++)
        if (i != TABLE_CHANGES || status->length)
            table_replace(&feed->tables[i], &feed->arriving[i]);
    free(feed->command);
    free(feed->directory);
    feed->command = bytes_copy_or_null(status->command);
    feed->directory = bytes_copy_or_null(status->directory);
    feed->score = MAX(feed->earlier_score, (int)status->score);
    feed->verdict = MAX(feed->earlier_verdict, (uint64_t)status->verdict % VERDICT_LIMIT);
    feed->has_ended = status->has_ended;
    feed->time = record->time;
    feed->length = status->length;
    feed->skipped = status->skipped;
}

static void take_record(struct feed *feed, const void *packed, size_t size)
{
    struct record record;
    if (record_unpack(packed, size, &record) < 0)
        return;
    feed->has_changed |= record.type != RECORD_SAMPLE;
    if (record.type == RECORD_SYSCALL) {
        history_add(&feed->history, &record.syscall, packed, size);
        feed->calls_in_step++;
    } else if (record.type == RECORD_ROW && (uint64_t)record.row.table < TABLE_LIMIT) {
        table_add(&feed->arriving[record.row.table], &record.row);
    } else if (record.type == RECORD_STATUS) {
        take_status(feed, &record);
    } else if (record.type == RECORD_SAMPLE) {
        take_sample(feed, &record);
    } else if (record.type == RECORD_QUESTION && feed->questions.count < QUESTION_LIMIT) {
        *array_push(&feed->questions) = (struct question){
            (int)record.question.pid, (int)record.question.tid, bytes_copy(record.question.subject),
            bytes_copy(record.question.rule)};
    } else if (record.type == RECORD_START && feed->has_started) {
        history_clear(&feed->history); /* a replay has gone back */
        feed->series_count = feed->series_time = 0;
    }
    feed->has_started |= record.type == RECORD_START;
    feed->has_ended |= record.type == RECORD_END;
}

void feed_read(struct feed *feed)
{
    struct message message;
    int result = 0;
    while (feed->channel >= 0 && (result = channel_receive(feed->channel, &message)) == 0)
        if (message.type == CONTROL_VIEW && !feed->ring.header &&
            ring_attach(&feed->ring, message.fd, &message.text) < 0)
            feed->ring = (struct ring){0};
    bool is_over = result < 0 && result != -EAGAIN;
    size_t size;
    const void *packed;
    for (int i = 0; feed->ring.header && (i < RECORDS_AT_A_TIME || is_over) &&
                    (packed = ring_next(&feed->ring, &size));
         i++)
        take_record(feed, packed, size);
    feed->has_more = feed->ring.header && ring_has_next(&feed->ring);
    if (is_over)
        feed_disconnect(feed);
}

void feed_send(const struct feed *feed, int type, int value, const char *text)
{
    struct message message = {type, value};
    strlcpy(message.text.message, text, sizeof message.text.message);
    channel_send_message(feed->channel, &message, -1);
}

void feed_clear(struct feed *feed)
{
    history_clear(&feed->history);
    for (int i = 0; i < TABLE_LIMIT; i++)
        if (i != TABLE_POLICY && i != TABLE_CHANGES)
            table_clear(&feed->tables[i]);
    feed->series_count = 0;
}
