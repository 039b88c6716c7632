#include "ui/dashboard/confine.h"

#include <pty.h>
#include <seccomp.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "tests/unit/unit.h"

static void hide_landlock(void)
{
    scmp_filter_ctx filter = must(seccomp_init(SCMP_ACT_ALLOW));
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS),
                     seccomp_syscall_resolve_name("landlock_create_ruleset"), 0);
    if (seccomp_load(filter) < 0)
        _exit(1);
    seccomp_release(filter);
}

/* Exits with the line of the first expectation that fails. */
#define EXPECT(condition) ((condition) ? (void)0 : _exit(__LINE__))

static _Noreturn void try_confined(void)
{
    int master, terminal, waiting;
    struct termios modes;
    EXPECT(openpty(&master, &terminal, NULL, NULL, NULL) == 0);
    EXPECT(confine_dashboard(&(struct error){0}) == 0);
    EXPECT(tcgetattr(terminal, &modes) == 0 && tcsetattr(terminal, TCSADRAIN, &modes) == 0);
    EXPECT(ioctl(terminal, FIONREAD, &waiting) < 0 && errno == EPERM);
    EXPECT(opendir("."));
    EXPECT(open("file", O_RDONLY) < 0);
    EXPECT(open("file", O_WRONLY) < 0);
    EXPECT(open("new", O_CREAT | O_DIRECTORY, 0600) < 0);
    EXPECT(unlink("file") < 0);
    EXPECT(socket(AF_UNIX, SOCK_STREAM, 0) < 0);
    EXPECT(kill(getpid(), 0) < 0);
    EXPECT(fork() < 0);
    EXPECT(execv("/bin/false", WORDS("false")) < 0);
    _exit(0);
}

static void check(bool has_landlock)
{
    int status;
    write_text("file", "private");
    pid_t child = fork();
    if (child == 0 && !has_landlock)
        hide_landlock();
    if (child == 0)
        try_confined();
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), 0);
}

TEST(it_keeps_only_its_terminal_and_directory_lists)
{
    check(true);
}

TEST(it_keeps_no_more_without_landlock)
{
    check(false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(it_keeps_only_its_terminal_and_directory_lists),
        scratch_test(it_keeps_no_more_without_landlock),
    };
    return cmocka_run_group_tests_name("dashboard_confine", tests, NULL, NULL);
}
