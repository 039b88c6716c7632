#include "policy/rules.h"

#include <fnmatch.h>

#include "base/json.h"
#include "policy/pattern.h"
#include "tests/unit/unit.h"

#define auto_rules CLEANUP(rules_free)

#define HEAD "'name': 'mine', 'severity': 'low', 'summary': 'It did'"
#define WHEN "'when': {'event': 'read'}"

/* Takes the inside of one rule, with single quotes for double ones. */
static int add(struct rules *rules, const char *inside, struct error *error)
{
    auto_free char *text = text_format("[{%s}]", inside);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    auto_json json_t *list = json_loads(text, 0, NULL);
    assert_non_null(list);
    return rules_add(rules, list, error);
}

static bool matches_in(const char *home, const char *pattern, const char *text)
{
    auto_strings struct strings patterns = {0};
    strings_add(&patterns, "never");
    strings_add(&patterns, pattern);
    return patterns_match(&patterns, home, text);
}

TEST(random_patterns_match_as_fnmatch_says)
{
    static const char *const pieces[] = {"a", "b", "ab", "/", ".", "\n", "*", "*"};
    for (int round = 0; round < 100000; round++) {
        char pattern[8], text[10];
        random_text(pattern, sizeof pattern, pieces, COUNT_OF(pieces));
        random_text(text, sizeof text, pieces, COUNT_OF(pieces) - 1);
        if (pattern_matches(pattern, text) != (fnmatch(pattern, text, 0) == 0))
            fail_msg("\"%s\" against \"%s\"", pattern, text);
    }
}

TEST(only_the_star_is_special)
{
    assert_true(pattern_matches("[a]?\\*", "[a]?\\ and more"));
    assert_false(pattern_matches("[a]", "a"));
    assert_false(pattern_matches("?", "a"));
    assert_false(pattern_matches("A", "a"));
}

/* A matcher that backtracks would never finish this. */
TEST(many_stars_meet_a_long_text)
{
    enum {
        LENGTH = 1 << 20
    };
    auto_free char *text = memset(allocate(LENGTH + 1), 'a', LENGTH);
    assert_false(pattern_matches("*a*a*a*a*a*a*a*a*b*", text));
    assert_true(pattern_matches("*a*a*a*a*a*a*a*a*a", text));
}

TEST(a_tilde_is_the_home_taken_literally)
{
    assert_true(matches_in("/home/ann", "~/a/*", "/home/ann/a/b/c"));
    assert_true(matches_in("/home/ann", "~", "/home/ann"));
    assert_true(matches_in("/", "~/a", "/a"));
    assert_true(matches_in("/home/ann", "*~", "backup~"));
    assert_false(matches_in("/home/ann", "~*", "/home/anna/a"));
    assert_false(matches_in("/home/*", "~/a", "/home/ann/a"));
    assert_false(matches_in(NULL, "~/a", "/a"));
}

TEST(a_rule_has_its_defaults_and_replaces_its_namesake)
{
    auto_rules struct rules rules = {0};
    struct error error;
    assert_int_equal(add(&rules, HEAD ", " WHEN, &error), 0);
    assert_int_equal(rules.items[0].points, 10);
    assert_int_equal(rules.items[0].count, 1);
    assert_null(rules.items[0].attack);

    const char *full = HEAD ", 'points': 0, 'count': 1000, 'after': 'mine', 'unless': {'tags': "
                            "['own', 'executed']}, 'when': [{'event': ['exec', 'gap'], 'target': "
                            "['a', 'b']}, {'event': 'read'}]";
    assert_int_equal(add(&rules, full, &error), 0);
    assert_int_equal(rules.count, 1);
    const struct rule *rule = rules_find(&rules, "mine");
    assert_int_equal(rule->points, 0);
    assert_int_equal(rule->when.count, 2);
    assert_int_equal(rule->when.items[0].events, 1 << EVENT_EXEC | 1 << EVENT_GAP);
    assert_strings(&rule->when.items[0].target, "a|b");
    assert_int_equal(rule->unless.items[0].tags, TAG_OWN | TAG_EXECUTED);
    assert_strings(&rule->after, "mine");
}

TEST(a_bad_rule_is_explained_and_not_added)
{
    static const char *const cases[][2] = {
        {"", "rule 1: needs a \"name\""},
        {"'name': 'yara:x'", "letters"},
        {"'name': 'mine', 'summary': ''", "summary"},
        {"'name': 'mine', 'summary': 'It did', " WHEN, "severity"},
        {HEAD, "needs \"when\""},
        {HEAD ", 'when': []", "needs \"when\""},
        {HEAD ", 'when': 'read'", "object"},
        {HEAD ", 'when': {}", "needs \"event\""},
        {HEAD ", 'when': {'event': []}", "empty"},
        {HEAD ", 'when': {'event': 'read', 'programme': 'a'}", "nearest is \"program\""},
        {HEAD ", 'when': {'event': 'read', 'target': ['a', null]}", "target: must be a string"},
        {HEAD ", " WHEN ", 'unless': {'tags': 'mine'}", "unless: tags"},
        {HEAD ", " WHEN ", 'points': -1", "points"},
        {HEAD ", " WHEN ", 'points': 1.5", "points"},
        {HEAD ", " WHEN ", 'count': 0", "count"},
        {HEAD ", " WHEN ", 'count': 4294967297", "count"},
        {HEAD ", " WHEN ", 'attack': 1005", "attack"},
        {HEAD ", " WHEN ", 'after': 1", "after"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        auto_rules struct rules rules = {0};
        struct error error;
        assert_int_equal(add(&rules, cases[i][0], &error), -1);
        assert_contains(error.message, cases[i][1]);
        assert_int_equal(rules.count, 0);
    }
}

TEST(each_built_in_rule_has_a_technique_and_refers_to_rules_that_exist)
{
    auto_rules struct rules rules = {0};
    struct error error;
    rules_add_built_in(&rules);
    assert_true(rules.count >= 40);
    assert_int_equal(rules_check_names(&rules, &(struct strings){0}, &error), 0);
    for (const struct rule *rule = rules.items; rule < rules.items + rules.count; rule++)
        if (!rule->attack || fnmatch("T1[0-9][0-9][0-9]*", rule->attack, 0))
            fail_msg("%s has no technique", rule->name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_patterns_match_as_fnmatch_says),
        cmocka_unit_test(only_the_star_is_special),
        cmocka_unit_test(many_stars_meet_a_long_text),
        cmocka_unit_test(a_tilde_is_the_home_taken_literally),
        cmocka_unit_test(a_rule_has_its_defaults_and_replaces_its_namesake),
        cmocka_unit_test(a_bad_rule_is_explained_and_not_added),
        cmocka_unit_test(each_built_in_rule_has_a_technique_and_refers_to_rules_that_exist),
    };
    return cmocka_run_group_tests_name("rules", tests, NULL, NULL);
}
