#include "workspace/outline.h"

#include "tests/unit/unit.h"

enum {
    FOLD_ABOVE = 2,
    DIRECTORY = S_IFDIR | 0755,
    PLAIN = S_IFREG | 0644,
    PROGRAM = S_IFREG | 0755,
};

#define CHANGE(path, ...)                                                                          \
    {                                                                                              \
        (char *)(path), __VA_ARGS__                                                                \
    }
#define CREATED(path, mode) CHANGE(path, 0, mode, (mode) == DIRECTORY ? 0 : 10)
#define DELETED(path, mode) CHANGE(path, mode, 0, (mode) == DIRECTORY ? 0 : 10)

#define assert_outline(items, expected)                                                            \
    assert_new_string(outline_text(&(struct changes){items, COUNT_OF(items)}), expected)

static char *outline_text(const struct changes *changes)
{
    auto_outline struct outline outline = {0};
    auto_strings struct strings lines = {0};
    outline_make(&outline, changes, "/home", FOLD_ABOVE);
    for (size_t i = 0; i < outline.count; i++)
        strings_take(&lines, outline_describe(&outline.items[i]));
    return strings_join(&lines, "\n");
}

TEST(no_changes_make_no_rows)
{
    assert_new_string(outline_text(&(struct changes){0}), "");
}

TEST(what_matters_most_comes_first)
{
    struct change changes[] = {
        CREATED("/a", PLAIN),
        CREATED("/b", PROGRAM),
        CHANGE("/c", 0, PLAIN, 10, CHANGE_SECRET),
        CREATED("/d", PROGRAM | S_ISUID),
        CHANGE("/home/.bashrc", PLAIN, PLAIN, 10, CHANGE_CONTENT),
    };
    assert_outline(changes, "created   /d (setuid, 10 B)\n"
                            "modified  /home/.bashrc (shell start-up file, 10 B)\n"
                            "created   /c (in place of a hidden secret, 10 B)\n"
                            "created   /b (executable, 10 B)\n"
                            "created   /a (10 B)");
}

TEST(a_row_says_what_changed)
{
    struct change changes[] = {
        CHANGE("/a", PROGRAM, PLAIN, 10, CHANGE_MODE),
        CHANGE("/b", PROGRAM, PROGRAM, 10, CHANGE_OWNER | CHANGE_ATTRIBUTES),
        CHANGE("/c", PLAIN, S_IFLNK | 0777),
        CREATED("/d", S_IFLNK | 0777),
    };
    assert_outline(changes, "modified  /a (mode 755 to 644, 10 B)\n"
                            "modified  /b (new owner, new attributes, 10 B)\n"
                            "modified  /c (link, was a file)\n"
                            "created   /d (link)");
}

TEST(only_a_tree_above_the_threshold_is_folded)
{
    struct change changes[] = {
        DELETED("/a", DIRECTORY), DELETED("/a/1", PLAIN),    DELETED("/a/2", PLAIN),
        DELETED("/a/3", PLAIN),   CREATED("/ab", DIRECTORY), CREATED("/ab/1", PLAIN),
        CREATED("/ab/2", PLAIN),
    };
    assert_outline(changes, "deleted   /a/ (3 entries, 30 B)\n"
                            "created   /ab/\n"
                            "created   /ab/1 (10 B)\n"
                            "created   /ab/2 (10 B)");
}

TEST(a_fold_names_the_deepest_directory_that_holds_it_all)
{
    struct change changes[] = {
        CREATED("/a", DIRECTORY),
        CREATED("/a/b", DIRECTORY),
        CREATED("/a/b/1", PLAIN),
        CREATED("/a/b/2", PROGRAM),
    };
    assert_outline(changes, "created   /a/b/ (2 entries, 20 B)");
}

TEST(a_fold_cannot_hide_a_start_up_file)
{
    struct change changes[] = {
        CREATED("/home/.config", DIRECTORY),
        CREATED("/home/.config/autostart", DIRECTORY),
        CREATED("/home/.config/autostart/a", PLAIN),
        CREATED("/home/.config/b", PLAIN),
    };
    assert_outline(changes, "created   /home/.config/autostart/a (runs at login, 10 B)\n"
                            "created   /home/.config/ (3 entries, 20 B)");
}

TEST(a_directory_that_was_there_before_is_not_folded)
{
    struct change changes[] = {
        CHANGE("/a", DIRECTORY, DIRECTORY, 0, CHANGE_OWNER),
        CREATED("/a/1", PLAIN),
        DELETED("/a/2", PLAIN),
        CREATED("/a/3", PLAIN),
    };
    assert_outline(changes, "modified  /a/ (new owner)\n"
                            "created   /a/1 (10 B)\n"
                            "deleted   /a/2 (10 B)\n"
                            "created   /a/3 (10 B)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_changes_make_no_rows),
        cmocka_unit_test(what_matters_most_comes_first),
        cmocka_unit_test(a_row_says_what_changed),
        cmocka_unit_test(only_a_tree_above_the_threshold_is_folded),
        cmocka_unit_test(a_fold_names_the_deepest_directory_that_holds_it_all),
        cmocka_unit_test(a_fold_cannot_hide_a_start_up_file),
        cmocka_unit_test(a_directory_that_was_there_before_is_not_folded),
    };
    return cmocka_run_group_tests_name("outline", tests, NULL, NULL);
}
