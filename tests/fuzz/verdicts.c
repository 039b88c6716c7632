/* A libFuzzer target for the search for decoys, the patterns and the parser of rules. */
#include <fnmatch.h>

#include "analyzer/collect/marks.h"
#include "base/json.h"
#include "base/memory.h"
#include "policy/pattern.h"
#include "policy/rules.h"
#include "tests/fuzz/fuzz.h"

#define KEY "q7Lm2VxR9bTz4KwC"

static void count_find(void *finds, const char *name, const char *encoding)
{
    (void)name, (void)encoding;
    ++*(int *)finds;
}

/* Whatever stands before a decoy, it is found, and once. This one is in base64. */
static void check_search(struct bytes input)
{
    static struct marks marks;
    if (!marks.count) {
        marks_add(&marks, "key", KEY);
        marks_seal(&marks);
    }
    auto_buffer struct buffer data = {0};
    buffer_add(&data, input);
    buffer_add(&data, bytes_of("cTdMbTJWeFI5YlR6NEt3Qw=="));
    int finds = 0;
    if (marks_search(&marks, buffer_bytes(&data), count_find, &finds) && finds != 1)
        abort();
}

static void check_pattern(struct bytes input)
{
    auto_free char *pattern = bytes_copy(bytes_take(&input, bytes_take_number(&input, 1) % 16));
    auto_free char *text = bytes_copy(input);
    bool matches = pattern_matches(pattern, text);
    if (!strpbrk(pattern, "?[") && matches != (fnmatch(pattern, text, FNM_NOESCAPE) == 0))
        abort();
}

static void check_rules(const char *front, struct bytes input, const char *back)
{
    auto_free char *text = text_format("%s%.*s%s", front, (int)input.size, input.data, back);
    auto_json json_t *list = json_loads(text, 0, NULL);
    CLEANUP(rules_free) struct rules rules = {0};
    struct error error;
    if (rules_add(&rules, list, &error) == 0)
        rules_check_names(&rules, &(struct strings){0}, &error);
    for (size_t i = 0; i < rules.count; i++)
        if (!rules.items[i].when.count || rules.items[i].points > 100 || !rules.items[i].count)
            abort();
}

/* The input is also tried inside a good rule, so that a run with no corpus gets there at once. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes input = {(const char *)data, size};
    check_search(input);
    check_pattern(input);
    check_rules("[", input, "]");
    check_rules(
        "[{\"name\":\"a\",\"severity\":\"low\",\"summary\":\"b\",\"when\":{\"event\":\"read\"",
        input, "}}]");
    return 0;
}
