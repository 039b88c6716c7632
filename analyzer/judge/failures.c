#include "analyzer/judge/failures.h"

#include "base/memory.h"
#include "base/path.h"
#include "policy/pattern.h"

static const int telling_errors[] = {
    ENOENT,  EACCES, EPERM,  EISDIR,    ENOTDIR, ELOOP,        ENOSPC,       EDQUOT,    EROFS,
    ENOEXEC, EMFILE, EEXIST, ENOTEMPTY, ETXTBSY, ENAMETOOLONG, ECONNREFUSED, EADDRINUSE};

/* What libc and the interpreters look for, and do without. */
static const char *const optional_paths[] = {
    "/usr/*/locale*",  "/usr/*/gconv/*", "/usr/lib/python*.zip",
    "/etc/ld.so.*",    "/etc/selinux/*", "/selinux*",
    "/sys/*",          "/dev/tty",       "*/__pycache__*",
    "*/glibc-hwcaps*", "*/nscd/socket",  "*._pth",
    "*/userdb*",       "/run/host",
};
static const char *const optional_names[] = {
    "__init__.*",  "<*>",           "pyvenv.cfg",    "pybuilddir.txt",
    "openssl.cnf", "site-packages", "dist-packages", "*curlrc",
};

static void remove_at(struct failures *failures, size_t index)
{
    struct failure *failure = &failures->items[index];
    free(failure->target);
    free(failure->interpreter);
    memmove(failure, failure + 1, (--failures->count - index) * sizeof *failure);
}

static void forget(struct failures *failures, const char *name)
{
    for (size_t i = failures->count; i-- > 0;)
        if (text_equal(failures->items[i].name, name) && !failures->items[i].interpreter)
            remove_at(failures, i);
}

/* Probes of the system's folders are the likeliest to be harmless, so they make room first. */
static void add(struct failures *failures, struct failure failure)
{
    forget(failures, failure.name);
    if (failures->count == FAILURES_KEPT) {
        size_t oldest = 0;
        while (oldest < FAILURES_KEPT && !failures->items[oldest].is_in_system)
            oldest++;
        remove_at(failures, oldest % FAILURES_KEPT);
    }
    failures->items[failures->count++] = failure;
}

static bool matches_any(const char *const *patterns, size_t count, const char *text)
{
    return patterns_match(&(struct strings){(char **)patterns, count}, NULL, text);
}

static bool is_telling(int64_t result, const char *target)
{
    size_t known = 0;
    while (known < COUNT_OF(telling_errors) && telling_errors[known] != -result)
        known++;
    return known < COUNT_OF(telling_errors) &&
           !matches_any(optional_paths, COUNT_OF(optional_paths), target) &&
           !matches_any(optional_names, COUNT_OF(optional_names), path_name(target));
}

void failures_follow(struct failures **own, const struct image *image,
                     const struct record_syscall *call, const char *target)
{
    if (call->result >= 0 && *own) {
        auto_free char *given = call->opened.size ? bytes_copy_or_null(call->paths[0].given) : NULL;
        const char *name = path_name(target);
        forget(*own, name);
        if (given)
            forget(*own, path_name(given));
        /* A library's real name has more numbers than the one that was looked for. */
        for (size_t i = (*own)->count; strstr(name, ".so.") && i-- > 0;)
            if (strstr((*own)->items[i].name, ".so") &&
                text_starts_with(name, (*own)->items[i].name))
                remove_at(*own, i);
    }
    if (!record_has_failed(call) || call->rule.size || !is_telling(call->result, target))
        return;
    char *copy = text_copy(target);
    *own = *own ? *own : allocate(sizeof **own);
    add(*own,
        (struct failure){copy, path_name(copy),
                         syscall_executes(call->number) ? bytes_copy_or_null(call->data) : NULL,
                         image, (int)call->pid, (int)call->number, (int)-call->result,
                         text_starts_with(copy, "/usr/") || text_starts_with(copy, "/lib") ||
                             text_starts_with(copy, "/etc/") || text_starts_with(copy, "/proc/")});
}

void failures_end(struct failures **own, struct failures *run)
{
    auto_free struct failures *ended = take_pointer(own);
    for (size_t i = 0; ended && run && i < ended->count; i++)
        add(run, ended->items[i]);
    if (ended && !run)
        failures_free(ended);
}

void failures_free(struct failures *failures)
{
    while (failures->count)
        remove_at(failures, failures->count - 1);
}
