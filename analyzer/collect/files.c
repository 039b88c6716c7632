#include "analyzer/collect/files.h"

#include <poll.h>
#include <sys/param.h>

#include "analyzer/collect/entropy.h"
#include "base/file.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/path.h"
#include "shm/control.h"
#include "workspace/cursor.h"

#define TOTAL_LIMIT (INT64_C(8) << 30)

/* Takes over a descriptor, or reports -errno. */
static void submit(struct scanner *scanner, struct scan_job job, const char *path, int fd)
{
    job.subject = text_copy(path);
    job.window.fd = fd;
    if (fd >= 0) {
        scanner_submit(scanner, job);
        return;
    }
    scanner_skip(scanner, &job, strerror(-fd));
    free(job.subject);
}

void files_scan_executed(struct scanner *scanner, int tracer, int64_t time)
{
    for (struct message message; poll(&(struct pollfd){tracer, POLLIN}, 1, 0) > 0 &&
                                 channel_receive(tracer, &message) == 0;)
        submit(scanner, (struct scan_job){.time = time, ORIGIN_EXECUTED, message.value},
               message.text.message, message.fd < 0 ? -EACCES : message.fd);
}

static int open_at(struct cursor *cursor, const char *path)
{
    struct entry entry;
    int result = cursor_find(cursor, path, &entry);
    return result < 0 ? result : S_ISREG(entry.status.st_mode) ? entry_open(&entry) : -ENOENT;
}

static enum contents classify(struct cursor *host, const char *path)
{
    char start[4096];
    auto_close int fd = open_at(host, path);
    ssize_t size = fd < 0 ? 0 : file_read_full(fd, start, sizeof start);
    if (size <= 0 || entropy_is_noise((struct bytes){start, size}))
        return CONTENTS_OTHER;
    if (!entropy_is_text((struct bytes){start, size}))
        return CONTENTS_DOCUMENT;
    return size == sizeof start ? CONTENTS_LONG_TEXT : CONTENTS_TEXT;
}

/* An encrypted file often gets a new name. It may be the old one with a suffix, or all that ties
 * the two may be their directory. */
struct removals {
    struct map by_name;     /* to the path */
    struct map directories; /* that lost a document */
};

static void find_removals(struct cursor *host, const struct changes *changes,
                          struct removals *removals)
{
    for (const struct change *change = changes->items; change < changes->items + changes->count;
         change++) {
        if (change->new_mode || !S_ISREG(change->old_mode) || (change->flags & CHANGE_NONE))
            continue;
        auto_free char *parent = path_parent(change->path);
        map_add(&removals->by_name, path_name(change->path))->value = change->path;
        if (!map_find(&removals->directories, parent) && classify(host, change->path))
            map_add(&removals->directories, parent);
    }
}

static void removals_free(struct removals *removals)
{
    map_free(&removals->by_name);
    map_free(&removals->directories);
}

static enum contents classify_former(struct cursor *host, const struct removals *removals,
                                     const struct change *change)
{
    /* Brotli has no magic number to tell it from noise. */
    if (text_ends_with(change->path, ".br"))
        return CONTENTS_OTHER;
    if (change->from || S_ISREG(change->old_mode))
        return classify(host, change->from ? change->from : change->path);
    const char *name = path_name(change->path), *dot = strrchr(name, '.');
    auto_free char *stem = must(strndup(name, dot ? dot - name : 0)),
                   *parent = path_parent(change->path);
    const struct map_entry *namesake =
        map_find(&removals->by_name, name) ?: map_find(&removals->by_name, stem);
    if (namesake)
        return classify(host, namesake->value);
    return map_find(&removals->directories, parent) ? CONTENTS_DOCUMENT : CONTENTS_OTHER;
}

static bool has_new_contents(const struct change *change)
{
    bool is_fresh = !S_ISREG(change->old_mode) && !(change->flags & CHANGE_RENAMED);
    return S_ISREG(change->new_mode) && change->size && (change->flags & CHANGE_TOUCHED) &&
           !(change->flags & CHANGE_NONE) &&
           (is_fresh || (change->flags & (CHANGE_CONTENT | CHANGE_SECRET)));
}

void files_scan_changes(struct scanner *scanner, const struct workspace *workspace,
                        const struct changes *changes, int64_t time)
{
    auto_cursor struct cursor host = cursor_open_host(),
                              upper = cursor_open(workspace->directory, WORKSPACE_UPPER);
    CLEANUP(removals_free) struct removals removals = {0};
    int64_t total = 0;
    if (!scanner->uses_yara && !scanner->uses_entropy && !scanner->marks.count)
        return;
    if (scanner->uses_entropy)
        find_removals(&host, changes, &removals);
    for (const struct change *change = changes->items; change < changes->items + changes->count;
         change++) {
        struct scan_job job = {.time = time, ORIGIN_WRITTEN, .subject = change->path};
        if (change->flags & CHANGE_TOO_DEEP)
            scanner_skip(scanner, &job, "its path is too long");
        if ((change->flags & CHANGE_TOO_DEEP) || !has_new_contents(change))
            continue;
        if ((total += MIN(change->size, TOTAL_LIMIT / 8)) > TOTAL_LIMIT) {
            scanner_skip(scanner, &job, "over 8 GB were written");
            continue;
        }
        if (scanner->uses_entropy)
            job.former = classify_former(&host, &removals, change);
        submit(scanner, job, change->path, open_at(&upper, change->path));
    }
}

void files_scan_shared(struct scanner *scanner, const char *path, int64_t time)
{
    auto_cursor struct cursor host = cursor_open_host();
    int fd = open_at(&host, path);
    if (fd != -ENOENT && fd != -ENOTDIR && fd != -ELOOP)
        submit(scanner, (struct scan_job){.time = time, ORIGIN_WRITTEN}, path, fd);
}
