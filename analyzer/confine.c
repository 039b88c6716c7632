#include "analyzer/confine.h"

#include <fcntl.h>
#include <linux/capability.h>

#include "base/confine.h"
#include "base/file.h"
#include "base/identity.h"
#include "base/landlock.h"
#include "base/memory.h"
#include "base/path.h"

#define CAPABILITY(name) (UINT32_C(1) << CAP_##name)

/* For root, whose workspaces hold files of any owner. */
#define NEEDED_CAPABILITIES                                                                        \
    (CAPABILITY(CHOWN) | CAPABILITY(DAC_OVERRIDE) | CAPABILITY(DAC_READ_SEARCH) |                  \
     CAPABILITY(FOWNER) | CAPABILITY(FSETID) | CAPABILITY(KILL) | CAPABILITY(SYS_RESOURCE) |       \
     CAPABILITY(SETFCAP))

static const char needed_calls[] =
    "accept4 access chmod dup faccessat faccessat2 fallocate fchdir fchmod fchmodat fchown "
    "fchownat fcntl fgetxattr flistxattr flock fremovexattr fsetxattr fstatfs fsync ftruncate "
    "getcwd getdents64 getegid geteuid getgid getuid getxattr kill linkat lseek lstat mkdir "
    "mkdirat mknodat openat openat2 pread64 prlimit64 readlink readlinkat recvmsg rename renameat "
    "renameat2 sched_getaffinity sendfile sendmsg setsockopt stat statfs statx symlinkat syncfs "
    "sysinfo tgkill uname unlink unlinkat utimensat";

static int open_path(const char *path)
{
    return open(path, O_PATH | O_CLOEXEC);
}

/* A policy that came through a pipe is a descriptor of shadow-os, which will be out of reach. */
static void keep_piped_policies(struct options *options)
{
    for (size_t i = 0; i < options->count; i++) {
        struct option_use *use = &options->items[i];
        if (option_is_policy_file(use) && text_starts_with(use->value, "/proc/"))
            use->value = text_copy(path_of_fd(open_path(use->value)).text);
    }
}

/* The file may have to be made, behind a link or not, so the rule has to name its directory. */
static int open_directory_of(const char *path)
{
    enum {
        LINK_LIMIT = 40
    };
    char target[PATH_MAX];
    auto_free char *last = text_copy(path);
    for (int i = 0; i < LINK_LIMIT && file_read_link(AT_FDCWD, last, target, sizeof target) > 0;
         i++) {
        auto_free char *link = last, *above = path_parent(link);
        last = target[0] == '/' ? text_copy(target) : path_join(above, target);
    }
    auto_free char *directory = path_parent(last);
    return open_path(directory);
}

static void allow_output(struct ruleset *ruleset, const char *given, bool is_replaced)
{
    const uint64_t rights = LANDLOCK_ACCESS_FS_WRITE_FILE | ACCESS_TRUNCATE |
                            LANDLOCK_ACCESS_FS_MAKE_REG |
                            (is_replaced ? LANDLOCK_ACCESS_FS_REMOVE_FILE : 0);
    auto_free char *path = given ? path_locate(given) : NULL;
    if (!path)
        return;
    struct stat status;
    bool is_special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    landlock_allow(ruleset, is_special ? open_path(path) : open_directory_of(path), rights);
}

static int limit_writing(const struct options *options, const struct workspace *workspace)
{
    struct ruleset ruleset = landlock_begin(ACCESS_WRITE | LANDLOCK_ACCESS_FS_EXECUTE);
    /* Before Linux 5.19, any ruleset would keep us from moving a file within the workspace. */
    if (ruleset.fd < 0 || !(ruleset.handled & ACCESS_REFER)) {
        close_fd(&ruleset.fd);
        return 0;
    }
    if (workspace) {
        auto_free char *store = path_parent(workspace->path);
        landlock_allow(&ruleset, open_path(workspace->path), ACCESS_WRITE);
        landlock_allow(&ruleset, open_path(store),
                       LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_REMOVE_DIR);
    }
    landlock_allow(&ruleset, open_path("/dev/shm"),
                   (ACCESS_TO_FILES & ACCESS_WRITE) | LANDLOCK_ACCESS_FS_MAKE_REG |
                       LANDLOCK_ACCESS_FS_REMOVE_FILE);
    allow_output(&ruleset, options->report, false);
    allow_output(&ruleset, options->learning ? options->output : NULL, true);
    return landlock_enforce(&ruleset);
}

int confine_analyzer(struct options *options, const struct workspace *workspace,
                     struct error *error)
{
    keep_piped_policies(options);
    if (options->ring_fd)
        identity_own_files(); /* for the change set, while we still may */
    if (confine_privileges(NEEDED_CAPABILITIES, error) < 0)
        return -1;
    int result = limit_writing(options, workspace);
    if (result < 0)
        return error_code(error, result, "cannot give up access to files");
    return confine_calls(needed_calls, error);
}
