#include "base/sibling.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/param.h>

#include "base/memory.h"
#include "base/path.h"

int sibling_find(const char *name, char **path, struct error *error)
{
    auto_free char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        return error_errno(error, "cannot find my own program through /proc");
    path_pop(self);
    auto_free char *sibling = path_join(self, name);
    if (access(sibling, X_OK) < 0)
        return error_errno(error, "cannot run %s, which belongs beside shadow-os", sibling);
    *path = take_pointer(&sibling);
    return 0;
}

pid_t sibling_spawn(const struct strings *argv, char *const *variables, const int *descriptors,
                    int count, struct error *error)
{
    auto_free char *path = NULL;
    if (sibling_find(argv->items[0], &path, error) < 0)
        return -1;
    /* By way of numbers that are free, so that none is overwritten before it is copied. */
    int spare = count;
    for (int i = 0; i < count; i++)
        spare = MAX(spare, descriptors[i] + 1);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < count; i++)
        if (descriptors[i] >= 0)
            posix_spawn_file_actions_adddup2(&actions, descriptors[i], spare + i);
        else
            posix_spawn_file_actions_addopen(&actions, spare + i, "/dev/null", O_RDWR, 0);
    for (int i = 0; i < count; i++)
        posix_spawn_file_actions_adddup2(&actions, spare + i, i);
    posix_spawn_file_actions_addclosefrom_np(&actions, count);
    pid_t pid;
    int failure = posix_spawn(&pid, path, &actions, NULL, argv->items, variables);
    posix_spawn_file_actions_destroy(&actions);
    return failure ? error_code(error, -failure, "cannot run %s", path) : pid;
}
