#include <ctype.h>
#include <inttypes.h>

#include "analyzer/report/phrases.h"
#include "base/escape.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/words.h"

enum {
    FOLD_ABOVE = 5,
    SECTION_LINES = 10,
    READ_LINES = 5,
    COMMAND_WIDTH = 100,
    DEEPEST_INDENT = 8
};

/* Every program reads its libraries and its locale; that is not news. */
static const char *const routine_directories[] = {"/usr",  "/lib", "/lib64", "/bin", "/sbin",
                                                  "/proc", "/sys", "/dev",   "/etc"};

static void print_section(FILE *stream, const char *title, const struct strings *lines, size_t most)
{
    if (!lines->count)
        return;
    fputc('\n', stream);
    print_line(stream, "%s", title);
    print_lines(stream, "  ", lines, most);
}

static char *brief_command(const struct strings *argv)
{
    auto_free char *command = strings_as_command(argv);
    return text_format("%.*s%s", COMMAND_WIDTH, command,
                       strlen(command) > COMMAND_WIDTH ? "..." : "");
}

static void print_verdict(FILE *stream, const struct report *report)
{
    const struct judgement *judgement = report->judgement;
    auto_free char *command = brief_command(&report->model->command);
    if (!judgement) {
        print_line(stream, "No verdict on `%s`: the run was not seen to its end.", command);
        return;
    }
    print_line(stream, "Verdict on `%s`: %s (score %d of 100)", command,
               verdict_names[judgement->verdict], judgement->score);
    auto_strings struct strings lines = {0};
    for (size_t i = 0; i < judgement->count; i++)
        strings_take(&lines, text_format("+%d  %s", judgement->items[i].rule->points,
                                         judgement->items[i].summary));
    if (!lines.count)
        strings_add(&lines, "Nothing that it did matches a rule.");
    print_lines(stream, "  ", &lines, lines.count);
}

static void print_overview(FILE *stream, const struct model *model)
{
    auto_free char *ending =
        model->ended && model->end.reason == END_EXITED
            ? text_format("exited with status %" PRId64, model->end.exit_status)
            : text_copy("was ended");
    fputc('\n', stream);
    print_line(stream, "It ran for %s as %s, and %s.", words_duration(model->duration).text,
               words_count(model->processes.count, "process", "processes").text, ending);
    print_line(stream, "At its peak it used %s of memory and %" PRId64 "%% of a core.",
               words_size(model->peak_memory_bytes).text, model->peak_cpu_percent);
}

static void print_programs(FILE *stream, const struct model *model)
{
    auto_strings struct strings lines = {0};
    for (size_t i = 0; i < model->processes.images.count; i++) {
        const struct image *image = model->processes.images.items[i];
        int depth = 0;
        for (const struct image *up = image->previous; up && depth < DEEPEST_INDENT;
             up = up->previous)
            depth++;
        auto_free char *command = i < SECTION_LINES ? brief_command(&image->argv) : text_copy("");
        strings_take(&lines, text_format("%*s%s", 2 * depth, "", command));
    }
    print_section(stream, "It ran these programs:", &lines, SECTION_LINES);
}

static bool is_routine(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(routine_directories); i++)
        if (path_is_within(path, routine_directories[i]))
            return true;
    return false;
}

static void print_reads(FILE *stream, const struct model *model)
{
    auto_strings struct strings lines = {0};
    MAP_FOREACH(entry, &model->read)
        if (!is_routine(entry->key))
            strings_add(&lines, entry->key);
    auto_free char *title =
        text_format("It read %s, these among them outside the system's folders:",
                    words_count(model->read.count, "file", "files").text);
    print_section(stream, title, &lines, READ_LINES);
}

static void print_changes(FILE *stream, const struct report *report)
{
    auto_strings struct strings lines = {0};
    phrase_changes(report->model, FOLD_ABOVE, &lines);
    auto_free char *tally = changes_tally(&report->model->changes);
    auto_free char *title = text_format("It changed files in its own copy, not yours (%s):", tally);
    print_section(stream, title, &lines, SECTION_LINES);
    if (!lines.count)
        fprintf(stream, "\nIt changed no files%s.\n",
                report->model->shared.count ? " but shared ones" : "");
}

void report_text(FILE *stream, const struct report *report)
{
    const struct model *model = report->model;
    auto_strings struct strings denials = {0}, notes = {0}, connections = {0};
    phrase_connections(model, &connections);
    phrase_denials(model, &denials);
    phrase_notes(model, &notes);

    print_verdict(stream, report);
    print_overview(stream, model);
    print_programs(stream, model);
    print_reads(stream, model);
    print_changes(stream, report);
    print_section(stream, "It used the network:", &connections, READ_LINES);
    print_section(stream, "The sandbox stood in its way:", &denials, SECTION_LINES);
    print_section(stream, "Also:", &notes, notes.count);
    if (report->workspace) {
        auto_free char *stored = workspace_stored_path(report->workspace, "");
        auto_free char *next = phrase_next_steps(report->workspace);
        fputc('\n', stream);
        print_line(stream, "Its changes are stored in %s", stored);
        print_line(stream, "%c%s", toupper((unsigned char)next[0]), next + 1);
    }
}
