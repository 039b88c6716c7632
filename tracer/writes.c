#include "tracer/writes.h"

#include <sys/param.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "base/memory.h"
#include "tracer/crew.h"
#include "tracer/written.h"

enum {
    WRITE_LIMIT = 4 << 20,
    PIECE = 128 << 10,
    FILES_LIMIT = 256 << 20, /* past this, files are looked at only as the run leaves them */
};

static bool is_local_socket(struct lane *lane, const struct task *task, int fd)
{
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    struct endpoint peer;
    auto_close int copy = procfs_borrow_descriptor(&lane->procfs, &task->ids, fd);
    return getpeername(copy, (struct sockaddr *)&address, &size) == 0 &&
           endpoint_from_socket((struct bytes){(char *)&address, size}, &peer) &&
           !sockets_lead_to_gateway(lane, &peer, true);
}

void writes_copy(struct lane *lane, const struct task *task, const struct syscall_entry *entry)
{
    char target[PATH_MAX];
    int fd = (int)entry->args[0];
    size_t length = procfs_descriptor_path(&lane->procfs, &task->ids, fd, target, sizeof target);
    bool is_file = target[0] == '/' && lane->crew->bytes_copied < FILES_LIMIT &&
                   (!text_starts_with(target, "/dev/") || text_starts_with(target, "/dev/shm/"));
    if (!is_file && (!text_starts_with(target, "socket:") || !is_local_socket(lane, task, fd)))
        return;
    if (!lane->write_buffer)
        lane->write_buffer = must(malloc(WRITE_LIMIT + 1));
    struct bytes data = {lane->write_buffer, written_copy(task->ids.tid, entry->number, entry->args,
                                                          lane->write_buffer, WRITE_LIMIT + 1)};
    bool is_cut = !is_file && data.size > WRITE_LIMIT;
    lane->crew->bytes_copied += is_file ? data.size : 0;
    while (data.size) {
        struct record record = {
            RECORD_PAYLOAD,
            .payload = {
                0, task->ids.inner_pid, fd, bytes_take(&data, PIECE), is_cut, {target, length}}};
        events_send(lane->events, &record, clock_now());
    }
}
