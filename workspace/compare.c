#include "workspace/compare.h"

#include <limits.h>
#include <sys/param.h>

#include "base/file.h"
#include "base/identity.h"
#include "workspace/attributes.h"
#include "workspace/change.h"

static off_t next_data(int fd, off_t from, off_t size)
{
    off_t data = lseek(fd, from, SEEK_DATA);
    return data >= 0 ? data : errno == ENXIO ? size : from;
}

static bool contents_equal(int a, int b, off_t size)
{
    enum {
        BLOCK = 64 << 10
    };
    char a_block[BLOCK], b_block[BLOCK];
    for (off_t at = 0; at < size;) {
        ssize_t length = pread(a, a_block, MIN(BLOCK, size - at), at);
        if (length <= 0 || pread(b, b_block, length, at) != length ||
            memcmp(a_block, b_block, length) != 0)
            return false;
        /* A hole in both is skipped: a sparse file can be terabytes long. */
        if ((at += length) < size && a_block[length - 1] == 0) {
            off_t in_a = next_data(a, at, size), in_b = next_data(b, at, size);
            at = MIN(in_a, in_b);
        }
    }
    return true;
}

static unsigned compare_files(const struct entry *stored, const struct entry *real)
{
    if (stored->status.st_size != real->status.st_size)
        return CHANGE_CONTENT;
    auto_close int new = entry_open(stored), old = entry_open(real);
    if (new < 0 || old < 0 || !contents_equal(new, old, stored->status.st_size))
        return CHANGE_CONTENT;
    return attributes_contained(new, old) && attributes_contained(old, new) ? 0 : CHANGE_ATTRIBUTES;
}

static unsigned compare_links(const struct entry *stored, const struct entry *real)
{
    char new[PATH_MAX], old[PATH_MAX];
    bool equal = file_read_link(stored->directory, stored->name, new, sizeof new) >= 0 &&
                 file_read_link(real->directory, real->name, old, sizeof old) >= 0 &&
                 text_equal(new, old);
    return equal ? 0 : CHANGE_CONTENT;
}

static unsigned compare_directories(const struct entry *stored, const struct entry *real,
                                    bool is_stand_in)
{
    auto_close int new = entry_open(stored), old = entry_open(real);
    if (new < 0 || old < 0)
        return 0;
    return attributes_contained(new, old) && (is_stand_in || attributes_contained(old, new))
               ? 0
               : CHANGE_ATTRIBUTES;
}

unsigned compare_entries(const struct entry *stored, const struct entry *real, bool is_stand_in)
{
    const struct stat *new = &stored->status, *old = &real->status;
    /* The stand-in for another user's directory has an owner and a mode that we made up. */
    if (S_ISDIR(new->st_mode) && !identity_is_root() && new->st_uid != old->st_uid)
        return 0;

    unsigned flags = new->st_mode != old->st_mode ? CHANGE_MODE : 0;
    if (identity_is_root() && (new->st_uid != old->st_uid || new->st_gid != old->st_gid))
        flags |= CHANGE_OWNER;
    if (S_ISREG(new->st_mode))
        flags |= compare_files(stored, real);
    if (S_ISLNK(new->st_mode))
        flags |= compare_links(stored, real);
    if (S_ISDIR(new->st_mode))
        flags |= compare_directories(stored, real, is_stand_in);
    return flags && S_ISREG(old->st_mode) && old->st_nlink > 1 ? flags | CHANGE_SPLIT : flags;
}

bool compare_are_twins(const struct entry *stored, const struct entry *real)
{
    const struct stat *new = &stored->status, *old = &real->status;
    return S_ISREG(new->st_mode) && S_ISREG(old->st_mode) &&
           memcmp(&new->st_mtim, &old->st_mtim, sizeof new->st_mtim) == 0 &&
           !compare_entries(stored, real, false);
}

bool compare_is_applied(const struct change *change, struct cursor *stored,
                        const struct entry *real)
{
    mode_t type = real->status.st_mode & S_IFMT;
    struct entry version;
    if (!type || type != (change->new_mode & S_IFMT))
        return !type && !change->new_mode;
    /* A new directory that somebody else has made too serves as it is. */
    if (type == S_IFDIR && !S_ISDIR(change->old_mode))
        return true;
    return cursor_find(stored, change->path, &version) == 0 &&
           (version.status.st_mode & S_IFMT) == type &&
           !compare_entries(&version, real, change->flags & CHANGE_STAND_IN);
}
