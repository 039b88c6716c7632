/* A libFuzzer target for command lines, a word to a line: ours, with its policy keys and -e lists,
 * and an interpreter's. */
#include "base/interpreter.h"
#include "policy/tracing.h"
#include "tests/fuzz/fuzz.h"

/* The processes that shadow-os starts read just what it has read. */
static void check_handed_on(const struct options *options)
{
    auto_strings struct strings first = {0}, second = {0};
    CLEANUP(options_free) struct options again = {0};
    options_hand_on(options, SCOPE_ANY, &first);
    if (!first.count)
        return;
    char **rest = first.items;
    int result = options_parse(&again, &rest, &(struct error){0});
    options_hand_on(&again, SCOPE_ANY, &second);
    assert(result == 0 && !*rest && second.count == first.count);
    for (size_t i = 0; i < first.count; i++)
        assert(text_equal(first.items[i], second.items[i]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    auto_strings struct strings words = {0};
    enter_scratch();
    split_lines((struct bytes){(const char *)data, size}, &words);
    struct script script = interpreter_find_script(words.items[0], &words);
    assert(!script.name == (script.source != SCRIPT_FILE && script.source != SCRIPT_MODULE));

    CLEANUP(options_free) struct options options = {0};
    auto_policy struct policy *policy = NULL;
    struct error error;
    char **rest = words.items;
    if (options_parse(&options, &rest, &error) < 0)
        return 0;
    check_handed_on(&options);
    options_check(&options, SCOPE_RUN, "run", &error);
    tracing_read(&(struct tracing){0}, &options, &error);
    policy_failing_verdict(&options, &(enum verdict){0}, &error);
    if (!options_count(&options, "config")) /* which could name any file on the host */
        policy_load(&options, &policy, &error);
    return 0;
}
