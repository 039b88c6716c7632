#include "analyzer/confine.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/confine.h"
#include "base/landlock.h"
#include "base/path.h"
#include "tests/unit/unit.h"

/* Whether it works in a child that is confined as the analyzer is. */
static bool works_confined(bool (*attempt)(const char *), const char *argument)
{
    int status;
    pid_t child = fork();
    if (child == 0) {
        struct options options = {.report = "reports/run.json"};
        struct workspace workspace = {.path = path_absolute("store/ours")};
        if (confine_analyzer(&options, &workspace, &(struct error){0}) < 0)
            _exit(2);
        _exit(!attempt(argument));
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) < 2);
    return WEXITSTATUS(status) == 0;
}

static bool execute(const char *path)
{
    return execv(path, WORDS(path)) == 0;
}

static bool make_socket(const char *unused)
{
    (void)unused;
    return socket(AF_UNIX, SOCK_STREAM, 0) >= 0;
}

static bool create(const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) >= 0;
}

static bool remove_file(const char *path)
{
    return unlink(path) == 0;
}

static void furnish(void)
{
    for (char **name = WORDS("reports", "store", "store/ours", "store/other"); *name; name++)
        assert_int_equal(mkdir(*name, 0700), 0);
    write_text("store/other/file", "kept");
}

TEST(it_can_neither_execute_nor_make_a_socket)
{
    furnish();
    assert_false(works_confined(execute, "/bin/true"));
    assert_false(works_confined(make_socket, NULL));
}

TEST(it_writes_only_to_its_workspace_and_beside_the_report)
{
    struct ruleset probe = landlock_begin(ACCESS_REFER);
    if (probe.fd < 0)
        skip();
    close(probe.fd);
    furnish();
    assert_true(works_confined(create, "store/ours/new"));
    assert_true(works_confined(create, "reports/run.json"));
    assert_false(works_confined(create, "elsewhere"));
    assert_false(works_confined(create, "store/other/file"));
    assert_false(works_confined(remove_file, "store/other/file"));
}

TEST(a_process_with_only_the_everyday_calls_cannot_aim_signals_at_another)
{
    int status;
    pid_t parent = getpid(), child = fork();
    if (child == 0)
        _exit(confine_privileges(0, &(struct error){0}) < 0 ||
              confine_calls("getppid", &(struct error){0}) < 0 ||
              fcntl(STDOUT_FILENO, F_GETFL) < 0 || fcntl(STDOUT_FILENO, F_SETOWN, parent) == 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_process_with_only_the_everyday_calls_cannot_aim_signals_at_another),
        scratch_test(it_can_neither_execute_nor_make_a_socket),
        scratch_test(it_writes_only_to_its_workspace_and_beside_the_report),
    };
    return cmocka_run_group_tests_name("confine", tests, NULL, NULL);
}
