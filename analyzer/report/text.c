#include <ctype.h>
#include <inttypes.h>

#include "analyzer/report/phrases.h"
#include "base/clock.h"
#include "base/escape.h"
#include "base/memory.h"
#include "base/words.h"

enum {
    SCREEN_LINES = 24,
    FOLD_ABOVE = 3,
    LINE_WIDTH = 200,
    CHAIN_SHOWN = 5,
};

struct section {
    const char *label;
    void (*phrase)(const struct report *report, struct strings *lines);
    int weight; /* its share of the screen */
    struct strings lines;
    size_t shown;
};

static void phrase_why(const struct report *report, struct strings *lines)
{
    const struct judgement *judgement = report->judgement;
    for (size_t i = 0; judgement && i < judgement->count; i++) {
        const struct finding *finding = judgement->items[i];
        auto_free char *summary = finding_summary(finding);
        strings_take(lines, text_format("%+3d %s: %s", finding->points, finding->name, summary));
    }
}

static void phrase_who(const struct report *report, struct strings *lines)
{
    const struct judgement *judgement = report->judgement;
    const struct image *image = NULL;
    for (size_t i = 0; judgement && !image && i < judgement->count; i++)
        image = judgement->items[i]->image;
    auto_strings struct strings chain = {0};
    auto_free char *package = image_package(image);
    image_list_chain(image, CHAIN_SHOWN, LINE_WIDTH / CHAIN_SHOWN, &chain);
    auto_free char *joined = strings_join(&chain, " > ");
    if (image)
        strings_take(lines, text_format("%s%s%s%s", package ? "package " : "",
                                        package ? package : "", package ? ": " : "", joined));
}

static bool is_grave(const struct step *step)
{
    return step->finding && step->finding->counts && step->finding->severity > SEVERITY_INFO;
}

/* When there is room for only some, those that matched a rule come before the rest. */
static void phrase_steps(const struct report *report, size_t room, struct strings *lines)
{
    const struct judge *judge = &report->model->judge;
    size_t grave = 0;
    for (size_t i = 0; i < judge->steps.count; i++)
        grave += is_grave(&judge->steps.items[i]);
    size_t plain = room > grave ? room - grave : 0;
    for (size_t i = 0; i < judge->steps.count && lines->count < room; i++) {
        const struct step *step = &judge->steps.items[i];
        if (step->finding ? !is_grave(step) : !plain)
            continue;
        auto_free char *text = phrase_step(step);
        plain -= !step->finding;
        strings_take(lines, text_format("%6.2f s  %s", (double)step->time / SECOND, text));
    }
}

static void phrase_all_steps(const struct report *report, struct strings *lines)
{
    phrase_steps(report, SCREEN_LINES, lines);
}

static void phrase_files(const struct report *report, struct strings *lines)
{
    const struct model *model = report->model;
    auto_strings struct strings own = {0};
    auto_free char *tally = changes_tally(&model->changes);
    strings_take(lines,
                 text_format("%zu read, %zu denied, %s opened; redirected to its own copy: %s",
                             model->read.count, model->denied.count,
                             words_count(model->decoys_read.count, "decoy", "decoys").text, tally));
    MAP_FOREACH(entry, &model->read)
        if (!is_routine_read(entry->key) && own.count < SCREEN_LINES)
            strings_add(&own, entry->key);
    auto_free char *joined = strings_join(&own, ", ");
    if (own.count)
        strings_take(lines, text_format("it read %s", joined));
}

static void phrase_changed(const struct report *report, struct strings *lines)
{
    phrase_changes(report->model, FOLD_ABOVE, lines);
}

static void phrase_network(const struct report *report, struct strings *lines)
{
    phrase_connections(report->model, lines);
}

static void phrase_refused(const struct report *report, struct strings *lines)
{
    phrase_denials(report->model, lines);
}

static void phrase_used(const struct report *report, struct strings *lines)
{
    const struct model *model = report->model;
    auto_strings struct strings shortfalls = {0};
    phrase_shortfalls(report, &shortfalls);
    auto_free char *lacks = strings_join(&shortfalls, ", ");
    auto_free char *ending = model->ended && model->end.reason == END_EXITED
                                 ? text_format("exit status %" PRId64, model->end.exit_status)
                                 : text_copy("ended by shadow-os");
    strings_take(
        lines, text_format("%s, %s, %s; peak memory %s, peak CPU %" PRId64 "%%; hardware %s%s",
                           words_duration(model->duration).text,
                           words_count(model->processes.count, "process", "processes").text, ending,
                           words_size(model->peak_memory_bytes).text, model->peak_cpu_percent,
                           shortfalls.count ? "falls short: " : "is sufficient", lacks));
}

static void phrase_also(const struct report *report, struct strings *lines)
{
    phrase_notes(report->model, lines);
}

static void phrase_next(const struct report *report, struct strings *lines)
{
    bool is_bad = report->judgement && report->judgement->verdict >= VERDICT_SUSPICIOUS;
    const char *advice = is_bad ? "do not run it outside; " : "";
    if (!report->model->workspace) {
        strings_take(
            lines, text_format("%snothing was kept; --report FILE.html shows everything", advice));
        return;
    }
    auto_free char *next = phrase_next_steps(report->model);
    strings_take(lines, text_format("%s%s", advice, next));
    strings_take(lines, text_format("its changes are stored in %s", report->model->stored));
}

/* Each section gets a line, and then more in turn, by weight, for as long as there is room. */
static void share_screen(struct section *sections, size_t count, size_t room)
{
    for (bool is_first = true, has_grown = true; has_grown; is_first = false) {
        has_grown = false;
        for (struct section *section = sections; section < sections + count; section++)
            for (int i = 0; i < (is_first ? 1 : section->weight) && room &&
                            section->shown < section->lines.count;
                 i++) {
                section->shown++;
                room--;
                has_grown = true;
            }
    }
}

static void print_section(FILE *stream, const struct section *section)
{
    for (size_t i = 0; i < section->shown; i++) {
        const char *line = section->lines.items[i];
        size_t left = i + 1 == section->shown ? section->lines.count - section->shown : 0;
        auto_free char *more = left ? text_format(" [and %zu more]", left) : text_copy("");
        print_line(stream, "%-8s %.*s%s%s", i ? "" : section->label, LINE_WIDTH, line,
                   strlen(line) > LINE_WIDTH ? "..." : "", more);
    }
}

void report_text(FILE *stream, const struct report *report)
{
    struct section sections[] = {
        {"Why", phrase_why, 3},         {"Who", phrase_who, 1},
        {"Steps", phrase_all_steps, 2}, {"Files", phrase_files, 1},
        {"Changed", phrase_changed, 2}, {"Network", phrase_network, 1},
        {"Refused", phrase_refused, 1}, {"Errors", phrase_failures, 1},
        {"Used", phrase_used, 1},       {"Also", phrase_also, 1},
        {"Unseen", phrase_unseen, 1},   {"Next", phrase_next, 1},
    };
    auto_free char *verdict = phrase_verdict(report);
    print_line(stream, "%c%.*s", toupper((unsigned char)verdict[0]), 2 * LINE_WIDTH, verdict + 1);
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        sections[i].phrase(report, &sections[i].lines);
    /* The last has two lines, whatever else there is. */
    share_screen(sections, COUNT_OF(sections) - 1, SCREEN_LINES - 3);
    sections[COUNT_OF(sections) - 1].shown = sections[COUNT_OF(sections) - 1].lines.count;
    for (struct section *section = sections; section < sections + COUNT_OF(sections); section++) {
        if (section->phrase == phrase_all_steps) {
            strings_free(&section->lines);
            phrase_steps(report, section->shown, &section->lines);
        }
        print_section(stream, section);
        strings_free(&section->lines);
    }
}
