#include "analyzer/report/html.h"

#include "analyzer/report/html_parts.h"
#include "base/embed.h"
#include "base/json.h"
#include "base/memory.h"

EMBED(html_style_sheet, "analyzer/report/page.css");

enum {
    FULL_SCORE = 100,
    CHAIN_END = 6 /* how much of each end of a long chain is shown */
};

struct verdict_row {
    const char *name, *title, *tone, *advice;
};

static const struct verdict_row verdict_rows[] = {
    {"clean", "Clean", "good",
     "No rule of weight matched in this run. That does not prove the program safe: it could wait, "
     "or notice the sandbox."},
    {"notable", "Notable", "low",
     "Check that the findings are what you expect of this program before you keep its changes."},
    {"suspicious", "Suspicious", "high",
     "Do not run it outside the sandbox, or keep its changes, until you can explain each finding."},
    {"dangerous", "Dangerous", "critical",
     "Do not run it outside the sandbox. If it has run there before, replace the credentials that "
     "it went for, and check the files that it changed."},
};

static const struct verdict_row no_verdict = {
    NULL, "No verdict", "info", "What is shown is only a part of the run. Run it again."};

static const struct verdict_row *verdict_of(const json_t *document)
{
    for (size_t i = 0; i < COUNT_OF(verdict_rows); i++)
        if (text_equal(text_at(document, "verdict"), verdict_rows[i].name))
            return &verdict_rows[i];
    return &no_verdict;
}

static const json_t *gravest_finding(const json_t *document)
{
    return json_array_get(json_object_get(document, "findings"), 0);
}

static void write_head(FILE *stream, const json_t *document)
{
    /* Should any text get through as markup, the policy still lets it neither run nor load. */
    fputs("<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
          "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; "
          "style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'\">\n"
          "<meta name='viewport' content='width=device-width, initial-scale=1'>\n",
          stream);
    auto_free char *command = command_of(json_object_get(document, "command"));
    html_element(stream, "title", "%s: %s", verdict_of(document)->title, command);
    fprintf(stream, "<style>\n%s</style>\n</head>\n", html_style_sheet);
}

static const char *reason_of(const json_t *document)
{
    if (verdict_of(document) == &no_verdict)
        return "The run was not seen to its end.";
    const json_t *finding = gravest_finding(document);
    return finding ? text_at(finding, "summary") : "Nothing that it did matches a rule.";
}

static char *ending_of(const json_t *document)
{
    if (verdict_of(document) == &no_verdict)
        return text_copy("was cut short");
    if (json_is_true(json_object_get(document, "timed_out")))
        return text_copy("timed out");
    return text_format("ended with status %lld", integer_at(document, "exit_code"));
}

static void write_banner(FILE *stream, const json_t *document)
{
    const struct verdict_row *verdict = verdict_of(document);
    fprintf(stream, "<header id='verdict' class='%s'>\n", verdict->tone);
    if (verdict != &no_verdict)
        fprintf(stream, "<p class='total'><b>%lld</b> of %d</p>\n", integer_at(document, "score"),
                FULL_SCORE);
    html_element(stream, "h1", "%s", verdict->title);
    html_element(stream, "p class='reason'", "%s", reason_of(document));

    auto_free char *command = command_of(json_object_get(document, "command"));
    auto_free char *ending = ending_of(document);
    html_element(stream, "code class='command'", "%s", command);
    html_element(stream, "p class='muted'", "It ran for %s as %s, and %s. It started in %s",
                 words_seconds(number_at(document, "duration_s")).text,
                 words_count(count_at(document, "processes"), "process", "processes").text, ending,
                 text_at(document, "directory"));
    fputs("</header>\n", stream);
}

static void write_navigation(FILE *stream, const json_t *document)
{
    static const char *const links[][2] = {
        {"timeline", "Timeline"}, {"processes", "Processes"}, {"files", "Files"},
        {"network", "Network"},   {"denials", "Denials"},     {"resources", "Resources"},
        {"unseen", "Unseen"},     {"next", "What next"},
    };
    fputs("<nav>\n", stream);
    if (gravest_finding(document))
        fputs("<a href='#score'>Score</a>\n", stream);
    for (size_t i = 0; i < COUNT_OF(links); i++)
        fprintf(stream, "<a href='#%s'>%s</a>\n", links[i][0], links[i][1]);
    fputs("</nav>\n", stream);
}

static void write_chain(FILE *stream, const json_t *finding)
{
    const json_t *chain = json_object_get(finding, "chain");
    size_t count = json_array_size(chain);
    if (text_at(finding, "package")[0]) {
        fputs("<p>In the package ", stream);
        html_element(stream, "b", "%s", text_at(finding, "package"));
        fputs("</p>\n", stream);
    }
    fputs("<ol class='chain'>\n", stream);
    for (size_t i = 0; i < count; i++) {
        if (i == CHAIN_END && count > 2 * CHAIN_END + 1) {
            html_element(stream, "li class='muted'", "%zu more programs", count - 2 * CHAIN_END);
            i = count - CHAIN_END;
        }
        fputs("<li>", stream);
        html_code_item(stream, json_array_get(chain, i));
        fputs("</li>\n", stream);
    }
    fputs("</ol>\n", stream);
}

static void write_finding(FILE *stream, const json_t *finding)
{
    fprintf(stream, "<details class='finding %s'><summary>", tone_of(finding));
    html_element(stream, "b class='points'", "+%lld", integer_at(finding, "points"));
    html_element(stream, "span class='sentence'", "%s", text_at(finding, "summary"));
    html_badge(stream, tone_of(finding), text_at(finding, "rule"));
    fputs("</summary><div>\n", stream);
    const char *attack = text_at(finding, "attack");
    html_element(stream, "p class='muted'", "Severity %s; %s%s%s", text_at(finding, "severity"),
                 words_count(integer_at(finding, "matches"), "match", "matches").text,
                 attack[0] ? "; MITRE ATT&CK " : "", attack);
    html_list(stream, "lines", json_object_get(finding, "evidence"), html_code_item);
    write_chain(stream, finding);
    fputs("</div></details>\n", stream);
}

static long long sum_of_points(const json_t *findings)
{
    long long sum = 0;
    for (size_t i = 0; i < json_array_size(findings); i++)
        sum += integer_at(json_array_get(findings, i), "points");
    return sum;
}

static void write_meter(FILE *stream, const json_t *findings)
{
    long long left = FULL_SCORE;
    fputs("<div class='meter'>", stream);
    for (size_t i = 0; i < json_array_size(findings) && left > 0; i++) {
        const json_t *finding = json_array_get(findings, i);
        long long points = integer_at(finding, "points");
        if (points > 0)
            fprintf(stream, "<span class='%s' style='width:%lld%%'>+%lld</span>", tone_of(finding),
                    points < left ? points : left, points);
        left -= points;
    }
    fputs("</div>\n", stream);
}

static void write_score(FILE *stream, const json_t *document)
{
    const json_t *findings = json_object_get(document, "findings");
    size_t count = json_array_size(findings);
    if (!count)
        return;
    html_open_section(stream, "score", "How the score adds up");
    write_meter(stream, findings);
    for (size_t i = 0; i < count && i < HTML_MOST_FINDINGS; i++)
        write_finding(stream, json_array_get(findings, i));
    html_more(stream, count, HTML_MOST_FINDINGS);
    long long sum = sum_of_points(findings);
    html_element(stream, "p class='muted'", "%lld points from %s%s. Each rule counts once.", sum,
                 words_count(count, "rule", "rules").text,
                 sum > FULL_SCORE ? ", of which the score takes 100" : "");
    html_close_section(stream);
}

static void write_who(FILE *stream, const json_t *document)
{
    const json_t *finding = gravest_finding(document);
    if (!count_at(finding, "chain"))
        return;
    html_open_section(stream, "who", "Who did it");
    write_chain(stream, finding);
    html_close_section(stream);
}

static void write_figure(FILE *stream, const char *figure, const char *label)
{
    fputs("<div>", stream);
    html_element(stream, "b", "%s", figure);
    html_element(stream, "span", "%s", label);
    fputs("</div>\n", stream);
}

static void write_hardware(FILE *stream, const json_t *hardware)
{
    const json_t *sufficient = json_object_get(hardware, "sufficient");
    fputs("<p>", stream);
    if (json_is_boolean(sufficient))
        html_badge(stream, json_is_true(sufficient) ? "good" : "low",
                   json_is_true(sufficient) ? "sufficient" : "falls short");
    html_element(stream, "span", "This machine has %s, %s of memory and %s virtualization.",
                 words_count(integer_at(hardware, "cores"), "core", "cores").text,
                 words_size(integer_at(hardware, "memory_bytes")).text,
                 json_is_true(json_object_get(hardware, "virtualization")) ? "hardware"
                                                                           : "no hardware");
    fputs("</p>\n", stream);
    html_list(stream, "notes", json_object_get(hardware, "shortfalls"), html_plain_item);
}

static void write_resources(FILE *stream, const json_t *document)
{
    const json_t *used = json_object_get(document, "resources");
    auto_free char *peak = text_format("%.0f%%", number_at(used, "peak_cpu_percent"));
    html_open_section(stream, "resources", "Resources");
    fputs("<div class='figures'>\n", stream);
    write_figure(stream, words_seconds(number_at(document, "duration_s")).text, "elapsed");
    write_figure(stream, words_seconds(number_at(used, "cpu_s")).text, "of CPU time");
    write_figure(stream, peak, "of a core, at the peak");
    write_figure(stream, words_size(integer_at(used, "peak_memory_bytes")).text,
                 "of memory, at the peak");
    fputs("</div>\n", stream);
    write_hardware(stream, json_object_get(document, "hardware"));
    html_close_section(stream);
}

static void write_reload(FILE *stream, const json_t *reload)
{
    const char *message = text_at(reload, "message");
    html_element(stream, "span", "At %s, a new policy was %s%s%s",
                 words_seconds(number_at(reload, "time_s")).text,
                 json_is_true(json_object_get(reload, "accepted")) ? "accepted" : "rejected",
                 message[0] ? ": " : "", message);
}

static void write_unseen(FILE *stream, const json_t *document)
{
    html_open_section(stream, "unseen", "What was not observed");
    html_list(stream, "notes", json_object_get(document, "unseen"), html_plain_item);
    if (!count_at(document, "unseen"))
        html_element(stream, "p class='muted'", "No gap in the observation is known.");
    if (count_at(document, "notes") || count_at(document, "reloads"))
        html_element(stream, "h3", "Notes");
    html_list(stream, "notes", json_object_get(document, "notes"), html_plain_item);
    html_list(stream, "notes", json_object_get(document, "reloads"), write_reload);
    if (count_at(document, "hidden_variables"))
        html_element(stream, "h3", "Variables that were withheld from it");
    html_list(stream, "words", json_object_get(document, "hidden_variables"), html_code_item);
    html_close_section(stream);
}

static void write_choice(FILE *stream, const char *command, const char *name, const char *effect)
{
    fputs("<dt>", stream);
    html_element(stream, "code", "shadow-os %s -w %s", command, name);
    fputs("</dt>", stream);
    html_element(stream, "dd", "%s", effect);
}

static void write_choices(FILE *stream, const json_t *document)
{
    const json_t *workspace = json_object_get(document, "workspace");
    const char *name = text_at(workspace, "name");
    fputs("<dl class='choices'>\n", stream);
    write_choice(stream, "diff", name, "Look through its changes.");
    write_choice(stream, "discard", name, "Throw them away.");
    if (text_equal(text_at(document, "verdict"), "dangerous"))
        write_choice(stream, "commit --force", name, "Apply them in spite of the verdict.");
    else
        write_choice(stream, "commit", name, "Apply them to your files.");
    fputs("</dl>\n", stream);
    html_element(stream, "p class='muted'", "They are stored in %s", text_at(workspace, "stored"));
}

static void write_next(FILE *stream, const json_t *document)
{
    html_open_section(stream, "next", "What to do next");
    html_element(stream, "p", "%s", verdict_of(document)->advice);
    if (json_is_object(json_object_get(document, "workspace")))
        write_choices(stream, document);
    else
        html_element(stream, "p class='muted'", "No changes were kept.");
    html_close_section(stream);
}

void html_write(FILE *stream, json_t *document)
{
    write_head(stream, document);
    fputs("<body>\n<main>\n", stream);
    write_banner(stream, document);
    write_navigation(stream, document);
    write_score(stream, document);
    write_who(stream, document);
    html_write_processes(stream, document);
    html_write_access(stream, document);
    write_resources(stream, document);
    write_unseen(stream, document);
    write_next(stream, document);
    fputs("<footer>shadow-os " VERSION "</footer>\n</main>\n</body>\n</html>\n", stream);
}
