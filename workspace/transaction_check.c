/* The half of a transaction that only looks. */
#include <fcntl.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/identity.h"
#include "base/memory.h"
#include "base/path.h"
#include "workspace/attributes.h"
#include "workspace/compare.h"
#include "workspace/transaction.h"

struct check {
    struct transaction *transaction;
    struct cursor host;
    const char *no_directory; /* the host has none at this path, so it has nothing below it */
    bool is_being_placed;     /* but we are making one there */
    char *writable;           /* the directory that was last found so */
    const char *replacing;    /* a directory that a file is to replace */
};

static void add_problem(struct check *check, bool forceable, const char *path, const char *text)
{
    if (!forceable || !check->transaction->force)
        *array_push(&check->transaction->problems) =
            (struct problem){text_format("%s: %s", path, text), forceable};
}

static void add_conflict(struct check *check, const char *path, const char *what)
{
    auto_free char *text =
        text_format("%s after the %s", what, check->transaction->undoing ? "commit" : "run began");
    add_problem(check, true, path, text);
}

static enum step step_for(const struct change *change, const struct entry *real)
{
    if (!change->new_mode)
        return STEP_REMOVE;
    return S_ISDIR(change->new_mode) && S_ISDIR(real->status.st_mode) ? STEP_ADJUST : STEP_PLACE;
}

static enum step decide(struct check *check, struct change *change, const struct entry *real)
{
    const struct transaction *transaction = check->transaction;
    mode_t mode = real->status.st_mode;
    bool ctime_is_ours =
        transaction->resumed ||
        undos_explain(&transaction->undos, clock_from_timespec(real->status.st_ctim));
    /* If only attributes changed, the new file looks like the old but must not be its backup. */
    if (transaction->resumed && !(change->flags & CHANGE_TIME) &&
        compare_is_applied(change, &check->transaction->source, real))
        return STEP_NONE;
    if (!(change->flags & CHANGE_RACED) && change_base_is(change, &real->status, !ctime_is_ours))
        return step_for(change, real);
    if (compare_is_applied(change, &check->transaction->source, real)) {
        change->flags |= transaction->resumed ? 0 : CHANGE_ALREADY;
        return STEP_NONE;
    }
    /* A file and a directory trade places in two steps, and we were killed between them. */
    if (transaction->resumed && !mode && S_ISDIR(change->old_mode) != S_ISDIR(change->new_mode))
        return STEP_PLACE;
    add_conflict(check, change->path,
                 !mode              ? "was removed"
                 : change->old_mode ? "changed"
                                    : "appeared");
    return step_for(change, real);
}

/* A parent that the program did not change. */
static enum step decide_parent(struct check *check, struct change *change, const struct entry *real)
{
    mode_t mode = real->status.st_mode;
    if (S_ISDIR(mode) && (change->old_mode & ~mode & S_IWUSR) && !identity_is_root())
        add_conflict(check, change->path, "was made read-only");
    if (!S_ISDIR(change->new_mode) || S_ISDIR(mode))
        return STEP_NONE;
    if (mode) {
        add_problem(check, false, change->path,
                    S_ISLNK(mode) ? "is now a symbolic link, which is never followed"
                                  : "is no longer a directory");
        return STEP_NONE;
    }
    add_conflict(check, change->path, "was removed");
    change->flags &= ~CHANGE_NONE;
    return STEP_PLACE;
}

/* What has come into a directory since is nobody's to remove, even by force. */
static void check_emptied(struct check *check, const struct change *change,
                          const struct entry *real)
{
    auto_strings struct strings names = {0};
    auto_close int directory = entry_open(real);
    int result = directory < 0 ? directory : directory_list(directory, &names);
    if (result < 0)
        add_problem(check, false, change->path, strerror(-result));
    for (size_t i = 0; i < names.count; i++) {
        auto_free char *path = path_join(change->path, names.items[i]);
        const struct change *child = changes_find(&check->transaction->plan, path);
        if (child && !child->new_mode && !(child->flags & CHANGE_NONE))
            continue;
        if (change->new_mode || (check->replacing && path_is_within(path, check->replacing)))
            add_problem(check, false, path, "is in a directory that a file is to replace");
        else
            add_conflict(check, path, "appeared");
    }
    if (change->new_mode)
        check->replacing = change->path;
}

static void check_access(struct check *check, const struct change *change, const struct entry *real)
{
    auto_free char *parent = path_parent(change->path);
    struct statx target = {0};
    struct stat directory;
    if (!check->writable || !text_equal(check->writable, parent)) {
        if (real->directory < 0 || faccessat(real->directory, ".", W_OK | X_OK, AT_EACCESS) < 0)
            add_problem(check, false, change->path, strerror(real->directory < 0 ? ENOENT : errno));
        free(check->writable);
        check->writable = take_pointer(&parent);
    }
    if (!real->status.st_mode)
        return;
    statx(real->directory, real->name, AT_SYMLINK_NOFOLLOW, 0, &target);
    if (target.stx_attributes & STATX_ATTR_MOUNT_ROOT)
        add_problem(check, false, change->path, "is a mount point, which cannot be replaced");
    else if (target.stx_attributes & (STATX_ATTR_IMMUTABLE | STATX_ATTR_APPEND))
        add_problem(check, false, change->path, "is immutable");
    else if (!identity_is_root() && real->status.st_uid != geteuid() &&
             fstat(real->directory, &directory) == 0 && (directory.st_mode & S_ISVTX) &&
             directory.st_uid != geteuid())
        add_problem(check, false, change->path, "is another user's, in a sticky directory");
}

static void check_privilege(struct check *check, const struct change *change)
{
    struct transaction *transaction = check->transaction;
    struct entry stored;
    if (!S_ISREG(change->new_mode) || transaction->undoing || transaction->resumed)
        return;
    if (change->new_mode & (S_ISUID | S_ISGID)) {
        add_problem(check, true, change->path,
                    change->new_mode & S_ISUID ? "would be setuid" : "would be setgid");
    } else if (identity_is_root() &&
               cursor_find(&transaction->source, change->path, &stored) == 0) {
        auto_close int fd = entry_open(&stored);
        if (attributes_grant_capabilities(fd))
            add_problem(check, true, change->path, "would have capabilities");
    }
}

static enum step check_unreachable(struct check *check, struct change *change)
{
    bool is_wanted =
        change->new_mode && (!(change->flags & CHANGE_NONE) || S_ISDIR(change->new_mode));
    if (!is_wanted || !check->is_being_placed) {
        change->flags |= check->transaction->resumed ? 0 : CHANGE_ALREADY;
        return STEP_NONE;
    }
    change->flags &= ~CHANGE_NONE;
    change_set_base(change, &(struct stat){0});
    return STEP_INSIDE;
}

static enum step check_reachable(struct check *check, struct change *change)
{
    struct entry real;
    int result = cursor_find(&check->host, change->path, &real);
    if (result < 0 && !((change->flags & CHANGE_NONE) && !S_ISDIR(change->new_mode))) {
        add_problem(check, false, change->path,
                    result == -ELOOP || result == -ENOTDIR
                        ? "has a link or a file on the way to it, where a directory was"
                        : strerror(-result));
        check->no_directory = change->path;
        check->is_being_placed = false;
        return STEP_NONE;
    }
    enum step step = (change->flags & CHANGE_NONE ? decide_parent : decide)(check, change, &real);
    if (!S_ISDIR(real.status.st_mode)) {
        check->no_directory = change->path;
        check->is_being_placed = step == STEP_PLACE && S_ISDIR(change->new_mode);
    }
    if (step == STEP_PLACE || step == STEP_REMOVE) {
        check_access(check, change, &real);
        if (S_ISDIR(real.status.st_mode))
            check_emptied(check, change, &real);
    }
    /* After a kill, what was there first is in the backup, though it is gone from the host. */
    if (step != STEP_NONE && (real.status.st_mode || !check->transaction->resumed))
        change_set_base(change, &real.status);
    change->flags &= ~CHANGE_RACED;
    return step;
}

void transaction_check(struct transaction *transaction)
{
    struct check check = {transaction, cursor_open_host()};
    transaction->steps = allocate((transaction->plan.count + 1) * sizeof *transaction->steps);
    for (size_t i = 0; i < transaction->plan.count; i++) {
        struct change *change = &transaction->plan.items[i];
        if (change->flags & CHANGE_TOO_DEEP)
            add_problem(&check, false, change->path, "the path is too long");
        else if (check.no_directory && path_is_within(change->path, check.no_directory))
            transaction->steps[i] = check_unreachable(&check, change);
        else
            transaction->steps[i] = check_reachable(&check, change);
        if (transaction->steps[i] != STEP_NONE)
            check_privilege(&check, change);
    }
    free(check.writable);
    cursor_close(&check.host);
}

void transaction_invert(struct transaction *transaction)
{
    auto_cursor struct cursor host = cursor_open_host();
    changes_drop(&transaction->plan, CHANGE_NONE | CHANGE_ALREADY);
    for (size_t i = 0; i < transaction->plan.count; i++) {
        struct change *change = &transaction->plan.items[i];
        struct entry real;
        cursor_find(&host, change->path, &real);
        free(take_pointer(&change->from));
        bool is_kept_directory = change_removes_tree(change) && S_ISDIR(real.status.st_mode);
        change->new_mode = change->old_mode;
        change_set_base(change, &real.status);
        change->flags = is_kept_directory || (!change->old_mode && !change->new_mode)
                            ? CHANGE_NONE
                            : change->flags & CHANGE_DIFFERENCES;
    }
    changes_drop(&transaction->plan, CHANGE_NONE);
}

void transaction_free(struct transaction *transaction)
{
    for (size_t i = 0; i < transaction->problems.count; i++)
        free(transaction->problems.items[i].text);
    free(transaction->problems.items);
    free(transaction->steps);
    changes_free(&transaction->plan);
    cursor_close(&transaction->source);
    close_fd(&transaction->directory);
}
