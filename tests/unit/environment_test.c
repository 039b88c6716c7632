#include "tracer/sandbox/environment.h"

#include "tests/unit/unit.h"

/* Filters variables with nothing to keep, and gives one side of the result. */
static char *filtered(char **variables, bool hidden)
{
    CLEANUP(environment_free) struct environment environment = {0};
    environment_filter(&environment, variables, &(struct strings){0}, NULL);
    return strings_join(hidden ? &environment.hidden : &environment.kept, "|");
}

#define assert_all_hidden(...) assert_new_string(filtered(WORDS(__VA_ARGS__), false), "")
#define assert_all_kept(...) assert_new_string(filtered(WORDS(__VA_ARGS__), true), "")

TEST(a_name_gives_a_secret_away)
{
    assert_all_hidden("GITHUB_TOKEN=x", "AWS_SECRET_ACCESS_KEY=x", "OPENAI_API_KEY=x",
                      "PGPASSWORD=x", "npm_config__authToken=x", "API_KEY2=x", "SSH_AUTH_SOCK=x",
                      "MYSQL_PWD=x", "OP_SESSION_work=x", "SENTRY_DSN=x");
}

TEST(a_name_that_only_resembles_one_stays)
{
    assert_all_kept("PATH=/bin", "PWD=/", "OLDPWD=/", "TOKENIZERS_PARALLELISM=1", "KEYBOARD=us",
                    "GIT_AUTHOR_NAME=Ada", "MONKEY=1", "XDG_SESSION_TYPE=tty",
                    "GIT_CONFIG_KEY_0=a.b");
}

TEST(a_value_gives_a_secret_away_under_any_name)
{
    assert_all_hidden("A=ghp_notarealtokennotarealtoken", "B=postgres://ada:pw@db.example/x",
                      "C=https://a.example https://ada:p@ss@b.example",
                      "D=-----BEGIN PRIVATE KEY-----");
}

TEST(a_value_that_only_resembles_one_stays)
{
    assert_all_kept("LANG=sk-SK", "A=ssh://git@host.example:22/x", "B=http://host.example:80/a@b",
                    "C=npm_modules/and/a/long/path", "D=://");
}

TEST(an_empty_or_malformed_variable_holds_no_secret)
{
    assert_all_kept("GITHUB_TOKEN=", "GITHUB_TOKEN", "=x", "");
}

TEST(secrets_are_kept_by_name_or_wildcard_and_reported_without_values)
{
    CLEANUP(environment_free) struct environment environment = {0};
    environment_filter(&environment, WORDS("A_TOKEN=1", "B_TOKEN=2", "Z=a=b", "AWS_KEY=3"),
                       &(struct strings){WORDS("A_TOKEN", "AWS_*"), 2}, NULL);
    assert_strings(&environment.kept, "A_TOKEN=1|Z=a=b|AWS_KEY=3");
    assert_strings(&environment.hidden, "B_TOKEN");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_gives_a_secret_away),
        cmocka_unit_test(a_name_that_only_resembles_one_stays),
        cmocka_unit_test(a_value_gives_a_secret_away_under_any_name),
        cmocka_unit_test(a_value_that_only_resembles_one_stays),
        cmocka_unit_test(an_empty_or_malformed_variable_holds_no_secret),
        cmocka_unit_test(secrets_are_kept_by_name_or_wildcard_and_reported_without_values),
    };
    return cmocka_run_group_tests_name("environment", tests, NULL, NULL);
}
