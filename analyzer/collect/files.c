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

static bool is_document(struct cursor *host, const char *path)
{
    char start[4096];
    auto_close int fd = open_at(host, path);
    ssize_t size = fd < 0 ? 0 : file_read_full(fd, start, sizeof start);
    return size > 0 && !entropy_is_noise((struct bytes){start, size});
}

/* An encrypted file often gets a new name, so all that ties it to the old one is its directory. */
static void find_bereft(struct cursor *host, const struct changes *changes, struct map *directories)
{
    for (const struct change *change = changes->items; change < changes->items + changes->count;
         change++) {
        if (change->new_mode || !S_ISREG(change->old_mode) || (change->flags & CHANGE_NONE))
            continue;
        auto_free char *parent = path_parent(change->path);
        if (!map_find(directories, parent) && is_document(host, change->path))
            map_add(directories, parent);
    }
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
    auto_map struct map bereft = {0};
    int64_t total = 0;
    if (!scanner->uses_yara && !scanner->uses_entropy && !scanner->marks.count)
        return;
    if (scanner->uses_entropy)
        find_bereft(&host, changes, &bereft);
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
        auto_free char *parent = path_parent(change->path);
        const char *former = change->from                ? change->from
                             : S_ISREG(change->old_mode) ? change->path
                                                         : NULL;
        job.replaces_document = scanner->uses_entropy &&
                                (former ? is_document(&host, former) : !!map_find(&bereft, parent));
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
