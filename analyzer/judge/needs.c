#include "analyzer/judge/needs.h"

#include <fcntl.h>
#include <sys/syscall.h>

#include "base/memory.h"
#include "base/path.h"
#include "policy/ruling.h"

void needs_add_call(struct needs *needs, const struct record_syscall *call,
                    const char *const paths[2])
{
    needs->forks |= call_forks(call->number, call->args);
    needs->opens_sockets |= call->number == SYS_socket;
    needs->signals |= call_signals_another(call->number, call->args,
                                           (struct caller){(int)call->pid, (int)call->tid});
    if (call->result < 0 || (call->flags & SYSCALL_UNFINISHED))
        return;

    bool opens = syscall_opens(call->number) && !(record_open_flags(call) & O_PATH);
    bool reads = opens || syscall_executes(call->number) || call->number == SYS_chdir;
    for (int i = 0; i < 2; i++) {
        if (paths[i][0] != '/')
            continue;
        auto_free char *parent = syscall_changes_entry(call->number) || call->number == SYS_bind
                                     ? path_parent(paths[i])
                                     : NULL;
        if (record_writes(call) || parent)
            map_add(&needs->write, parent ? parent : paths[i]);
        else if (reads)
            map_add(&needs->read, paths[i]);
    }
}

void needs_free(struct needs *needs)
{
    map_free(&needs->read);
    map_free(&needs->write);
}
