#include "analyzer/report/phrases.h"
#include "base/escape.h"
#include "base/memory.h"

#define PREFIX "shadow-os: "

enum {
    FOLD_ABOVE = 3,
    CHANGE_LINES = 8,
    DENIAL_LINES = 8,
    NAMES_SHOWN = 3
};

/* We cannot see which variables a program reads, so they are named only when it has failed. */
static void phrase_variables(const struct model *model, struct strings *lines)
{
    const struct strings *hidden = &model->hidden_variables;
    if (!hidden->count || model->end.reason != END_EXITED || model->end.exit_status == 0)
        return;
    struct strings first = {hidden->items,
                            hidden->count < NAMES_SHOWN ? hidden->count : NAMES_SHOWN};
    auto_free char *names = strings_join(&first, ", ");
    strings_take(lines, text_format("the program did not get %s%s; --keep-env NAME passes one on",
                                    names, hidden->count > first.count ? " and more" : ""));
}

void report_summary(FILE *stream, const struct report *report)
{
    const struct model *model = report->model;
    auto_strings struct strings notes = {0}, failures = {0}, denials = {0}, changes = {0};
    phrase_notes(model, &notes);
    phrase_variables(model, &notes);
    phrase_denials(model, &denials);
    phrase_changes(model, FOLD_ABOVE, &changes);
    auto_free char *verdict = phrase_verdict(report);
    if (report->judgement && report->judgement->verdict >= VERDICT_SUSPICIOUS)
        print_lines(stream, PREFIX, &(struct strings){&verdict, 1}, 1);
    print_lines(stream, PREFIX, &model->gaps, NAMES_SHOWN);
    print_lines(stream, PREFIX, &notes, notes.count);
    phrase_failures(report, &failures);
    if (failures.count)
        print_line(stream, PREFIX "its last errors, the latest first:");
    print_lines(stream, "  ", &failures, failures.count);
    if (denials.count)
        print_line(stream, PREFIX "the sandbox stood in the way:");
    print_lines(stream, "  ", &denials, DENIAL_LINES);

    auto_free char *tally = changes_tally(&model->changes);
    if (report->is_in_dashboard)
        return;
    if (model->workspace) {
        auto_free char *next = phrase_next_steps(model);
        print_line(stream, PREFIX "%s, stored in %s", tally, model->stored);
        print_lines(stream, "  ", &changes, CHANGE_LINES);
        print_line(stream, PREFIX "next: %s", next);
    } else if (!model->is_unconfined) {
        print_line(stream, PREFIX "%s%s", tally, changes.count ? ", all discarded" : "");
        print_lines(stream, "  ", &changes, CHANGE_LINES);
    }
}
