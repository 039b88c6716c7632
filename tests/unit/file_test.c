#include "base/file.h"

#include <sys/resource.h>
#include <sys/stat.h>

#include "tests/unit/unit.h"

static int open_for_update(const char *path)
{
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    assert_true(fd >= 0);
    return fd;
}

static bool exists(const char *path)
{
    return faccessat(AT_FDCWD, path, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

TEST(a_whole_file_is_read_up_to_the_limit)
{
    static const int sizes[] = {1, 8191, 8192, 8193, 100000};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        auto_free char *text = text_format("%0*d", sizes[i], 7), *contents = NULL;
        write_text("file", text);
        auto_close int fd = open_for_update("file");
        assert_int_equal(file_read_all(fd, sizes[i] - 1, &contents), -EFBIG);
        assert_null(contents);
        lseek(fd, 0, SEEK_SET);
        assert_int_equal(file_read_all(fd, sizes[i], &contents), sizes[i]);
        assert_string_equal(contents, text);
    }
}

TEST(a_buffer_always_ends_in_a_nul)
{
    char buffer[4];
    write_text("file", "abcdef");
    assert_int_equal(symlink("file", "link"), 0);
    assert_int_equal(file_read_start(AT_FDCWD, "file", buffer, sizeof buffer), 3);
    assert_string_equal(buffer, "abc");
    assert_int_equal(file_read_link(AT_FDCWD, "link", buffer, sizeof buffer), 3);
    assert_string_equal(buffer, "fil");
    assert_int_equal(file_read_start(AT_FDCWD, "missing", buffer, sizeof buffer), -ENOENT);
    assert_string_equal(buffer, "");
}

TEST(a_copy_keeps_its_holes)
{
    enum {
        MB = 1 << 20
    };
    /* Each bit is a megabyte that starts and ends with data: every layout of three. */
    for (int layout = 0; layout < 8; layout++) {
        write_text("from", "");
        write_text("to", "");
        auto_close int from = open_for_update("from"), to = open_for_update("to");
        assert_int_equal(ftruncate(from, 3 * MB), 0);
        for (int part = 0; part < 3; part++) {
            if (layout & 1 << part) {
                assert_int_equal(pwrite(from, "start", 5, part * MB), 5);
                assert_int_equal(pwrite(from, "end", 3, (part + 1) * MB - 3), 3);
            }
        }
        assert_int_equal(file_copy_contents(from, to), 0);

        static char original[3 * MB + 2], copy[sizeof original];
        assert_int_equal(file_read_start(AT_FDCWD, "from", original, sizeof original), 3 * MB);
        assert_int_equal(file_read_start(AT_FDCWD, "to", copy, sizeof copy), 3 * MB);
        assert_int_equal(memcmp(copy, original, sizeof copy), 0);
        struct stat status;
        assert_int_equal(fstat(to, &status), 0);
        assert_true(status.st_blocks * 512 < MB);
    }
}

TEST(a_large_directory_is_listed_in_order)
{
    auto_strings struct strings made = {0}, listed = {0};
    for (int i = 0; i < 500; i++) {
        strings_take(&made, text_format(".%0200d", i));
        write_text(made.items[i], "");
    }
    auto_close int directory = directory_open(AT_FDCWD, ".");
    assert_int_equal(directory_list(directory, &listed), 0);
    auto_free char *expected = strings_join(&made, "|");
    assert_strings(&listed, expected);
}

TEST(missing_parents_are_made_but_not_through_a_file)
{
    assert_int_equal(directory_make(AT_FDCWD, "a/b/c", 0700), 0);
    assert_int_equal(directory_make(AT_FDCWD, "a/b/c", 0700), 0);
    write_text("a/b/c/file", "");
    assert_int_equal(directory_make(AT_FDCWD, "a/b/c/file/d", 0700), -ENOTDIR);
}

TEST(removal_never_follows_a_link)
{
    assert_int_equal(directory_make(AT_FDCWD, "kept/inside", 0700), 0);
    assert_int_equal(mkdir("tree", 0700), 0);
    assert_int_equal(symlink("../kept", "tree/link"), 0);
    assert_true(directory_open(AT_FDCWD, "tree/link") < 0);
    assert_int_equal(directory_remove(AT_FDCWD, "tree"), 0);
    assert_false(exists("tree"));
    assert_true(exists("kept/inside"));
}

TEST(removal_opens_locked_directories)
{
    assert_int_equal(directory_make(AT_FDCWD, "tree/locked/inside", 0700), 0);
    assert_int_equal(chmod("tree/locked", 0), 0);
    assert_int_equal(chmod("tree", 0500), 0);
    assert_int_equal(directory_remove(AT_FDCWD, "tree"), 0);
    assert_false(exists("tree"));
}

TEST(what_is_not_there_counts_as_removed)
{
    assert_int_equal(directory_remove(AT_FDCWD, "missing/file"), 0);
}

TEST(a_tree_deeper_than_path_max_and_the_descriptor_limit_is_removed)
{
    /* The first name that a deep part would be moved to is taken. */
    assert_int_equal(directory_make(AT_FDCWD, "tree/.deep-0/inside", 0700), 0);
    assert_int_equal(chdir("tree"), 0);
    for (int depth = 0; depth < 1500; depth++) {
        assert_int_equal(mkdir("-down", 0700), 0);
        assert_int_equal(chdir("-down"), 0);
    }
    assert_int_equal(chdir(*state), 0);

    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){128, usual.rlim_max}), 0);
    int result = directory_remove(AT_FDCWD, "tree");
    setrlimit(RLIMIT_NOFILE, &usual);
    assert_int_equal(result, 0);
    assert_false(exists("tree"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_whole_file_is_read_up_to_the_limit),
        scratch_test(a_buffer_always_ends_in_a_nul),
        scratch_test(a_copy_keeps_its_holes),
        scratch_test(a_large_directory_is_listed_in_order),
        scratch_test(missing_parents_are_made_but_not_through_a_file),
        scratch_test(removal_never_follows_a_link),
        scratch_test(removal_opens_locked_directories),
        scratch_test(what_is_not_there_counts_as_removed),
        scratch_test(a_tree_deeper_than_path_max_and_the_descriptor_limit_is_removed),
    };
    return cmocka_run_group_tests_name("file", tests, NULL, NULL);
}
