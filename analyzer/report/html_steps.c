/* The steps of a run, in order. Those that tell the story are in view, and the stretches between
 * them are folded. */
#include "analyzer/report/html_parts.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/strings.h"

enum {
    FIRST_STEPS = 12,
    LAST_STEPS = 3,
    STEPS_OF_A_RULE = 3,
    SHORTEST_FOLD = 4,
    MOST_FOLDED = 1000 /* in all folds together */
};

struct rule_use {
    const char *tone;
    size_t shown;
};

struct story {
    FILE *stream;
    const json_t *steps;
    struct map rules; /* by name, a struct rule_use */
    size_t folded;
};

static void note_rules(struct story *story, const json_t *findings)
{
    for (size_t i = 0; i < json_array_size(findings) && i < HTML_MOST_FINDINGS; i++) {
        const json_t *finding = json_array_get(findings, i);
        struct map_entry *entry = map_add(&story->rules, text_at(finding, "rule"));
        if (!entry->value)
            entry->value = allocate(sizeof(struct rule_use));
        *(struct rule_use *)entry->value = (struct rule_use){.tone = tone_of(finding)};
    }
}

static struct rule_use *rule_of(const struct story *story, const json_t *step)
{
    const struct map_entry *entry = map_find(&story->rules, text_at(step, "rule"));
    return entry ? entry->value : NULL;
}

static void write_step(const struct story *story, size_t index)
{
    const json_t *step = json_array_get(story->steps, index);
    const struct rule_use *rule = rule_of(story, step);
    FILE *stream = story->stream;
    fprintf(stream, "<div class='step%s%s'>", rule ? " flagged " : "", rule ? rule->tone : "");
    html_element(stream, "span class='time'", "%.3f s", number_at(step, "time_s"));
    html_element(stream, "span class='sentence'", "%s", text_at(step, "text"));
    if (text_at(step, "rule")[0])
        html_badge(stream, rule ? rule->tone : "info", text_at(step, "rule"));
    if (integer_at(step, "pid"))
        html_element(stream, "span class='pid'", "pid %lld", integer_at(step, "pid"));
    fputs("</div>\n", stream);
}

static void write_stretch(struct story *story, size_t first, size_t end)
{
    if (end - first < SHORTEST_FOLD) {
        for (size_t i = first; i < end; i++)
            write_step(story, i);
        return;
    }
    size_t shown = 0;
    fprintf(story->stream, "<details><summary>%zu more steps</summary>\n", end - first);
    for (; first + shown < end && shown < HTML_MOST_ROWS && story->folded < MOST_FOLDED; shown++) {
        write_step(story, first + shown);
        story->folded++;
    }
    html_more(story->stream, end - first, shown);
    fputs("</details>\n", story->stream);
}

void html_write_steps(FILE *stream, const json_t *document)
{
    struct story story = {.stream = stream, .steps = json_object_get(document, "steps")};
    size_t count = json_array_size(story.steps), unwritten = 0;
    if (!count)
        return;
    note_rules(&story, json_object_get(document, "findings"));
    fputs("<h3>Steps</h3>\n<div class='steps'>\n", stream);
    for (size_t i = 0; i < count; i++) {
        struct rule_use *rule = rule_of(&story, json_array_get(story.steps, i));
        if ((rule && rule->shown++ < STEPS_OF_A_RULE) || i < FIRST_STEPS ||
            count - i <= LAST_STEPS) {
            write_stretch(&story, unwritten, i);
            write_step(&story, i);
            unwritten = i + 1;
        }
    }
    fputs("</div>\n", stream);
    map_free_with_values(&story.rules);
}
