#include "tracer/written.h"

#include <limits.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "base/memory.h"
#include "tracer/tracee.h"

static size_t gather(pid_t tid, int64_t address, size_t count, char *buffer, size_t size)
{
    struct iovec parts[IOV_MAX];
    size_t used = 0;
    count = tracee_read(tid, address, parts, MIN(count, COUNT_OF(parts)) * sizeof *parts) /
            sizeof *parts;
    for (size_t i = 0; i < count; i++)
        used += tracee_read(tid, (int64_t)parts[i].iov_base, buffer + used,
                            MIN(parts[i].iov_len, size - used));
    return used;
}

size_t written_copy(pid_t tid, int64_t number, const int64_t *args, char *buffer, size_t size)
{
    struct msghdr message;
    if (!syscall_sends(number))
        return 0;
    if (number == SYS_write || number == SYS_pwrite64 || number == SYS_sendto)
        return tracee_read(tid, args[1], buffer, MIN((size_t)args[2], size));
    if (number != SYS_sendmsg && number != SYS_sendmmsg)
        return gather(tid, args[1], args[2], buffer, size);
    if (tracee_read(tid, args[1], &message, sizeof message) < sizeof message)
        return 0;
    return gather(tid, (int64_t)message.msg_iov, message.msg_iovlen, buffer, size);
}
