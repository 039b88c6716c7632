#include "analyzer/judge/fact.h"

#include "base/memory.h"
#include "base/path.h"
#include "policy/pattern.h"

enum {
    ANCESTORS_SEARCHED = 64,
    COMMAND_SHOWN = 200,
};

char *fact_describe(const struct fact *fact)
{
    bool is_command = fact->event == EVENT_EXEC && fact->image && !(fact->tags & TAG_FAILED);
    const struct image *doer = is_command ? fact->image->previous : fact->image;
    bool has_detail = fact->detail && fact->detail[0];
    const char *before = fact->event == EVENT_DECOY          ? " to "
                         : fact->event == EVENT_DOWNLOAD_RUN ? " (fetched by "
                                                             : " (";
    auto_free char *what =
        is_command && !text_starts_with(fact->target, "/memfd:")
            ? text_format("%.*s%s", COMMAND_SHOWN, fact->image->command,
                          strlen(fact->image->command) > COMMAND_SHOWN ? "..." : "")
            : text_format("%s%s%.*s%s", fact->target, has_detail ? before : "", COMMAND_SHOWN,
                          has_detail ? fact->detail : "",
                          has_detail && fact->event != EVENT_DECOY ? ")" : "");
    return doer ? text_format("%s, by %s", what, doer->name) : take_pointer(&what);
}

static bool is_named(const struct image *image, const struct strings *patterns)
{
    return image && (patterns_match(patterns, NULL, image->name) ||
                     patterns_match(patterns, NULL, path_name(image->exe)));
}

static bool descends_from(const struct image *image, const struct strings *patterns)
{
    for (int i = 0; image && i < ANCESTORS_SEARCHED; i++)
        if (is_named(image = image->previous, patterns))
            return true;
    return false;
}

static bool has_target(const struct fact *fact, const struct condition *condition, const char *home)
{
    size_t length = strlen(fact->target);
    return isset(condition->endings, (uint8_t)fact->target[length - !!length]) &&
           patterns_match(&condition->target, home, fact->target);
}

/* An exec that failed is still its caller's image. */
static bool has_failed_to_start(const struct fact *fact)
{
    return fact->event == EVENT_EXEC && (fact->tags & TAG_FAILED);
}

static bool has_program(const struct fact *fact, const struct strings *patterns)
{
    return has_failed_to_start(fact) ? patterns_match(patterns, NULL, path_name(fact->target))
                                     : is_named(fact->image, patterns);
}

static bool has_command(const struct fact *fact, const struct strings *patterns)
{
    return fact->image && !has_failed_to_start(fact) &&
           patterns_match(patterns, NULL, fact->image->command);
}

static bool holds(const struct fact *fact, const struct condition *condition, const char *home)
{
    return (condition->events >> fact->event & 1) &&
           (fact->tags & condition->tags) == condition->tags &&
           (!condition->detail.count ||
            patterns_match(&condition->detail, home, fact->detail ? fact->detail : "")) &&
           (!condition->target.count || has_target(fact, condition, home)) &&
           (!condition->program.count || has_program(fact, &condition->program)) &&
           (!condition->command.count || has_command(fact, &condition->command)) &&
           (!condition->ancestor.count || descends_from(fact->image, &condition->ancestor));
}

bool fact_meets(const struct fact *fact, const struct conditions *conditions, const char *home)
{
    for (size_t i = 0; i < conditions->count; i++)
        if (holds(fact, &conditions->items[i], home))
            return true;
    return false;
}
