#include "shm/syscalls.h"

#include <bsd/string.h>
#include <inttypes.h>
#include <sys/syscall.h>

#include "base/memory.h"
#include "base/strings.h"

static const struct {
    const char *name;
    enum syscall_class class;
} classes[] = {
    {"%file", CALL_FILE},       {"%desc", CALL_DESC},     {"%network", CALL_NETWORK},
    {"%process", CALL_PROCESS}, {"%signal", CALL_SIGNAL}, {"%ipc", CALL_IPC},
    {"%memory", CALL_MEMORY},   {"%creds", CALL_CREDS},   {"%clock", CALL_CLOCK},
    {"%mount", CALL_MOUNT},     {"%kernel", CALL_KERNEL},
};

struct syscall_name syscall_name(int64_t number)
{
    struct syscall_name name;
    const char *known = syscall_describe(number)->name;
    if (known)
        strlcpy(name.text, known, sizeof name.text);
    else
        snprintf(name.text, sizeof name.text, "syscall_%" PRId64, number);
    return name;
}

int syscall_find(const char *name)
{
    for (int number = 0; number < SYSCALL_LIMIT; number++)
        if (syscall_table[number].name && strcasecmp(syscall_table[number].name, name) == 0)
            return number;
    return -1;
}

unsigned syscall_find_class(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (strcasecmp(classes[i].name, name) == 0)
            return classes[i].class;
    return 0;
}

const char *syscall_suggest(const char *typed)
{
    struct suggestion suggestion = {.typed = typed};
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        suggestion_offer(&suggestion, classes[i].name);
    for (int number = 0; number < SYSCALL_LIMIT && typed[0] != '%'; number++)
        if (syscall_table[number].name)
            suggestion_offer(&suggestion, syscall_table[number].name);
    return suggestion.nearest;
}

int syscall_find_arg(int64_t number, enum syscall_arg kind)
{
    const struct syscall_info *info = syscall_describe(number);
    for (int i = 0; i < SYSCALL_ARGS; i++)
        if (info->args[i] == kind)
            return i;
    return -1;
}

bool syscall_opens(int64_t number)
{
    return number == SYS_openat || number == SYS_open || number == SYS_openat2 ||
           number == SYS_creat;
}

bool syscall_executes(int64_t number)
{
    return number == SYS_execve || number == SYS_execveat;
}

bool syscall_clones(int64_t number)
{
    return number == SYS_clone || number == SYS_fork || number == SYS_vfork || number == SYS_clone3;
}

bool syscall_renames(int64_t number)
{
    return number == SYS_rename || number == SYS_renameat || number == SYS_renameat2;
}

bool syscall_links(int64_t number)
{
    return number == SYS_link || number == SYS_linkat;
}

bool syscall_makes_entry(int64_t number)
{
    return number == SYS_mkdir || number == SYS_mkdirat || number == SYS_mknod ||
           number == SYS_mknodat || number == SYS_symlink || number == SYS_symlinkat ||
           syscall_links(number);
}

bool syscall_changes_entry(int64_t number)
{
    return syscall_makes_entry(number) || syscall_renames(number) || number == SYS_unlink ||
           number == SYS_unlinkat || number == SYS_rmdir;
}

bool syscall_sends(int64_t number)
{
    return number == SYS_write || number == SYS_writev || number == SYS_pwrite64 ||
           number == SYS_pwritev || number == SYS_pwritev2 || number == SYS_sendto ||
           number == SYS_sendmsg || number == SYS_sendmmsg;
}
