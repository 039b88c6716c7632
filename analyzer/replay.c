#include "analyzer/replay.h"

#include "analyzer/report/report.h"
#include "shm/playback.h"

/* The tracer alone records no policy, and scans nothing. */
#define UNANALYZED "{\"features\": {\"yara\": false, \"entropy\": false}}"

static int follow_policy(struct model *model, struct policy **policy, struct bytes recorded,
                         const struct options *options, struct error *error)
{
    auto_free char *text = bytes_copy(recorded);
    auto_policy struct policy *old = *policy;
    if (policy_load_recorded(text, options, policy, error) < 0) {
        old = NULL;
        return -1;
    }
    judge_follow_policy(&model->judge, *policy);
    return 0;
}

static int play(struct model *model, struct policy **policy, const struct options *options,
                struct error *error)
{
    struct playback *playback;
    if (follow_policy(model, policy, bytes_of(UNANALYZED), options, error) < 0 ||
        playback_open(options->replay, &playback, error) < 0)
        return -1;
    for (struct record record; playback_next(playback, &record);) {
        if (record.type == RECORD_POLICY &&
            follow_policy(model, policy, record.policy.text, options, error) < 0) {
            playback_close(playback, &(struct error){0});
            return -1;
        }
        model_apply(model, &record);
    }
    if (playback_close(playback, error) < 0)
        model->damaged = error_report(error);
    network_finish(model);
    return 0;
}

int replay_run(const struct options *options)
{
    struct error error;
    enum verdict failing;
    CLEANUP(model_free) struct model model = {0};
    auto_policy struct policy *policy = NULL;
    if (policy_failing_verdict(options, &failing, &error) < 0 ||
        play(&model, &policy, options, &error) < 0)
        return error_report(&error);
    struct judgement judgement = judge_conclude(&model.judge);
    struct report report = {&model, policy, model_is_complete(&model) ? &judgement : NULL};
    int status =
        !report.judgement ? STATUS_FAILED : options->fail_on && judgement.verdict >= failing;
    if (options->report && report_write(options->report, &report, &error) < 0)
        status = error_report(&error);
    if (!options->quiet)
        report_text(stdout, &report);
    free(judgement.items);
    return error_finish_output(status);
}
