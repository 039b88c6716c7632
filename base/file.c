#include "base/file.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <linux/openat2.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "base/memory.h"
#include "base/path.h"

bool file_exists(int directory, const char *path)
{
    struct stat status;
    return fstatat(directory, path, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

int file_mark(int directory, const char *name)
{
    if (mknodat(directory, name, S_IFREG | 0600, 0) < 0)
        return errno == EEXIST ? 0 : -errno;
    return fsync(directory) < 0 ? -errno : 0;
}

int file_write_all(int fd, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(fd, (const char *)data + done, size - done));
        if (written < 0)
            return -errno;
        done += written;
    }
    return 0;
}

ssize_t file_read_full(int fd, void *buffer, size_t size)
{
    size_t done = 0;
    while (done < size) {
        ssize_t got = TEMP_FAILURE_RETRY(read(fd, (char *)buffer + done, size - done));
        if (got < 0)
            return -errno;
        if (got == 0)
            break;
        done += got;
    }
    return (ssize_t)done;
}

ssize_t file_read_start(int directory, const char *path, char *buffer, size_t size)
{
    auto_close int fd = openat(directory, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t length = fd < 0 ? -errno : file_read_full(fd, buffer, size - 1);
    buffer[length < 0 ? 0 : length] = '\0';
    return length;
}

ssize_t file_read_all(int fd, size_t limit, char **contents)
{
    auto_free char *buffer = NULL;
    size_t length = 0;
    for (size_t capacity = 8192;; capacity *= 2) {
        buffer = must(realloc(buffer, capacity + 1));
        ssize_t got = file_read_full(fd, buffer + length, capacity - length);
        if (got < 0)
            return got;
        length += got;
        if (length > limit)
            return -EFBIG;
        if (length < capacity)
            break;
    }
    buffer[length] = '\0';
    *contents = take_pointer(&buffer);
    return (ssize_t)length;
}

int file_write_setting(const char *directory, const char *name, const char *text)
{
    auto_free char *path = path_join(directory, name);
    auto_close int fd = open(path, O_WRONLY | O_CLOEXEC);
    return fd < 0 ? -errno : file_write_all(fd, text, strlen(text));
}

ssize_t file_read_link(int directory, const char *path, char *buffer, size_t size)
{
    ssize_t length = readlinkat(directory, path, buffer, size - 1);
    buffer[length < 0 ? 0 : length] = '\0';
    return length < 0 ? -errno : length;
}

static int copy_range(int from, int to, off_t start, off_t end)
{
    if (start > 0 && lseek(to, start, SEEK_SET) < 0)
        return -errno;
    while (start < end) {
        ssize_t sent = sendfile(to, from, &start, end - start);
        if (sent <= 0)
            return sent < 0 ? -errno : 0;
    }
    return 0;
}

int file_copy_contents(int from, int to)
{
    struct stat status;
    if (fstat(from, &status) < 0)
        return -errno;
    if (status.st_size == 0 || ioctl(to, FICLONE, from) == 0)
        return 0;
    for (off_t end = 0; end < status.st_size;) {
        off_t start = lseek(from, end, SEEK_DATA);
        if (start < 0 && errno == ENXIO)
            return ftruncate(to, status.st_size) < 0 ? -errno : 0;
        end = start < 0 ? -1 : lseek(from, start, SEEK_HOLE);
        int result = end < 0 ? -errno : copy_range(from, to, start, end);
        if (result < 0)
            return result;
    }
    return 0;
}

void file_fill_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) != fd)
            _exit(STATUS_FAILED);
}

void file_raise_descriptor_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

int file_open_without_links(int directory, const char *path, int flags)
{
    struct open_how how = {flags | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS | RESOLVE_BENEATH};
    int fd = (int)syscall(SYS_openat2, directory, path, &how, sizeof how);
    return fd < 0 ? -errno : fd;
}

int directory_open(int parent, const char *path)
{
    int fd = openat(parent, path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    return fd < 0 ? -errno : fd;
}

int directory_list(int directory, struct strings *names)
{
    _Alignas(struct dirent64) char buffer[32768];
    if (lseek(directory, 0, SEEK_SET) < 0)
        return -errno;
    for (ssize_t size; (size = getdents64(directory, buffer, sizeof buffer));) {
        if (size < 0)
            return -errno;
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)(buffer + at);
            if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
                strings_add(names, entry->d_name);
            at += entry->d_reclen;
        }
    }
    strings_sort_unique(names);
    return 0;
}

int directory_make(int parent, const char *path, mode_t mode)
{
    if (mkdirat(parent, path, mode) == 0 || errno == EEXIST)
        return 0;
    int result = -errno;
    auto_free char *above = text_copy(path);
    if (result != -ENOENT || !path_pop(above) || (result = directory_make(parent, above, mode)) < 0)
        return result;
    return mkdirat(parent, path, mode) == 0 || errno == EEXIST ? 0 : -errno;
}

struct removal {
    int top;
    unsigned hoisted;
};

static int remove_entry(struct removal *removal, int parent, const char *name, int depth);

static int remove_children(struct removal *removal, int directory, int depth)
{
    auto_strings struct strings names = {0};
    int result = directory_list(directory, &names);
    for (size_t i = 0; i < names.count && result == 0; i++)
        result = remove_entry(removal, directory, names.items[i], depth);
    return result;
}

/* A tree can be deeper than we have descriptors or stack, so what lies deep moves to the top. */
static int hoist(struct removal *removal, int parent, const char *name)
{
    for (;;) {
        auto_free char *shallow = text_format(".deep-%u", removal->hoisted++);
        if (renameat2(parent, name, removal->top, shallow, RENAME_NOREPLACE) == 0)
            return 0;
        if (errno != EEXIST)
            return -errno;
    }
}

static int remove_directory(struct removal *removal, int parent, const char *name, int depth)
{
    enum {
        DEPTH_LIMIT = 64
    };

    if (unlinkat(parent, name, AT_REMOVEDIR) == 0)
        return 0;
    if (faccessat(parent, name, R_OK | W_OK | X_OK, 0) < 0 && fchmodat(parent, name, 0700, 0) < 0)
        return -errno;
    if (depth == DEPTH_LIMIT)
        return hoist(removal, parent, name);

    auto_close int directory = directory_open(parent, name);
    if (directory < 0)
        return directory;
    if (depth == 0)
        removal->top = directory;
    unsigned hoisted;
    do {
        hoisted = removal->hoisted;
        int result = remove_children(removal, directory, depth + 1);
        if (result < 0)
            return result;
    } while (depth == 0 && removal->hoisted != hoisted);
    return unlinkat(parent, name, AT_REMOVEDIR) < 0 ? -errno : 0;
}

static int remove_entry(struct removal *removal, int parent, const char *name, int depth)
{
    if (unlinkat(parent, name, 0) == 0 || errno == ENOENT)
        return 0;
    return errno == EISDIR ? remove_directory(removal, parent, name, depth) : -errno;
}

/* It looks first, since Landlock may let us remove a directory here, but not a file. */
int directory_remove(int parent, const char *name)
{
    struct stat status;
    bool is_directory =
        fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISDIR(status.st_mode);
    return (is_directory ? remove_directory : remove_entry)(&(struct removal){0}, parent, name, 0);
}

int file_create_private(const char *path)
{
    auto_close int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY, 0600);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) < 0 || (S_ISREG(status.st_mode) && fchmod(fd, 0600) < 0))
        return -errno;
    return take_fd(&fd);
}

int file_replace(const char *path, const char *text)
{
    struct stat status = {.st_mode = S_IFREG};
    auto_free char *real =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? realpath(path, NULL) : NULL;
    auto_free char *fresh = real ? text_format("%s.%d.new", real, getpid()) : text_copy(path);
    auto_close int fd =
        open(fresh, O_WRONLY | O_CREAT | O_CLOEXEC | (real ? O_EXCL : O_APPEND), 0666);
    int result = fd < 0 ? -errno : file_write_all(fd, text, strlen(text));
    bool is_made = fd >= 0 && S_ISREG(status.st_mode);
    /* Closed first, or whoever watches the file would see it change twice. */
    if (result == 0 && real &&
        (fchmod(fd, status.st_mode & ALLPERMS) < 0 || close(take_fd(&fd)) < 0 ||
         rename(fresh, real) < 0))
        result = -errno;
    if (result < 0 && is_made)
        unlink(fresh);
    return result;
}
