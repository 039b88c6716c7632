#include "tracer/sandbox/mount_table.h"

#include <sys/mount.h>

#include "tests/unit/unit.h"

#define ROOT_MOUNT "1 0 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw,errors=remount-ro\n"

static struct mount_table table_of(const char *text)
{
    struct mount_table table = {0};
    mount_table_parse(&table, text_copy(text));
    return table;
}

static char *aliases_of(const struct mount_table *table, const char *path)
{
    auto_strings struct strings aliases = {0};
    mount_table_aliases(table, path, &aliases);
    return strings_join(&aliases, "|");
}

TEST(fields_are_read_past_any_optional_ones)
{
    auto_mount_table struct mount_table table = table_of(
        ROOT_MOUNT "2 1 0:30 /sub /mnt ro,nosuid,noexec shared:2 master:1 - fuse.sshfs host: rw\n");
    const struct host_mount *mount = mount_table_find(&table, "/mnt/file");
    assert_string_equal(mount->device, "0:30");
    assert_string_equal(mount->root, "/sub");
    assert_string_equal(mount->point, "/mnt");
    assert_string_equal(mount->type, "fuse.sshfs");
    assert_int_equal(mount->flags, MS_RDONLY | MS_NOEXEC);
    assert_int_equal(mount_table_find(&table, "/mntx")->flags, 0);
}

TEST(octal_escapes_are_undone)
{
    auto_mount_table struct mount_table table =
        table_of("2 1 8:2 /a\\134040\\012 /my\\040-\\040disk rw - vfat /dev/sda2 rw\n");
    const struct host_mount *mount = mount_table_find(&table, "/my - disk");
    assert_non_null(mount);
    assert_string_equal(mount->root, "/a\\040\n");
    assert_string_equal(mount->type, "vfat");
}

TEST(the_topmost_of_stacked_mounts_counts)
{
    auto_mount_table struct mount_table table =
        table_of(ROOT_MOUNT "2 1 0:2 / /mnt rw - autofs none rw\n"
                            "3 2 0:3 / /mnt rw - nfs server:/ rw\n");
    assert_string_equal(mount_table_find(&table, "/mnt")->type, "nfs");
}

TEST(a_mount_below_one_that_came_later_is_covered)
{
    auto_mount_table struct mount_table table =
        table_of(ROOT_MOUNT "2 1 0:2 / /mnt/inner rw - vfat /dev/sda2 rw\n"
                            "3 1 0:3 / /mnt rw - tmpfs none rw\n");
    assert_string_equal(mount_table_find(&table, "/mnt/inner/file")->type, "tmpfs");
}

/* As after an initramfs has moved its mounts to the real root. */
TEST(a_mount_listed_before_its_parent_is_not_covered)
{
    auto_mount_table struct mount_table table =
        table_of("2 1 0:2 / /run rw - tmpfs none rw\n" ROOT_MOUNT);
    assert_string_equal(mount_table_find(&table, "/run")->type, "tmpfs");
}

TEST(a_line_cut_before_its_type_is_skipped)
{
    const char line[] = ROOT_MOUNT;
    for (const char *end = line; end < strstr(line, " - "); end++) {
        auto_free char *cut = must(strndup(line, end - line));
        auto_mount_table struct mount_table table = table_of(cut);
        assert_null(mount_table_find(&table, "/"));
        assert_new_string(aliases_of(&table, "/"), "");
    }
}

TEST(a_bind_mount_of_an_ancestor_or_a_part_is_an_alias)
{
    auto_mount_table struct mount_table table =
        table_of(ROOT_MOUNT "2 1 8:1 /home /backup rw - ext4 /dev/sda1 rw\n"
                            "3 1 8:1 /home/ada/.ssh/id /key rw - ext4 /dev/sda1 rw\n"
                            "4 1 8:2 /home /other rw - ext4 /dev/sda2 rw\n");
    assert_new_string(aliases_of(&table, "/home/ada/.ssh"), "/backup/ada/.ssh|/key");
    assert_new_string(aliases_of(&table, "/backup/bob"), "/home/bob");
    assert_new_string(aliases_of(&table, "/homework"), "");
}

TEST(an_alias_under_another_mount_is_none)
{
    auto_mount_table struct mount_table table =
        table_of(ROOT_MOUNT "2 1 8:1 /home /backup rw - ext4 /dev/sda1 rw\n"
                            "3 2 0:3 / /backup/ada rw - tmpfs none rw\n");
    assert_new_string(aliases_of(&table, "/home/ada/.ssh"), "");
}

TEST(this_hosts_table_has_proc)
{
    auto_mount_table struct mount_table table = {0};
    struct error error;
    assert_int_equal(mount_table_read(&table, &error), 0);
    assert_string_equal(mount_table_find(&table, "/proc/self")->type, "proc");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_are_read_past_any_optional_ones),
        cmocka_unit_test(octal_escapes_are_undone),
        cmocka_unit_test(the_topmost_of_stacked_mounts_counts),
        cmocka_unit_test(a_mount_below_one_that_came_later_is_covered),
        cmocka_unit_test(a_mount_listed_before_its_parent_is_not_covered),
        cmocka_unit_test(a_line_cut_before_its_type_is_skipped),
        cmocka_unit_test(a_bind_mount_of_an_ancestor_or_a_part_is_an_alias),
        cmocka_unit_test(an_alias_under_another_mount_is_none),
        cmocka_unit_test(this_hosts_table_has_proc),
    };
    return cmocka_run_group_tests_name("mount_table", tests, NULL, NULL);
}
