#include "analyzer/replay.h"

#include <poll.h>
#include <sys/param.h>

#include "analyzer/report/report.h"
#include "analyzer/view/viewers.h"
#include "base/clock.h"
#include "base/memory.h"
#include "shm/playback.h"

/* The tracer alone records no policy, and scans nothing. */
#define UNANALYZED "{\"features\": {\"yara\": false, \"entropy\": false}}"

struct replay {
    const struct options *options;
    struct playback *playback; /* NULL at the end */
    struct policy *policy;
    struct model model;
    struct viewers viewers;
    bool has_complained;
};

static int follow_policy(struct replay *replay, struct bytes recorded, struct error *error)
{
    auto_free char *text = bytes_copy(recorded);
    auto_policy struct policy *fresh = NULL;
    if (policy_load_recorded(text, replay->options, &fresh, error) < 0)
        return -1;
    judge_follow_policy(&replay->model.judge, fresh);
    policy_free(&replay->policy);
    replay->policy = take_pointer(&fresh);
    replay->viewers.rows.described = NULL;
    return 0;
}

static void clear(struct replay *replay)
{
    if (replay->playback)
        playback_close(take_pointer(&replay->playback), &(struct error){0});
    model_free(&replay->model);
    policy_free(&replay->policy);
    replay->model = (struct model){0};
}

static int rewind_to_start(struct replay *replay, struct error *error)
{
    clear(replay);
    if (follow_policy(replay, bytes_of(UNANALYZED), error) < 0)
        return -1;
    return playback_open(replay->options->replay, &replay->playback, error);
}

/* A dashboard is to see the last syscalls before that time, so it is waited for. */
static void show(struct replay *replay, const struct record *record)
{
    struct viewers *viewers = &replay->viewers;
    while (viewers->count &&
           ring_room(&viewers->items[0].ring) <= viewers->items[0].ring.size / 2 &&
           poll(&(struct pollfd){viewers->items[0].channel, 0}, 1, 1) == 0)
        continue;
    viewers_take(viewers, record);
}

static void note_damage(struct replay *replay, const struct error *error)
{
    replay->model.damaged = true;
    if (!replay->has_complained)
        replay->has_complained = error_report(error);
}

static int play_to(struct replay *replay, int64_t time, struct error *error)
{
    struct record record;
    while (replay->playback &&
           (replay->model.duration < time || !replay->model.started || replay->model.ended)) {
        if (!playback_next(replay->playback, &record)) {
            if (playback_close(take_pointer(&replay->playback), error) < 0)
                note_damage(replay, error);
            model_finish(&replay->model);
        } else if (record.type == RECORD_POLICY &&
                   follow_policy(replay, record.policy.text, error) < 0) {
            note_damage(replay, error);
        } else {
            model_apply(&replay->model, &record);
            if (record.type != RECORD_QUESTION)
                show(replay, &record);
        }
    }
    return 0;
}

/* Returns when the dashboard has gone. */
static int serve_dashboard(struct replay *replay, struct error *error)
{
    struct viewers *viewers = &replay->viewers;
    int64_t shown = viewers->play_to = viewers->rows.length =
        MAX(replay->model.duration, MILLISECOND);
    while (viewers->count) {
        viewers_send_picture(viewers);
        while (viewers->count && viewers->play_to == shown && !viewers->is_stale) {
            poll(&(struct pollfd){viewers->items[0].channel, POLLIN}, 1, -1);
            viewers_serve(viewers);
        }
        if (viewers->is_stale)
            usleep(1000);
        viewers_serve(viewers);
        if ((viewers->play_to < shown && rewind_to_start(replay, error) < 0) ||
            play_to(replay, viewers->play_to >= viewers->rows.length ? INT64_MAX : viewers->play_to,
                    error) < 0)
            return -1;
        shown = viewers->play_to;
    }
    return 0;
}

static int conclude(struct replay *replay, enum verdict failing)
{
    struct error error;
    const struct options *options = replay->options;
    struct judgement judgement = judge_conclude(&replay->model.judge);
    struct report report = {&replay->model, replay->policy,
                            model_is_complete(&replay->model) ? &judgement : NULL};
    int status =
        !report.judgement ? STATUS_FAILED : options->fail_on && judgement.verdict >= failing;
    if (options->report && report_write(options->report, &report, &error) < 0)
        status = error_report(&error);
    if (!options->quiet)
        report_text(stdout, &report);
    free(judgement.items);
    fflush(stderr);
    return error_finish_output(status);
}

int replay_run(const struct options *options)
{
    struct error error;
    enum verdict failing;
    CLEANUP(clear) struct replay replay = {options, .viewers = {&replay.model, -1, -1}};
    viewers_add(&replay.viewers, option_descriptor(options->viewer_fd));
    int status = policy_failing_verdict(options, &failing, &error) < 0 ||
                         rewind_to_start(&replay, &error) < 0 ||
                         play_to(&replay, INT64_MAX, &error) < 0
                     ? error_report(&error)
                     : conclude(&replay, failing);
    if (replay.model.started && serve_dashboard(&replay, &error) < 0)
        status = error_report(&error);
    if (!replay.policy)
        replay.viewers.model = NULL;
    viewers_close(&replay.viewers);
    return status;
}
