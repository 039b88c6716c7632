#include "tracer/procfs.h"

#include <fcntl.h>
#include <sys/param.h>
#include <sys/pidfd.h>

#include "base/file.h"
#include "base/path.h"
#include "shm/syscalls.h"

struct entry_path {
    char text[48];
};

static struct entry_path entry_path(pid_t tid, const char *name)
{
    struct entry_path path;
    snprintf(path.text, sizeof path.text, "/proc/%d/%s", tid, name);
    return path;
}

static _Atomic int shortage;

static void note_shortage(int code)
{
    if (code == EMFILE || code == ENFILE)
        shortage = -code;
}

int procfs_shortage(void)
{
    return shortage;
}

/* Passes on the result of a call that makes a descriptor. */
static int noted(int fd)
{
    if (fd < 0)
        note_shortage(errno);
    return fd;
}

static int open_entry(pid_t tid, const char *name, int flags)
{
    return noted(open(entry_path(tid, name).text, flags | O_CLOEXEC));
}

void procfs_open(struct procfs *procfs, pid_t first)
{
    procfs->root = open_entry(first, "root", O_PATH);
}

static void drop(struct procfs_handle *handle)
{
    if (handle->id)
        close_fd(&handle->fd);
    handle->id = 0;
}

void procfs_close(struct procfs *procfs)
{
    close_fd(&procfs->root);
    drop(&procfs->process);
    for (int i = 0; i < PROCFS_REMEMBERED; i++)
        drop(&procfs->directories[i]);
}

static int descriptor_directory(struct procfs *procfs, pid_t tid)
{
    struct procfs_handle *handle = &procfs->directories[tid % PROCFS_REMEMBERED];
    if (handle->id != tid) {
        drop(handle);
        *handle = (struct procfs_handle){tid, open_entry(tid, "fd", O_PATH)};
    }
    return handle->fd;
}

/* Where a line has an id for each nested namespace, the last is the innermost. */
static pid_t last_number(const char *status, const char *label)
{
    const char *line = strstr(status, label);
    const char *end = line ? strchrnul(line + 1, '\n') : NULL;
    const char *tab = line ? memrchr(line, '\t', end - line) : NULL;
    return tab ? (pid_t)strtol(tab, NULL, 10) : 0;
}

/* NULL if it is gone. */
static char *read_status(pid_t tid)
{
    enum {
        SIZE_LIMIT = 1 << 20 /* the line of groups comes early, and can be long */
    };
    auto_free char *status = NULL;
    auto_close int fd = open_entry(tid, "status", O_RDONLY);
    return fd < 0 || file_read_all(fd, SIZE_LIMIT, &status) < 0 ? NULL : take_pointer(&status);
}

bool procfs_is_plain(pid_t tid)
{
    static _Atomic int filters; /* those that we run under, and the one that we add */
    if (!filters) {
        auto_free char *ours = read_status(getpid());
        filters = 1 + (ours ? last_number(ours, "\nSeccomp_filters:") : 0);
    }
    auto_free char *status = read_status(tid);
    return status && last_number(status, "\nThreads:") == 1 &&
           last_number(status, "\nSeccomp_filters:") == filters;
}

bool procfs_identify(pid_t tid, struct task_ids *ids, pid_t *parent)
{
    auto_free char *status = read_status(tid);
    if (!status || !last_number(status, "\nTracerPid:"))
        return false;
    *ids = (struct task_ids){tid, last_number(status, "\nTgid:"), last_number(status, "\nNSpid:"),
                             last_number(status, "\nNStgid:")};
    *parent = last_number(status, "\nPPid:");
    return true;
}

static size_t read_link(int directory, const char *path, char *buffer, size_t size)
{
    ssize_t length = file_read_link(directory, path, buffer, size);
    return MAX(length, 0);
}

int procfs_borrow_descriptor(struct procfs *procfs, const struct task_ids *ids, int fd)
{
    if (procfs->process.id != ids->pid) {
        drop(&procfs->process);
        procfs->process = (struct procfs_handle){ids->pid, noted(pidfd_open(ids->pid, 0))};
    }
    return noted(pidfd_getfd(procfs->process.fd, fd, 0));
}

/* /proc/PID/fd belongs to root once a process makes itself non-dumpable. */
bool procfs_descriptor_status(struct procfs *procfs, const struct task_ids *ids, int fd,
                              struct stat *status)
{
    if (fstatat(descriptor_directory(procfs, ids->tid), path_name(path_of_fd(fd).text), status,
                0) == 0)
        return true;
    auto_close int copy = procfs_borrow_descriptor(procfs, ids, fd);
    return fstat(copy, status) == 0;
}

size_t procfs_descriptor_path(struct procfs *procfs, const struct task_ids *ids, int fd,
                              char *buffer, size_t size)
{
    if (fd == AT_FDCWD)
        return read_link(AT_FDCWD, entry_path(ids->tid, "cwd").text, buffer, size);

    char number[16];
    snprintf(number, sizeof number, "%d", fd);
    size_t length = read_link(descriptor_directory(procfs, ids->tid), number, buffer, size);
    auto_close int copy =
        length || errno != EACCES ? -1 : procfs_borrow_descriptor(procfs, ids, fd);
    return copy < 0 ? length : read_link(AT_FDCWD, path_of_fd(copy).text, buffer, size);
}

size_t procfs_executable(pid_t tid, char *buffer, size_t size)
{
    return read_link(AT_FDCWD, entry_path(tid, "exe").text, buffer, size);
}

int procfs_open_executable(pid_t tid)
{
    return open_entry(tid, "exe", O_PATH);
}

bool procfs_may_run_from_our_mount(pid_t tid)
{
    struct statx ours, its;
    return statx(AT_FDCWD, "/proc/self/exe", 0, STATX_MNT_ID, &ours) < 0 ||
           statx(AT_FDCWD, entry_path(tid, "exe").text, 0, STATX_MNT_ID, &its) < 0 ||
           ours.stx_mnt_id == its.stx_mnt_id;
}

size_t procfs_read(pid_t tid, const char *name, char *buffer, size_t size)
{
    ssize_t length = file_read_start(AT_FDCWD, entry_path(tid, name).text, buffer, size);
    note_shortage((int)-length);
    return MAX(length, 0);
}

static bool leads_to_directory_within(int directory, const char *link, const char *tree)
{
    char target[PATH_MAX];
    struct stat status;
    return read_link(directory, link, target, sizeof target) && path_is_within(target, tree) &&
           fstatat(directory, link, &status, 0) == 0 && S_ISDIR(status.st_mode);
}

bool procfs_holds_directory_within(const struct task_ids *ids, const char *path)
{
    if (leads_to_directory_within(AT_FDCWD, entry_path(ids->tid, "cwd").text, path))
        return true;
    /* Threads share their descriptors. */
    auto_closedir DIR *descriptors =
        ids->tid == ids->pid ? opendir(entry_path(ids->tid, "fd").text) : NULL;
    for (const struct dirent *entry; descriptors && (entry = readdir(descriptors));)
        if (leads_to_directory_within(dirfd(descriptors), entry->d_name, path))
            return true;
    return false;
}

bool procfs_is_still(pid_t tid)
{
    char text[256];
    file_read_start(AT_FDCWD, entry_path(tid, "stat").text, text, sizeof text);
    const char *name_end = strrchr(text, ')');
    if (!name_end || strchr("tTZX", name_end[2]))
        return true;
    return name_end[2] == 'D' &&
           file_read_start(AT_FDCWD, entry_path(tid, "syscall").text, text, sizeof text) > 0 &&
           syscall_clones(strtol(text, NULL, 10));
}

void procfs_forget(struct procfs *procfs, pid_t tid)
{
    if (procfs->process.id == tid)
        drop(&procfs->process);
    if (procfs->directories[tid % PROCFS_REMEMBERED].id == tid)
        drop(&procfs->directories[tid % PROCFS_REMEMBERED]);
}
