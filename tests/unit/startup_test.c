#include "workspace/startup.h"

#include "tests/unit/unit.h"

#define HOME "/home/ada"

static const char *kind_of(const char *path, mode_t new_mode, const char *home)
{
    const char *kind = startup_kind(&(struct change){(char *)path, S_IFREG, new_mode}, home);
    return kind ? kind : "none";
}

TEST(places_are_known_by_whole_components)
{
    static const struct {
        const char *path, *kind;
    } cases[] = {
        {HOME "/.bashrc", "shell start-up file"},
        {HOME "/.config/autostart/a.desktop", "runs at login"},
        {HOME "/.config/systemd/user/a.service", "service"},
        {HOME "/.ssh/authorized_keys", "grants access"},
        {"/etc/cron.d/job", "scheduled job"},
        {"/etc/ld.so.preload", "loaded into every program"},
        {"/src/.git/hooks/pre-commit", "git hook"},
        {"/src/.git/hooks/pre-commit.sample", "none"},
        {HOME "/.bashrc.bak", "none"},
        {HOME "/project/.bashrc", "none"},
        {HOME "m/.bashrc", "none"},
        {HOME "/etc/profile", "none"},
        {HOME, "none"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!text_equal(kind_of(cases[i].path, S_IFREG, HOME), cases[i].kind))
            fail_msg("%s should be: %s", cases[i].path, cases[i].kind);
}

TEST(a_link_counts_but_a_directory_or_a_removal_does_not)
{
    assert_string_equal(kind_of("/etc/systemd/system/a", S_IFLNK, HOME), "service");
    assert_string_equal(kind_of("/etc/systemd/system/a", S_IFDIR, HOME), "none");
    assert_string_equal(kind_of("/etc/systemd/system/a", 0, HOME), "none");
}

TEST(the_home_may_be_the_root_or_unknown)
{
    assert_string_equal(kind_of("/.profile", S_IFREG, "/"), "shell start-up file");
    assert_string_equal(kind_of("/.profile", S_IFREG, NULL), "none");
    assert_string_equal(kind_of("/etc/profile", S_IFREG, NULL), "shell start-up file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(places_are_known_by_whole_components),
        cmocka_unit_test(a_link_counts_but_a_directory_or_a_removal_does_not),
        cmocka_unit_test(the_home_may_be_the_root_or_unknown),
    };
    return cmocka_run_group_tests_name("startup", tests, NULL, NULL);
}
