#include "base/path.h"

#include <sys/stat.h>

#include "tests/unit/unit.h"

static char *normalized(const char *path)
{
    char *copy = text_copy(path);
    path_normalize(copy);
    return copy;
}

TEST(containment_goes_by_whole_components)
{
    assert_true(path_is_within("/a/b", "/a"));
    assert_true(path_is_within("/a", "/a"));
    assert_true(path_is_within("/a", "/"));
    assert_true(path_is_within("/", "/"));
    assert_false(path_is_within("/ab", "/a"));
    assert_false(path_is_within("/a", "/a/b"));
    assert_false(path_is_within("/", "/a"));
}

TEST(containment_against_a_list_goes_both_ways)
{
    struct strings list = {WORDS("/x", "/a/b"), 2};
    assert_true(path_is_within_any("/a/b/c", &list));
    assert_false(path_is_within_any("/a", &list));
    assert_true(path_holds_any("/a", &list));
    assert_false(path_holds_any("/a/b/c", &list));
}

TEST(stripping_a_root_leaves_an_absolute_path)
{
    assert_string_equal(path_strip_root("/jail/etc", "/jail"), "/etc");
    assert_string_equal(path_strip_root("/jail", "/jail"), "/");
    assert_string_equal(path_strip_root("/jailer", "/jail"), "/jailer");
    assert_string_equal(path_strip_root("/etc", "/"), "/etc");
}

TEST(a_glob_works_below_a_name_that_looks_like_one)
{
    assert_int_equal(mkdir("[id]", 0700), 0);
    write_text("[id]/a.pem", "");
    auto_strings struct strings matches = {0};
    path_add_matches(&matches, "[id]/*.pem");
    assert_strings(&matches, "[id]/a.pem");
}

TEST(joining_leaves_one_slash)
{
    assert_new_string(path_join("/a", "b"), "/a/b");
    assert_new_string(path_join("/", "/b"), "/b");
    assert_new_string(path_join("/a", ""), "/a");
    assert_new_string(path_join("/a", "/"), "/a");
}

TEST(taking_apart_stops_at_the_root)
{
    assert_new_string(path_parent("/a/b"), "/a");
    assert_new_string(path_parent("/a"), "/");
    assert_false(path_pop((char[]){"/"}));
    assert_string_equal(path_name("/a/b"), "b");
    assert_string_equal(path_name("b"), "b");
    assert_string_equal(path_relative("/a/b"), "a/b");
    assert_string_equal(path_relative("/"), ".");
}

TEST(normalizing_drops_dots_and_slashes)
{
    assert_new_string(normalized("//a/./b//"), "/a/b");
    assert_new_string(normalized("/a/b/../../c"), "/c");
    assert_new_string(normalized("/../.."), "/");
    assert_new_string(normalized("/.../..a/.b"), "/.../..a/.b");
}

/* In a tree without links, the kernel's answer is the right one. */
TEST(normalizing_agrees_with_realpath)
{
    static const char *const pieces[] = {"/", "/.", "/..", "/a", "/a"};
    assert_int_equal(directory_make(AT_FDCWD, "a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a", 0700), 0);
    for (int round = 0; round < 2000; round++) {
        char tail[19]; /* too short to leave the tree, starting from its middle */
        random_text(tail, sizeof tail, pieces, COUNT_OF(pieces));
        auto_free char *path = text_format("%s/a/a/a/a/a/a/a/a/a%s", (char *)*state, tail);
        auto_free char *real = must(realpath(path, NULL));
        assert_new_string(normalized(path), real);
    }
}

TEST(locating_follows_every_link_but_the_last)
{
    assert_int_equal(mkdir("real", 0700), 0);
    assert_int_equal(symlink("real", "link"), 0);
    auto_free char *below = path_join(*state, "real/missing/file");
    auto_free char *link = path_join(*state, "link");
    assert_new_string(path_locate("link/missing/file"), below);
    assert_new_string(path_locate("./link"), link);
}

TEST(a_relative_path_needs_a_working_directory)
{
    assert_int_equal(rmdir(*state), 0);
    assert_null(path_absolute("file"));
    assert_new_string(path_absolute("/a/../b"), "/b");
}

TEST(xdg_variables_count_only_when_absolute)
{
    setenv("HOME", "/home/ada", 1);
    setenv("XDG_STATE_HOME", "/state", 1);
    assert_new_string(path_xdg("XDG_STATE_HOME", ".local/state"), "/state/shadow-os");
    setenv("XDG_STATE_HOME", "state", 1);
    assert_new_string(path_xdg("XDG_STATE_HOME", ".local/state"),
                      "/home/ada/.local/state/shadow-os");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(containment_goes_by_whole_components),
        cmocka_unit_test(containment_against_a_list_goes_both_ways),
        cmocka_unit_test(stripping_a_root_leaves_an_absolute_path),
        scratch_test(a_glob_works_below_a_name_that_looks_like_one),
        cmocka_unit_test(joining_leaves_one_slash),
        cmocka_unit_test(taking_apart_stops_at_the_root),
        cmocka_unit_test(normalizing_drops_dots_and_slashes),
        scratch_test(normalizing_agrees_with_realpath),
        scratch_test(locating_follows_every_link_but_the_last),
        scratch_test(a_relative_path_needs_a_working_directory),
        cmocka_unit_test(xdg_variables_count_only_when_absolute),
    };
    return cmocka_run_group_tests_name("path", tests, NULL, NULL);
}
