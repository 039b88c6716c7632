#include "workspace/workspace.h"

#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"

#define LOCK_FILE "lock"

enum {
    NAME_LIMIT = 64
};

static bool is_name_character(char character)
{
    return isalnum((unsigned char)character) || strchr("._-", character);
}

int workspace_check_name(const char *name, struct error *error)
{
    bool valid = name[0] && !strchr(".-", name[0]) && strlen(name) <= NAME_LIMIT;
    for (const char *at = name; valid && *at; at++)
        valid = is_name_character(*at);
    if (!valid)
        return error_set(error,
                         "\"%s\" cannot be a name: use up to %d letters, digits and ._- and start "
                         "with neither . nor -",
                         name, NAME_LIMIT);
    return 0;
}

static int open_directory(struct workspace *workspace, char *path, struct error *error)
{
    workspace->path = path;
    workspace->name = path_name(path);
    workspace->directory = directory_open(AT_FDCWD, path);
    if (workspace->directory == -ENOENT)
        return error_set(error, "there is no workspace %s; `shadow-os list` shows those there are",
                         workspace->name);
    if (workspace->directory < 0)
        return error_code(error, workspace->directory, "cannot open the workspace %s", path);
    return 0;
}

static int read_manifest(struct workspace *workspace, struct error *error)
{
    int result = manifest_read(workspace->directory, &workspace->manifest, error);
    if (result < 0)
        error_prefix(error, "workspace %s", workspace->name);
    return result;
}

int workspace_open(struct workspace *workspace, const struct store *store, const char *name,
                   struct error *error)
{
    if (workspace_check_name(name, error) < 0 ||
        open_directory(workspace, path_join(store->workspaces, name), error) < 0)
        return -1;
    return read_manifest(workspace, error);
}

int workspace_join(struct workspace *workspace, int lock, struct error *error)
{
    char path[PATH_MAX];
    workspace->lock = lock;
    if (fcntl(lock, F_SETFD, FD_CLOEXEC) < 0 ||
        file_read_link(AT_FDCWD, path_of_fd(lock).text, path, sizeof path) < 0)
        return error_errno(error, "no workspace was handed over");
    if (open_directory(workspace, path_parent(path), error) < 0)
        return -1;
    return read_manifest(workspace, error);
}

/* The lock belongs to the open file, so it lasts while any process of the run is alive. */
int workspace_lock(struct workspace *workspace, struct error *error)
{
    auto_close int lock =
        openat(workspace->directory, LOCK_FILE, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (lock >= 0 && fcntl(lock, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0) {
        workspace->lock = take_fd(&lock);
        return 0;
    }
    if (errno == EAGAIN)
        return error_set(error, "workspace %s is in use by another run or command",
                         workspace->name);
    return error_errno(error, "cannot lock the workspace %s", workspace->name);
}

bool workspace_is_in_use(const struct workspace *workspace)
{
    struct flock holder = {.l_type = F_WRLCK};
    auto_close int lock = openat(workspace->directory, LOCK_FILE, O_RDONLY | O_CLOEXEC);
    return lock >= 0 && fcntl(lock, F_OFD_GETLK, &holder) == 0 && holder.l_type != F_UNLCK;
}

/* Such as "npm-3f2a": easy to recognize, and short enough to type. */
static char *invent_name(const char *program)
{
    char stem[17];
    size_t length = 0;
    for (const char *at = path_name(program); *at && length < sizeof stem - 1; at++)
        if (length ? is_name_character(*at) : isalnum((unsigned char)*at))
            stem[length++] = *at;
    stem[length] = '\0';
    return text_format("%s-%04x", length ? stem : "run", (unsigned)(clock_now() & 0xffff));
}

char *workspace_new_name(const struct store *store, const char *program)
{
    for (;;) {
        auto_free char *name = invent_name(program), *path = path_join(store->workspaces, name);
        if (!file_exists(AT_FDCWD, path))
            return take_pointer(&name);
    }
}

static int make_directory(struct workspace *workspace, const struct store *store, const char *name,
                          const char *program, struct error *error)
{
    enum {
        ATTEMPTS = 100
    };
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        auto_free char *chosen = name ? text_copy(name) : invent_name(program);
        auto_free char *path = path_join(store->workspaces, chosen);
        workspace->is_new = mkdir(path, 0700) == 0;
        if (workspace->is_new || (errno == EEXIST && name))
            return open_directory(workspace, take_pointer(&path), error);
        if (errno != EEXIST)
            break;
    }
    return error_errno(error, "cannot make a workspace in %s", store->workspaces);
}

int workspace_create(struct workspace *workspace, const struct store *store, const char *name,
                     const char *program, struct error *error)
{
    if ((name && workspace_check_name(name, error) < 0) || store_prepare(store, error) < 0 ||
        make_directory(workspace, store, name, program, error) < 0 ||
        workspace_lock(workspace, error) < 0)
        return -1;
    int result = read_manifest(workspace, error);
    return result == -ENOENT ? 0 : result;
}

int workspace_sync(const struct workspace *workspace, struct error *error)
{
    int result = syncfs(workspace->directory) < 0
                     ? -errno
                     : file_mark(workspace->directory, WORKSPACE_SYNCED);
    return result < 0 ? error_code(error, result, "cannot sync workspace %s", workspace->name) : 0;
}

bool workspace_may_be_incomplete(const struct workspace *workspace)
{
    return file_exists(workspace->directory, WORKSPACE_UPPER) &&
           !file_exists(workspace->directory, WORKSPACE_SYNCED) &&
           !manifest_is_of_this_boot(&workspace->manifest);
}

/* By descriptor, since an address has no room for a long path. */
struct sockaddr_un workspace_socket_address(const struct workspace *workspace, const char *name)
{
    struct sockaddr_un address = {AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/" WORKSPACE_WORK "/%s",
             path_of_fd(workspace->directory).text, name);
    return address;
}

char *workspace_stored_path(const struct workspace *workspace, const char *path)
{
    return text_format("%s/" WORKSPACE_UPPER "%s", workspace->path, path);
}

void workspace_close(struct workspace *workspace)
{
    close_fd(&workspace->lock);
    close_fd(&workspace->directory);
    manifest_free(&workspace->manifest);
    free(take_pointer(&workspace->path));
}
