/* shadow-analyzer: turns one run's records into its summary and its report, and settles the
 * workspace. Its exit status is the run's. */
#include "analyzer/analysis.h"
#include "analyzer/report/learned.h"
#include "analyzer/report/report.h"
#include "workspace/session.h"

struct job {
    struct options options;
    struct policy *policy;
    enum verdict failing;
    struct rings rings;
    struct workspace workspace;
    struct analysis analysis;
    bool failed;
};

static int open_job(struct job *job, char **arguments, struct error *error)
{
    const struct options *options = &job->options;
    if (options_parse(&job->options, &arguments, error) < 0)
        return -1;
    if (!options->ring_fd)
        return error_set(error, "shadow-analyzer is started by shadow-os; see `shadow-os --help`");
    if (policy_load(options, &job->policy, error) < 0 ||
        policy_failing_verdict(options, &job->failing, error) < 0 ||
        rings_attach(&job->rings, option_descriptor(options->ring_fd),
                     option_descriptor(options->gateway_ring_fd), error) < 0 ||
        workspace_join(&job->workspace, option_descriptor(options->workspace_fd), error) < 0)
        return -1;
    return options->record ? recording_create(options->record, &job->analysis.recording, error) : 0;
}

static int write_report(const char *path, const struct report *report, struct error *error)
{
    FILE *stream = fopen(path, "we");
    if (!stream)
        return error_errno(error, "cannot write the report %s", path);
    const char *extension = strrchr(path, '.');
    if (extension && strcasecmp(extension, ".json") == 0)
        report_json(stream, report);
    else
        report_text(stream, report);
    bool failed = ferror(stream);
    return fclose(stream) || failed ? error_errno(error, "cannot write the report %s", path) : 0;
}

/* One step's failure must not cost the user what the other steps would give. */
static void check(struct job *job, int result, const struct error *error)
{
    if (result < 0)
        job->failed = error_report(error);
}

/* Only the thresholds matter here, and only at the end. A bad file keeps the old ones. */
static void follow_reloads(struct job *job)
{
    struct policy *fresh;
    const struct reloads *reloads = &job->analysis.model.reloads;
    if (reloads->count && reloads->items[reloads->count - 1].accepted &&
        policy_load(&job->options, &fresh, &(struct error){0}) == 0) {
        policy_free(&job->policy);
        job->policy = fresh;
    }
}

static void tell(struct job *job, const struct report *report)
{
    struct error error;
    const struct model *model = report->model;
    bool has_run = model->processes.images.count > 0;
    if (job->options.report)
        check(job, write_report(job->options.report, report, &error), &error);
    if (has_run && !job->options.quiet)
        (job->options.testing ? report_text : report_summary)(stderr, report);
    if (has_run && job->options.output && model_is_complete(model))
        check(job, learned_write(model, &job->options, &error), &error);
}

static int exit_status(const struct job *job, const struct judgement *judgement)
{
    const struct model *model = &job->analysis.model;
    if (job->failed || !model->ended || model->damaged)
        return STATUS_FAILED;
    if (job->options.testing && judgement)
        return judgement->verdict >= job->failing;
    return (int)model->end.exit_status;
}

int main(int argc, char **argv)
{
    static struct job job = {.workspace = {.directory = -1, .lock = -1}};
    const struct model *model = &job.analysis.model;
    struct error error;
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
    if (open_job(&job, argv + (argc > 0), &error) < 0)
        return error_report(&error);

    job.analysis.model.needs.is_wanted = job.options.output;
    analysis_drain(&job.analysis, &job.rings);
    follow_reloads(&job);
    struct changes changes = {0};
    bool keep;
    check(&job, session_end(&job.workspace, !job.options.remove, &changes, &keep, &error), &error);
    job.analysis.model.damaged |= job.failed;
    analysis_add_changes(&job.analysis, &changes);
    if (job.analysis.recording)
        check(&job, recording_finish(job.analysis.recording, &error), &error);

    struct judgement judgement;
    rules_judge(model, job.policy, &judgement);
    struct report report = {model, model_is_complete(model) ? &judgement : NULL,
                            keep ? &job.workspace : NULL};
    tell(&job, &report);
    int status = exit_status(&job, report.judgement);
    judgement_free(&judgement);
    analysis_free(&job.analysis);
    return status;
}
