#include "tracer/owners.h"

#include <sys/syscall.h>

#include "base/identity.h"
#include "base/memory.h"

static const int calls[] = {SYS_chown,  SYS_lchown,   SYS_fchown,   SYS_fchownat,  SYS_setuid,
                            SYS_setgid, SYS_setreuid, SYS_setregid, SYS_setresuid, SYS_setresgid};

bool owners_concern(int64_t number)
{
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (calls[i] == number)
            return !identity_is_root();
    return false;
}

int64_t owners_result(const struct record_syscall *call, int64_t result)
{
    if (result != -EINVAL || !owners_concern(call->number))
        return result;
    bool names_nobody =
        (call->number == SYS_setuid || call->number == SYS_setgid) && (int)call->args[0] == -1;
    return names_nobody ? result : -EPERM;
}
