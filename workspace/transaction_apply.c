/* The half of a transaction that writes. */
#include <fcntl.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "workspace/attributes.h"
#include "workspace/backup.h"
#include "workspace/compare.h"
#include "workspace/transaction.h"
#include "workspace/workspace.h"

#define MARK_STAGED "staged"
#define MARK_BEGUN "begun"

struct filesystem {
    dev_t device;
    int fd;
};

struct apply {
    struct transaction *transaction;
    struct cursor host;
    struct cursor staging; /* the host too, at the temporary names */
    struct backup backup;
    struct copier copier;
    size_t top; /* the entry that was last STEP_PLACE */
    size_t done;
    struct {
        struct filesystem *items;
        size_t count;
    } touched;
};

struct temporary_name {
    char text[64];
};

static struct temporary_name temporary_name(const struct transaction *transaction, size_t index)
{
    struct temporary_name name;
    snprintf(name.text, sizeof name.text, ".shadow-os-%s-%zu", transaction->token, index);
    return name;
}

/* Call for the entries in order. */
static char *staged_path(struct apply *apply, size_t index)
{
    const struct transaction *transaction = apply->transaction;
    if (transaction->steps[index] == STEP_PLACE)
        apply->top = index;
    const char *top = transaction->plan.items[apply->top].path;
    return text_format("%.*s%s%s", (int)(path_name(top) - top), top,
                       temporary_name(transaction, apply->top).text,
                       transaction->plan.items[index].path + strlen(top));
}

static void note_filesystem(struct apply *apply, const struct entry *real)
{
    struct stat parent = real->status;
    if (!parent.st_mode && fstat(real->directory, &parent) < 0)
        return;
    for (size_t i = 0; i < apply->touched.count; i++)
        if (apply->touched.items[i].device == parent.st_dev)
            return;
    int fd = directory_open(real->directory, ".");
    if (fd >= 0)
        *array_push(&apply->touched) = (struct filesystem){parent.st_dev, fd};
}

/* One sync for each filesystem, where an fsync for each file would take minutes. */
static int sync_all(const struct apply *apply)
{
    for (size_t i = 0; i < apply->touched.count; i++)
        if (syncfs(apply->touched.items[i].fd) < 0)
            return -errno;
    return 0;
}

/* Within one filesystem the stored file itself can go, as it is about to leave its tree. That saves
 * writing its blocks again and freeing the old ones. */
static bool link_stored(const struct transaction *transaction, const struct entry *stored,
                        int parent, const char *name)
{
    struct stat directory;
    if (!stored->status.st_mode || S_ISDIR(stored->status.st_mode))
        return false;
    if (!transaction->undoing) {
        /* Not if another name for it may stay in the workspace, or if it is due another group. */
        if (stored->status.st_nlink > 1 || fstat(parent, &directory) < 0 ||
            directory.st_dev != stored->status.st_dev ||
            ((directory.st_mode & S_ISGID) && directory.st_gid != stored->status.st_gid))
            return false;
        auto_close int fd = S_ISREG(stored->status.st_mode) ? entry_open(stored) : -1;
        if (fd < 0 || attributes_remove_overlay_marks(fd) < 0)
            return false;
    }
    return linkat(stored->directory, stored->name, parent, name, 0) == 0;
}

/* The overlay copies what it renames, which parts a file from its other hard links. So if a renamed
 * file is still the same, the real one gets the new name. */
static bool link_renamed(struct apply *apply, const struct change *change,
                         const struct entry *stored, int parent, const char *name)
{
    struct entry real;
    return change->from && cursor_find(&apply->host, change->from, &real) == 0 &&
           real.status.st_nlink > 1 && compare_are_twins(stored, &real) &&
           linkat(real.directory, real.name, parent, name, 0) == 0;
}

static int write_new(struct apply *apply, size_t index)
{
    struct transaction *transaction = apply->transaction;
    auto_free char *path = staged_path(apply, index);
    const struct change *change = &transaction->plan.items[index];
    struct entry stored;
    int result = cursor_find(&transaction->source, change->path, &stored);
    int parent = result < 0 ? result : cursor_parent(&apply->staging, path);
    if (parent < 0)
        return parent;
    if (link_renamed(apply, change, &stored, parent, path_name(path))) {
        copier_remember(&apply->copier, &stored, path);
        return 0;
    }
    if (link_stored(transaction, &stored, parent, path_name(path)))
        return 0;
    return copy_entry(&apply->copier, &stored, parent, path_name(path), path);
}

static int stage(struct apply *apply, size_t index)
{
    const char *path = apply->transaction->plan.items[index].path;
    enum step step = apply->transaction->steps[index];
    if (step != STEP_NONE && step != STEP_INSIDE) {
        struct entry real;
        int result = cursor_find(&apply->host, path, &real);
        /* A directory that was being adjusted at a kill is no longer as its backup has it. */
        bool is_backed_up = step == STEP_ADJUST && apply->transaction->resumed;
        if (result < 0 ||
            (!is_backed_up && (result = backup_prepare(&apply->backup, path, &real)) < 0))
            return result;
        note_filesystem(apply, &real);
    }
    return step == STEP_PLACE || step == STEP_INSIDE ? write_new(apply, index) : 0;
}

/* A file that is on the host already, and to which a new one may be a hard link. */
static int offer_as_link(struct apply *apply, size_t index)
{
    struct transaction *transaction = apply->transaction;
    const struct change *change = &transaction->plan.items[index];
    struct entry stored, real;
    if (transaction->steps[index] == STEP_NONE && (change->flags & CHANGE_LINKED) &&
        cursor_find(&transaction->source, change->path, &stored) == 0 &&
        cursor_find(&apply->host, change->path, &real) == 0 &&
        (!(change->flags & CHANGE_NONE) || change_base_is(change, &real.status, false)))
        copier_remember(&apply->copier, &stored, change->path);
    return 0;
}

static int finish_directory(struct apply *apply, size_t index)
{
    struct transaction *transaction = apply->transaction;
    const struct change *change = &transaction->plan.items[index];
    enum step step = transaction->steps[index];
    if ((step != STEP_PLACE && step != STEP_INSIDE) || !S_ISDIR(change->new_mode))
        return 0;
    auto_free char *path = staged_path(apply, index);
    struct entry stored, staged;
    int result = cursor_find(&transaction->source, change->path, &stored);
    if (result < 0 || (result = cursor_find(&apply->staging, path, &staged)) < 0)
        return result;
    return copy_directory_metadata(&apply->copier, &stored, &staged);
}

static int adjust(struct apply *apply, const struct change *change, const struct entry *real)
{
    struct entry stored;
    int result = cursor_find(&apply->transaction->source, change->path, &stored);
    stored.status.st_mtim.tv_nsec = stored.status.st_atim.tv_nsec = UTIME_OMIT;
    struct copier copier = {.only_adds_attributes = change->flags & CHANGE_STAND_IN};
    return result < 0 ? result : copy_directory_metadata(&copier, &stored, real);
}

static int remove_real(const struct entry *real, bool may_stay)
{
    int flags = S_ISDIR(real->status.st_mode) ? AT_REMOVEDIR : 0;
    if (!real->status.st_mode || unlinkat(real->directory, real->name, flags) == 0)
        return 0;
    return may_stay && errno == ENOTEMPTY ? 0 : -errno;
}

static int swap(struct apply *apply, size_t index)
{
    const struct transaction *transaction = apply->transaction;
    const struct change *change = &transaction->plan.items[index];
    enum step step = transaction->steps[index];
    struct entry real;
    int result = cursor_find(&apply->host, change->path, &real);
    if (result < 0)
        return result;
    /* Writing the new files may have taken a while. */
    if (real.status.st_mode && !change_base_is(change, &real.status, true))
        return -ESTALE;
    if (step == STEP_ADJUST)
        return adjust(apply, change, &real);
    if ((result = backup_complete(&apply->backup, change->path, &real)) < 0)
        return result;
    if (step == STEP_REMOVE)
        return remove_real(&real, true);
    if (S_ISDIR(real.status.st_mode) != S_ISDIR(change->new_mode) &&
        (result = remove_real(&real, false)) < 0)
        return result;
    struct temporary_name name = temporary_name(transaction, index);
    return renameat(real.directory, name.text, real.directory, real.name) < 0 ? -errno : 0;
}

static bool is_addition(const struct transaction *transaction, size_t index)
{
    return transaction->steps[index] == STEP_PLACE &&
           !change_removes_tree(&transaction->plan.items[index]);
}

static int swap_addition(struct apply *apply, size_t index)
{
    return is_addition(apply->transaction, index) ? swap(apply, index) : 0;
}

static int swap_removal(struct apply *apply, size_t index)
{
    enum step step = apply->transaction->steps[index];
    if (step == STEP_NONE || step == STEP_INSIDE || is_addition(apply->transaction, index))
        return 0;
    return swap(apply, index);
}

struct pass {
    int (*each)(struct apply *apply, size_t index);
    bool backwards;
    bool counts; /* towards the progress shown */
};

static const struct pass staging_passes[] = {
    {offer_as_link}, {stage, .counts = true}, {finish_directory}};

/* Additions go first, so that at no moment are both names of a renamed file gone. */
static const struct pass swapping_passes[] = {{swap_addition, .counts = true},
                                              {swap_removal, .backwards = true, .counts = true}};

enum {
    COUNTING_PASSES = 3
};

static int run_passes(struct apply *apply, const struct pass *passes, size_t count,
                      struct error *error)
{
    const struct transaction *transaction = apply->transaction;
    size_t total = transaction->plan.count;
    for (const struct pass *pass = passes; pass < passes + count; pass++) {
        for (size_t i = 0; i < total; i++) {
            size_t index = pass->backwards ? total - 1 - i : i;
            const char *path = transaction->plan.items[index].path;
            int result = pass->each(apply, index);
            if (result == -ESTALE)
                return error_set(error, "%s: changed just now", path);
            if (result < 0)
                return error_code(error, result, "%s", path);
            if (pass->counts && transaction->progress)
                transaction->progress(++apply->done, COUNTING_PASSES * total);
        }
    }
    int result = sync_all(apply);
    return result < 0 ? error_code(error, result, "cannot sync") : 0;
}

static int mark(const struct transaction *transaction, const char *name, struct error *error)
{
    int result = file_mark(transaction->directory, name);
    return result < 0 ? error_code(error, result, "cannot write in the state directory") : 0;
}

static int stage_and_swap(struct apply *apply, struct error *error)
{
    const struct transaction *transaction = apply->transaction;
    int result = backup_open(&apply->backup, transaction->directory, transaction->undoing);
    if (result < 0)
        return error_code(error, result, "cannot write in the state directory");
    note_filesystem(apply, &(struct entry){transaction->directory});
    if (mark(transaction, MARK_STAGED, error) < 0 ||
        run_passes(apply, staging_passes, COUNT_OF(staging_passes), error) < 0 ||
        mark(transaction, MARK_BEGUN, error) < 0) {
        transaction_sweep(transaction);
        return -1;
    }
    return run_passes(apply, swapping_passes, COUNT_OF(swapping_passes), error);
}

int transaction_apply(struct transaction *transaction, struct error *error)
{
    struct apply apply = {transaction, cursor_open_host(), cursor_open_host(), {CURSOR_CLOSED}};
    int result = stage_and_swap(&apply, error);
    for (size_t i = 0; i < apply.touched.count; i++)
        close(apply.touched.items[i].fd);
    free(apply.touched.items);
    copier_free(&apply.copier);
    backup_close(&apply.backup);
    cursor_close(&apply.host);
    cursor_close(&apply.staging);
    return result;
}

bool transaction_has_begun(int directory)
{
    return file_exists(directory, MARK_BEGUN);
}

int64_t transaction_began_at(int directory)
{
    struct stat mark;
    return fstatat(directory, MARK_STAGED, &mark, 0) < 0 ? INT64_MAX
                                                         : clock_from_timespec(mark.st_ctim);
}

bool transaction_is_staged(int directory)
{
    return file_exists(directory, MARK_STAGED);
}

void transaction_sweep(const struct transaction *transaction)
{
    if (!transaction_is_staged(transaction->directory))
        return;
    auto_cursor struct cursor host = cursor_open_host();
    for (size_t i = 0; i < transaction->plan.count; i++) {
        const struct change *change = &transaction->plan.items[i];
        int parent = change->new_mode ? cursor_parent(&host, change->path) : -1;
        if (parent >= 0)
            directory_remove(parent, temporary_name(transaction, i).text);
    }
    if (transaction_has_begun(transaction->directory))
        return;
    directory_remove(transaction->directory, WORKSPACE_UPPER);
    unlinkat(transaction->directory, MARK_STAGED, 0);
}
