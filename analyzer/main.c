/* shadow-analyzer: turns one run's records into its summary and its report, and settles the
 * workspace. Its exit status is the run's. */
#include "analyzer/analysis.h"
#include "analyzer/confine.h"
#include "analyzer/replay.h"
#include "analyzer/report/learned.h"
#include "workspace/session.h"

struct job {
    struct options options;
    enum verdict failing;
    struct rings rings;
    struct workspace workspace;
    struct analysis analysis;
    bool failed;
};

static int open_job(struct job *job, struct error *error)
{
    const struct options *options = &job->options;
    if (!options->ring_fd)
        return error_set(error, "shadow-analyzer is started by shadow-os; see `shadow-os --help`");
    job->analysis.options = options;
    job->analysis.tracer = option_descriptor(options->control_fd);
    if (policy_load(options, &job->analysis.policy, error) < 0 ||
        policy_failing_verdict(options, &job->failing, error) < 0 ||
        rings_attach(&job->rings, option_descriptor(options->ring_fd),
                     option_descriptor(options->gateway_ring_fd), error) < 0 ||
        (options->workspace_fd &&
         workspace_join(&job->workspace, option_descriptor(options->workspace_fd), error) < 0))
        return -1;
    job->analysis.viewers =
        (struct viewers){&job->analysis.model, job->analysis.tracer, -1, {.is_live = true}};
    if (options->workspace_fd)
        viewers_listen(&job->analysis.viewers, &job->workspace);
    viewers_add(&job->analysis.viewers, option_descriptor(options->viewer_fd));
    if (analysis_open(&job->analysis, options->workspace_fd ? job->workspace.name : "", error) < 0)
        return -1;
    return confine_analyzer(&job->options, options->workspace_fd ? &job->workspace : NULL, error);
}

/* One step's failure must not cost the user what the other steps would give. */
static void check(struct job *job, int result, const struct error *error)
{
    if (result < 0)
        job->failed = error_report(error);
}

static void settle(struct job *job)
{
    struct error error;
    struct changes changes = {0};
    bool keep;
    enum retention retention = job->options.remove                           ? RETAIN_NEVER
                               : job->options.keep || job->options.at_prompt ? RETAIN_ALWAYS
                                                                             : RETAIN_IF_USEFUL;
    int result = session_collect(&job->workspace, &changes, &error);
    analysis_scan_changes(&job->analysis, &job->workspace, &changes);
    check(job, session_end(&job->workspace, result, retention, &changes, &keep, &error), &error);
    job->analysis.model.damaged |= job->failed;
    analysis_add_changes(&job->analysis, &changes);
    model_finish(&job->analysis.model);
    if (!keep)
        return;
    auto_free char *stored = workspace_stored_path(&job->workspace, "");
    analysis_add(
        &job->analysis,
        &(struct record){RECORD_KEPT, .kept = {bytes_of(job->workspace.name), bytes_of(stored)}});
    if (!job->failed && judge_verdict(&job->analysis.model.judge) == VERDICT_DANGEROUS)
        check(job, session_mark_dangerous(&job->workspace, &error), &error);
}

static void tell(struct job *job, const struct report *report)
{
    struct error error;
    const struct model *model = report->model;
    bool has_run = model->processes.images.count > 0;
    check(job, audit_finish(&job->analysis.audit, report, &error), &error);
    if (job->options.report)
        check(job, report_write(job->options.report, report, &error), &error);
    if (has_run && !job->options.quiet)
        (job->options.testing ? report_text : report_summary)(stderr, report);
    /* The report is what `test` is for. There is nowhere left to say that it was lost. */
    job->failed |= job->options.testing && (fflush(stderr) != 0 || ferror(stderr));
    if (has_run && job->options.learning && model_is_complete(model))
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

static int check_rules(char **paths, size_t count)
{
    struct error error;
    struct YR_RULES *rules;
    if (signatures_compile(&(struct strings){paths, count}, &rules, &error) < 0)
        return error_report(&error);
    signatures_free(rules);
    return 0;
}

int main(int argc, char **argv)
{
    static struct job job = {.workspace = {.directory = -1, .lock = -1}};
    struct model *model = &job.analysis.model;
    struct error error;
    char **operands = argv + (argc > 0);
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
    if (options_parse(&job.options, &operands, &error) < 0)
        return error_report(&error);
    if (job.options.check_rules)
        return check_rules(operands, argv + argc - operands);
    if (job.options.replay && !job.options.ring_fd)
        return confine_analyzer(&job.options, NULL, &error) < 0 ? error_report(&error)
                                                                : replay_run(&job.options);
    if (open_job(&job, &error) < 0)
        return error_report(&error);

    analysis_drain(&job.analysis, &job.rings);
    if (job.options.workspace_fd) {
        settle(&job);
    } else {
        analysis_scan_changes(&job.analysis, NULL, NULL);
        model_finish(model);
    }
    if (job.analysis.recording)
        check(&job, recording_finish(job.analysis.recording, &error), &error);
    struct judgement judgement = judge_conclude(&model->judge);
    struct report report = {model, job.analysis.policy,
                            model_is_complete(model) ? &judgement : NULL,
                            job.options.keep || job.options.at_prompt};
    tell(&job, &report);
    viewers_close(&job.analysis.viewers);
    int status = exit_status(&job, report.judgement);
    free(judgement.items);
    analysis_free(&job.analysis);
    return status;
}
