#include "workspace/change_file.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"

enum {
    BLOCK = 64 << 10, /* several times the longest record */
};

/* Commands act on these paths, so a file that is not as we write them is not believed. */
static bool is_plausible(const struct changes *changes)
{
    const struct change *last = &changes->items[changes->count - 1];
    return last->path[0] == '/' && last->path[1] &&
           (changes->count == 1 || path_compare(last[-1].path, last->path) < 0);
}

static int read_records(int fd, struct changes *changes)
{
    char block[BLOCK];
    for (size_t size = 0;;) {
        ssize_t length = file_read_full(fd, block + size, sizeof block - size);
        if (length <= 0)
            return length < 0 ? (int)length : -EBADMSG;
        size += length;
        size_t at = 0;
        for (struct record record; (length = record_unpack(block + at, size - at, &record)) > 0;
             at += length) {
            if (record.type == RECORD_END)
                return 0;
            if (record.type == RECORD_CHANGE)
                changes_add_record(changes, &record.change);
            if (record.type == RECORD_CHANGE && !is_plausible(changes))
                return -EBADMSG;
        }
        memmove(block, block + at, size -= at);
    }
}

int change_file_read(int directory, const char *name, struct changes *changes)
{
    auto_close int fd = openat(directory, name, O_RDONLY | O_CLOEXEC);
    int result = fd < 0 ? -errno : read_records(fd, changes);
    if (result < 0)
        changes_free(changes);
    return result;
}

static int write_records(int fd, const struct changes *changes)
{
    char block[BLOCK];
    size_t size = 0;
    for (size_t i = 0; i <= changes->count; i++) {
        struct record record =
            i < changes->count ? change_to_record(&changes->items[i]) : (struct record){RECORD_END};
        if (size + record_bound(&record) > sizeof block) {
            int result = file_write_all(fd, block, size);
            if (result < 0)
                return result;
            size = 0;
        }
        size += record_pack(&record, block + size);
    }
    return file_write_all(fd, block, size);
}

int change_file_write(int directory, const char *name, const struct changes *changes, bool durable)
{
    auto_free char *fresh = text_format("%s.new", name);
    auto_close int fd = openat(directory, fresh, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    int result = fd < 0 ? -errno : write_records(fd, changes);
    if (result == 0 &&
        ((durable && fsync(fd) < 0) || renameat(directory, fresh, directory, name) < 0 ||
         (durable && fsync(directory) < 0)))
        result = -errno;
    if (result < 0)
        unlinkat(directory, fresh, 0);
    return result;
}
