#include "policy/options.h"

#include "tests/unit/unit.h"

#define auto_options CLEANUP(options_free)

/* Returns the words that are left. */
static char **parse(struct options *options, char **argv)
{
    struct error error;
    if (options_parse(options, &argv, &error) < 0)
        fail_msg("%s", error.message);
    return argv;
}

static void assert_refused(char **argv, const char *message)
{
    auto_options struct options options = {0};
    struct error error;
    assert_true(options_parse(&options, &argv, &error) < 0);
    assert_contains(error.message, message);
}

TEST(options_end_at_the_command)
{
    auto_options struct options options = {0};
    assert_string_equal(*parse(&options, WORDS("--rm", "ls", "--help")), "ls");
    assert_string_equal(*parse(&options, WORDS("-", "--help")), "-");
    assert_true(options.remove);
    assert_false(options.help);
}

TEST(two_dashes_end_them_for_good)
{
    auto_options struct options options = {0};
    assert_string_equal(*parse(&options, WORDS("--", "--rm")), "--rm");
    assert_string_equal(*parse(&options, WORDS("-q")), "-q");
    assert_int_equal(options.count, 0);
}

TEST(a_value_is_attached_or_follows)
{
    char **forms[] = {WORDS("--workspace=a=b"), WORDS("--workspace", "a=b"), WORDS("-w", "a=b"),
                      WORDS("-wa=b"), WORDS("-qw", "a=b")};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        auto_options struct options options = {0};
        assert_null(*parse(&options, forms[i]));
        assert_string_equal(options.workspace, "a=b");
    }
}

TEST(the_last_of_a_repeated_option_counts)
{
    auto_options struct options options = {0};
    parse(&options, WORDS("--report=a", "--report=b"));
    assert_string_equal(options.report, "b");
}

TEST(a_missing_or_unwanted_value_is_named)
{
    assert_refused(WORDS("--report"), "--report needs a value: FILE");
    assert_refused(WORDS("--report="), "--report needs a value");
    assert_refused(WORDS("--report", "--rm"), "--report needs a value");
    assert_refused(WORDS("-w", "--", "ls"), "--workspace needs a value");
    assert_refused(WORDS("--rm=yes"), "--rm takes no value");
}

TEST(an_unknown_option_gets_a_near_public_one)
{
    assert_refused(WORDS("--timeuot=3"), "unknown option --timeuot; did you mean --timeout?");
    assert_refused(WORDS("--frobnicate"), "--help lists the options");
    assert_refused(WORDS("--ring-f"), "--help lists the options");
    assert_refused(WORDS("-q%"), "unknown option -%");
}

TEST(an_option_belongs_to_its_commands)
{
    auto_options struct options options = {0};
    struct error error;
    parse(&options, WORDS("--stat"));
    assert_int_equal(options_check(&options, SCOPE_DIFF, "diff", &error), 0);
    assert_true(options_check(&options, SCOPE_RUN, "run", &error) < 0);
    assert_string_equal(error.message, "--stat is not an option of run");
}

TEST(internal_options_belong_to_no_command)
{
    auto_options struct options options = {0};
    struct error error;
    parse(&options, WORDS("--ring-fd=3"));
    assert_true(options_check(&options, SCOPE_ANY, "run", &error) < 0);
}

TEST(options_are_handed_on_in_a_form_that_cannot_be_misread)
{
    auto_options struct options options = {0};
    auto_strings struct strings argv = {0};
    parse(&options, WORDS("-qw", "a b", "--reveal=--rm", "--timeout", "-1"));
    options_hand_on(&options, SCOPE_ANY, &argv);
    assert_strings(&argv, "--quiet|--workspace=a b|--reveal=--rm|--timeout=-1");
}

TEST(only_the_options_of_a_scope_are_handed_on)
{
    auto_options struct options options = {0};
    auto_strings struct strings argv = {0};
    parse(&options, WORDS("--rm", "--report=a", "-tt"));
    options_hand_on(&options, SCOPE_ATTACH, &argv);
    assert_strings(&argv, "--report=a|--timestamps|--timestamps");
}

TEST(a_descriptor_is_a_positive_number)
{
    assert_int_equal(option_descriptor("7"), 7);
    assert_int_equal(option_descriptor("7x"), -1);
    assert_int_equal(option_descriptor("-7"), -1);
    assert_int_equal(option_descriptor(NULL), -1);
}

TEST(help_shows_the_options_of_one_command)
{
    auto_free char *help = NULL;
    size_t size;
    FILE *stream = must(open_memstream(&help, &size));
    options_print_help(stream, SCOPE_TRACER);
    fclose(stream);
    assert_contains(help, "-w, --workspace NAME");
    assert_null(strstr(help, "--stat"));
    assert_null(strstr(help, "--ring-fd"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_end_at_the_command),
        cmocka_unit_test(two_dashes_end_them_for_good),
        cmocka_unit_test(a_value_is_attached_or_follows),
        cmocka_unit_test(the_last_of_a_repeated_option_counts),
        cmocka_unit_test(a_missing_or_unwanted_value_is_named),
        cmocka_unit_test(an_unknown_option_gets_a_near_public_one),
        cmocka_unit_test(an_option_belongs_to_its_commands),
        cmocka_unit_test(internal_options_belong_to_no_command),
        cmocka_unit_test(options_are_handed_on_in_a_form_that_cannot_be_misread),
        cmocka_unit_test(only_the_options_of_a_scope_are_handed_on),
        cmocka_unit_test(a_descriptor_is_a_positive_number),
        cmocka_unit_test(help_shows_the_options_of_one_command),
    };
    return cmocka_run_group_tests_name("options", tests, NULL, NULL);
}
