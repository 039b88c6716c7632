#include "tracer/sandbox/grants.h"

#include <fcntl.h>
#include <sys/mount.h>
#include <sys/resource.h>

#include "base/file.h"
#include "base/landlock.h"
#include "base/memory.h"
#include "base/path.h"
#include "tracer/sandbox/command.h"
#include "tracer/sandbox/network.h"

static const char *const devices[] = {"/dev/null",    "/dev/zero", "/dev/full", "/dev/random",
                                      "/dev/urandom", "/dev/tty",  "/dev/pts"};

/* The program's /proc is not ours, and its own entry there is a new one for each process. */
static char *real_inside(struct locator *locator, const char *root, const char *path)
{
    const char *inside = path_strip_root(path, root);
    if (path_is_within(inside, "/proc/self") || path_is_within(inside, "/proc/thread-self"))
        return text_copy("/proc");
    struct stat status;
    auto_free char *real = lstat(path, &status) < 0  ? NULL
                           : S_ISLNK(status.st_mode) ? realpath(path, NULL)
                                                     : locator_locate(locator, path);
    if (!real || !path_is_within(real, root) || path_is_within(real, "/proc"))
        return text_copy(inside);
    return text_copy(path_strip_root(real, root));
}

static void add_all(struct map *granted, const struct strings *patterns, const char *root,
                    bool but_root)
{
    CLEANUP(locator_free) struct locator locator = {0};
    for (size_t i = 0; i < patterns->count; i++) {
        auto_free char *pattern = path_join(root, patterns->items[i]);
        auto_strings struct strings matches = {0};
        path_add_matches(&matches, pattern);
        for (size_t j = 0; j < matches.count; j++) {
            auto_free char *real = real_inside(&locator, root, matches.items[j]);
            if (real[1] || !but_root)
                map_add(granted, real);
        }
    }
}

void grants_plan(struct grants *grants, const struct policy *policy, const char *root)
{
    grants->limits_reading = policy_restricts(&policy->read);
    grants->limits_writing = policy_restricts(&policy->write);
    grants->has_devices = !policy->grants_no_devices;
    if (grants->limits_reading) {
        add_all(&grants->read, &policy->read, root, false);
        add_all(&grants->read, &policy->write, root, true);
    }
    if (grants->limits_writing)
        add_all(&grants->write, &policy->write, root, false);
}

bool grants_allow(const struct grants *grants, const char *path, bool for_writing)
{
    for (size_t i = 0; grants->has_devices && i < COUNT_OF(devices); i++)
        if (path_is_within(path, devices[i]))
            return true;
    return for_writing ? !grants->limits_writing || map_find_ancestor(&grants->write, path)
                       : !grants->limits_reading || map_find_ancestor(&grants->read, path);
}

bool grants_start_within(const struct grants *grants, const char *path)
{
    return map_find(&grants->read, path) || map_find_descendant(&grants->read, path) ||
           map_find(&grants->write, path) || map_find_descendant(&grants->write, path);
}

/* An earlier run may have left a link where a granted path was. */
static int open_granted(int root, const char *path)
{
    return file_open_without_links(root, path_relative(path), O_PATH);
}

static bool is_topmost(const struct map *granted, const char *path)
{
    auto_free char *parent = path_parent(path);
    return !map_find_ancestor(granted, parent);
}

/* Each writable tree is copied before everything is made read-only, and put back after. */
int grants_mount(const struct grants *grants, struct error *error)
{
    struct mount_attr read_only = {.attr_set = MOUNT_ATTR_RDONLY};
    if (!grants->limits_writing || map_find(&grants->write, "/"))
        return 0;
    struct rlimit programs_limit;
    getrlimit(RLIMIT_NOFILE, &programs_limit);
    file_raise_descriptor_limit();
    auto_close int root = open("/", O_PATH | O_CLOEXEC);
    auto_free int *trees = allocate((grants->write.count + 1) * sizeof *trees);
    int *tree = trees;
    MAP_FOREACH(entry, &grants->write) {
        auto_close int path =
            is_topmost(&grants->write, entry->key) ? open_granted(root, entry->key) : -1;
        *tree = path < 0
                    ? -1
                    : open_tree(path, "",
                                OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE | AT_EMPTY_PATH);
        if (*tree++ < 0 && path >= 0)
            return error_errno(error, "vfs.write: cannot keep %s writable", entry->key);
    }
    if (mount_setattr(root, "", AT_EMPTY_PATH | AT_RECURSIVE, &read_only, sizeof read_only) < 0)
        return error_errno(error, "vfs.write: cannot make the rest read-only");
    tree = trees;
    MAP_FOREACH(entry, &grants->write) {
        auto_close int copy = *tree++;
        if (copy >= 0 && move_mount(copy, "", AT_FDCWD, entry->key, MOVE_MOUNT_F_EMPTY_PATH) < 0)
            return error_errno(error, "vfs.write: cannot keep %s writable", entry->key);
    }
    setrlimit(RLIMIT_NOFILE, &programs_limit);
    return 0;
}

static void add_rules(struct ruleset *ruleset, const struct grants *grants, const char *program)
{
    auto_close int root = open("/", O_PATH | O_CLOEXEC);
    MAP_FOREACH(entry, &grants->read)
        landlock_allow(ruleset, open_granted(root, entry->key), ACCESS_READ);
    MAP_FOREACH(entry, &grants->write)
        landlock_allow(ruleset, open_granted(root, entry->key), ACCESS_WRITE);
    /* Any ruleset forbids moving a file between directories, unless it says otherwise. */
    if (!grants->limits_writing)
        landlock_allow(ruleset, open_granted(root, "/"), ACCESS_REFER);
    for (size_t i = 0; grants->has_devices && i < COUNT_OF(devices); i++)
        landlock_allow(ruleset, open_granted(root, devices[i]),
                       ACCESS_TO_FILES | LANDLOCK_ACCESS_FS_READ_DIR);

    landlock_allow(ruleset, open_granted(root, NETWORK_DIRECTORY), ACCESS_READ);
    landlock_allow(ruleset, open_granted(root, NETWORK_DIRECTORY "/resolv.conf"), ACCESS_READ);

    auto_strings struct strings programs = {0};
    command_list_programs(program, &programs);
    for (size_t i = 0; i < programs.count; i++)
        landlock_allow(ruleset, open(programs.items[i], O_PATH | O_CLOEXEC), ACCESS_READ);
}

int grants_enforce(const struct grants *grants, const char *program, struct error *error)
{
    if (!grants->limits_reading && !grants->limits_writing)
        return 0;
    struct ruleset ruleset =
        landlock_begin(ACCESS_REFER | (grants->limits_reading ? ACCESS_READ : 0) |
                       (grants->limits_writing ? ACCESS_WRITE : 0));
    add_rules(&ruleset, grants, program);
    int result = landlock_enforce(&ruleset);
    return result < 0 ? error_code(error, result, "cannot apply vfs.read and vfs.write") : 0;
}

void grants_free(struct grants *grants)
{
    map_free(&grants->read);
    map_free(&grants->write);
}
