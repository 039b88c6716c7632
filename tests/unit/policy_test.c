#include "policy/policy.h"

#include <sys/syscall.h>

#include "base/clock.h"
#include "policy/ruling.h"
#include "tests/unit/unit.h"

static struct error error;

/* Takes ' for ", so that JSON reads well in C. */
static void write_policy(const char *path, const char *json)
{
    auto_free char *text = text_copy(json);
    for (char *quote; (quote = strchr(text, '\''));)
        *quote = '"';
    write_text(path, text);
}

static int try_to_load(char **argv, struct policy **policy)
{
    CLEANUP(options_free) struct options options = {0};
    assert_int_equal(options_parse(&options, &argv, &error), 0);
    return policy_load(&options, policy, &error);
}

static struct policy *load(char **argv)
{
    struct policy *policy = NULL;
    if (try_to_load(argv, &policy) < 0)
        fail_msg("%s", error.message);
    return must(policy);
}

static struct policy *load_text(const char *json)
{
    write_policy("p.json", json);
    return load(WORDS("--config=p.json"));
}

static void assert_option_refused(const char *option, const char *message)
{
    auto_policy struct policy *policy = NULL;
    if (try_to_load(WORDS(option), &policy) == 0)
        fail_msg("it loaded, instead of: %s", message);
    assert_null(policy);
    assert_contains(error.message, message);
}

static void assert_refused(const char *json, const char *message)
{
    write_policy("p.json", json);
    assert_option_refused("--config=p.json", message);
}

TEST(an_empty_policy_gives_the_defaults)
{
    auto_policy struct policy *policy = load_text("{}");
    assert_int_equal(policy->watch, WATCH_SECURITY);
    assert_int_equal(policy->timeout, 0);
    assert_int_equal(policy->ring_size_mb, 8);
    assert_int_equal(policy->on_violation, ACTION_DENY);
    assert_memory_equal(policy->thresholds, ((int64_t[]){0, 10, 40, 70}),
                        sizeof policy->thresholds);
    assert_null(policy->state_directory);
    for (int number = -1; number <= SYSCALL_LIMIT; number++)
        assert_null(ruling_by_lists(policy, number));
}

TEST(every_key_takes_effect)
{
    auto_policy struct policy *policy =
        load_text("{'engine': {'watch': 'all', 'timeout_s': 1.5, 'ring_size_mb': 2},"
                  " 'security': {'blocked_syscalls': ['mkdir'], 'on_violation': 'kill',"
                  "              'thresholds': {'notable': 1, 'suspicious': 2, 'dangerous': 3}},"
                  " 'vfs': {'cow_dir': '/state', 'reveal': ['/a', '/b/*']},"
                  " 'runtime': {'keep_env': ['A', 'B_*']}}");
    assert_int_equal(policy->watch, WATCH_ALL);
    assert_int_equal(policy->timeout / MILLISECOND, 1500);
    assert_int_equal(policy->ring_size_mb, 2);
    assert_string_equal(ruling_by_lists(policy, SYS_mkdir), "security.blocked_syscalls");
    assert_int_equal(policy->on_violation, ACTION_KILL);
    assert_memory_equal(policy->thresholds, ((int64_t[]){0, 1, 2, 3}), sizeof policy->thresholds);
    assert_string_equal(policy->state_directory, "/state");
    assert_strings(&policy->reveal, "/a|/b/*");
    assert_strings(&policy->keep_env, "A|B_*");
}

TEST(syscalls_go_by_name_number_or_class)
{
    auto_policy struct policy *policy =
        load_text("{'security': {'blocked_syscalls': ['MKDIR', 0, '1', '%network']}}");
    assert_non_null(ruling_by_lists(policy, SYS_mkdir));
    assert_non_null(ruling_by_lists(policy, 0));
    assert_non_null(ruling_by_lists(policy, 1));
    assert_non_null(ruling_by_lists(policy, SYS_connect));
    assert_null(ruling_by_lists(policy, SYS_openat));
}

TEST(paths_become_absolute)
{
    setenv("HOME", "/home/ada", 1);
    auto_policy struct policy *policy =
        load_text("{'vfs': {'reveal': ['~', '~/.ssh/', 'a/../b']}}");
    auto_free char *expected = text_format("/home/ada|/home/ada/.ssh|%s/b", (char *)*state);
    assert_strings(&policy->reveal, expected);
}

TEST(a_path_keeps_bytes_that_are_not_text)
{
    auto_policy struct policy *policy =
        load_text("{'vfs': {'cow_dir': '/a\\\\xff', 'reveal': ['/b\\\\xff']}}");
    assert_string_equal(policy->state_directory, "/a\xff");
    assert_strings(&policy->reveal, "/b\xff");
}

TEST(a_tiny_timeout_is_not_taken_for_none)
{
    auto_policy struct policy *policy = load(WORDS("--timeout=1e-12"));
    assert_true(policy->timeout > 0);
}

TEST(a_bad_value_is_explained)
{
    assert_refused("{'engine': {'watch': 'most'}}", "engine.watch: must be security or all");
    assert_refused("{'engine': {'watch': true}}", "must be security or all");
    assert_refused("{'engine': {'timeout_s': -1}}", "must be a number of seconds");
    assert_refused("{'engine': {'timeout_s': '3'}}", "must be a number of seconds");
    assert_refused("{'engine': {'ring_size_mb': 0}}", "whole number from 1 to 1024");
    assert_refused("{'engine': {'ring_size_mb': 1.5}}", "whole number");
    assert_refused("{'engine': {'ring_size_mb': 1e300}}", "whole number");
    assert_refused("{'security': {'blocked_syscalls': 'read'}}", "must be a list");
    assert_refused("{'security': {'blocked_syscalls': [-1]}}", "no syscall has the number -1");
    assert_refused("{'security': {'blocked_syscalls': [400]}}", "no syscall has the number 400");
    assert_refused("{'security': {'blocked_syscalls': ['']}}", "unknown syscall");
    assert_refused("{'security': {'thresholds': {'notable': 50}}}", "suspicious is below notable");
    assert_refused("{'vfs': {'cow_dir': 3}}", "needs a path");
    assert_refused("{'vfs': {'reveal': ['/a', null]}}", "item 2 must be a string");
    assert_refused("{'vfs': {'reveal': ['~bob/x']}}", "only for your own home");
    assert_refused("{'runtime': {'keep_env': ['A=1']}}", "is not a name");
    assert_refused("{'engine': []}", "engine: must be an object");
}

TEST(a_bad_option_value_is_blamed_on_the_option)
{
    assert_option_refused("--watch=most", "--watch: must be security or all, not \"most\"");
    assert_option_refused("--timeout=3s", "--timeout: must be a number of seconds");
    assert_option_refused("--timeout=nan", "--timeout: must be a number of seconds");
    assert_option_refused("--timeout=inf", "--timeout: must be a number of seconds");
}

TEST(a_mistyped_name_gets_the_nearest)
{
    assert_refused("{'engine': {'wach': 'all'}}", "the nearest is \"engine.watch\"");
    assert_refused("{'secruity': {}}", "the nearest is \"security\"");
    assert_refused("{'vfs': {'keep_env': []}}", "the nearest is \"runtime.keep_env\"");
    assert_refused("{'security': {'blocked_syscalls': ['conect']}}", "did you mean \"connect\"?");
}

TEST(an_error_names_the_file_and_the_line)
{
    assert_refused("{'engine': {'watch': 'all'},\n'vfs': {\n'watch': 1}}", "p.json:3: unknown key");
    assert_refused("{\n'engine': {},\n}", "p.json:3:1: not valid JSON");
    assert_refused("{'vfs': {},\n'vfs': {}}", "p.json:2:5: not valid JSON: duplicate");
    assert_refused("[]", "p.json:1: a policy must be an object");
    assert_refused("", "p.json:1:0: not valid JSON");
}

TEST(a_file_from_a_windows_editor_is_read)
{
    auto_policy struct policy *policy =
        load_text("\xef\xbb\xbf{\r\n'engine': {'watch': 'all'}}\r\n");
    assert_int_equal(policy->watch, WATCH_ALL);
    assert_refused("\xef\xbb\xbf{\r\n'engin'\r\n: {}}", "p.json:2: unknown key");
}

TEST(what_is_not_a_text_file_is_refused)
{
    write_file("utf16.json", "\xff\xfe{\0}\0", 6);
    assert_option_refused("--config=utf16.json", "save it as UTF-8");
    assert_option_refused("--config=missing.json", "missing.json: No such file");
    assert_option_refused("--config=.", "Is a directory");
    assert_option_refused("--config=/dev/zero", "may be at most");
}

TEST(a_later_file_replaces_values_but_cannot_lift_a_ban)
{
    write_policy("a.json", "{'engine': {'watch': 'all', 'ring_size_mb': 2},"
                           " 'security': {'blocked_syscalls': ['mkdir']},"
                           " 'vfs': {'cow_dir': '/state', 'reveal': ['/a']}}");
    write_policy("b.json", "{'engine': {'ring_size_mb': 4},"
                           " 'security': {'blocked_syscalls': ['rmdir']},"
                           " 'vfs': {'cow_dir': null, 'reveal': ['/b']}}");
    auto_policy struct policy *policy = load(WORDS("--config=a.json", "--config=b.json"));
    assert_int_equal(policy->watch, WATCH_ALL);
    assert_int_equal(policy->ring_size_mb, 4);
    assert_null(policy->state_directory);
    assert_strings(&policy->reveal, "/b");
    assert_non_null(ruling_by_lists(policy, SYS_mkdir));
    assert_non_null(ruling_by_lists(policy, SYS_rmdir));
}

TEST(options_lie_on_top_wherever_they_stand)
{
    write_policy("p.json", "{'engine': {'watch': 'all'}, 'vfs': {'reveal': ['/a']}}");
    auto_policy struct policy *policy =
        load(WORDS("--watch=security", "--reveal=/b", "--config=p.json"));
    assert_int_equal(policy->watch, WATCH_SECURITY);
    assert_strings(&policy->reveal, "/a|/b");
}

TEST(the_users_own_file_is_read_unless_another_is_named)
{
    assert_int_equal(directory_make(AT_FDCWD, ".config/shadow-os", 0700), 0);
    write_policy(".config/shadow-os/shadow_policy.json", "{'engine': {'watch': 'all'}}");
    auto_policy struct policy *own = load(WORDS("--rm")), *named = load_text("{}");
    assert_int_equal(own->watch, WATCH_ALL);
    assert_int_equal(named->watch, WATCH_SECURITY);
}

TEST(the_working_directory_is_never_searched)
{
    write_policy("shadow_policy.json", "{'vfs': {'reveal': ['/']}}");
    auto_policy struct policy *policy = load(WORDS("--rm"));
    assert_int_equal(policy->reveal.count, 0);
}

TEST(the_failing_verdict_is_suspicious_unless_named)
{
    enum verdict verdict;
    assert_int_equal(policy_failing_verdict(&(struct options){0}, &verdict, &error), 0);
    assert_int_equal(verdict, VERDICT_SUSPICIOUS);
    assert_int_equal(
        policy_failing_verdict(&(struct options){.fail_on = "notable"}, &verdict, &error), 0);
    assert_int_equal(verdict, VERDICT_NOTABLE);
    assert_true(policy_failing_verdict(&(struct options){.fail_on = "bad"}, &verdict, &error) < 0);
    assert_contains(error.message, "--fail-on: must be clean, notable, suspicious or dangerous");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(an_empty_policy_gives_the_defaults),
        scratch_test(every_key_takes_effect),
        scratch_test(syscalls_go_by_name_number_or_class),
        scratch_test(paths_become_absolute),
        scratch_test(a_path_keeps_bytes_that_are_not_text),
        scratch_test(a_tiny_timeout_is_not_taken_for_none),
        scratch_test(a_bad_value_is_explained),
        scratch_test(a_bad_option_value_is_blamed_on_the_option),
        scratch_test(a_mistyped_name_gets_the_nearest),
        scratch_test(an_error_names_the_file_and_the_line),
        scratch_test(a_file_from_a_windows_editor_is_read),
        scratch_test(what_is_not_a_text_file_is_refused),
        scratch_test(a_later_file_replaces_values_but_cannot_lift_a_ban),
        scratch_test(options_lie_on_top_wherever_they_stand),
        scratch_test(the_users_own_file_is_read_unless_another_is_named),
        scratch_test(the_working_directory_is_never_searched),
        scratch_test(the_failing_verdict_is_suspicious_unless_named),
    };
    return cmocka_run_group_tests_name("policy", tests, NULL, NULL);
}
