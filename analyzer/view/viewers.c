#include "analyzer/view/viewers.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "shm/control.h"

#define BUSY_INTERVAL (100 * MILLISECOND)
#define QUIET_INTERVAL SECOND

enum {
    VIEW_SIZE = 4 << 20,
    COST_SHARE = 30, /* pictures get at most this fraction of a core */
};

void viewers_listen(struct viewers *viewers, const struct workspace *workspace)
{
    struct sockaddr_un address = workspace_socket_address(workspace, WORKSPACE_VIEW);
    viewers->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (bind(viewers->listener, (struct sockaddr *)&address, sizeof address) < 0 ||
        listen(viewers->listener, VIEWER_LIMIT) < 0)
        close_fd(&viewers->listener);
}

void viewers_add(struct viewers *viewers, int channel)
{
    auto_close int own = channel;
    struct viewer *viewer = &viewers->items[viewers->count];
    if (channel < 0 || viewers->count == VIEWER_LIMIT ||
        ring_create(&viewer->ring, VIEW_SIZE, &(struct error){0}) < 0)
        return;
    fcntl(channel, F_SETFL, O_NONBLOCK);
    viewer->channel = take_fd(&own);
    viewer->skipped = viewers->due = 0;
    channel_send(channel, CONTROL_VIEW, 0, viewer->ring.fd);
    if (viewers->count++ == 0)
        channel_send(viewers->tracer, CONTROL_WATCHED, true, -1);
}

static void remove_viewer(struct viewers *viewers, struct viewer *viewer)
{
    ring_destroy(&viewer->ring);
    close(viewer->channel);
    *viewer = viewers->items[--viewers->count];
    if (!viewers->count)
        channel_send(viewers->tracer, CONTROL_WATCHED, false, -1);
}

/* Half of the ring is kept for what must not be missed. */
void viewers_take(struct viewers *viewers, const struct record *record)
{
    bool is_urgent = record->type == RECORD_QUESTION || record->type == RECORD_END ||
                     record->type == RECORD_START;
    viewers->is_stale |= record->type != RECORD_SAMPLE;
    if (record->type != RECORD_SYSCALL && record->type != RECORD_SAMPLE && !is_urgent)
        return;
    for (struct viewer *viewer = viewers->items; viewer < viewers->items + viewers->count;
         viewer++) {
        if (ring_room(&viewer->ring) > (is_urgent ? RING_SMALLEST : VIEW_SIZE / 2))
            record_send(&viewer->ring, record);
        else
            viewer->skipped += record->type == RECORD_SYSCALL;
        if (is_urgent)
            channel_send(viewer->channel, CONTROL_LOOK, 0, -1);
    }
}

void viewers_send_picture(struct viewers *viewers)
{
    auto_buffer struct buffer picture = {0};
    int64_t began = clock_now();
    if (viewers->count && viewers->model)
        rows_take_picture(&viewers->rows, viewers->model, &picture);
    viewers->is_stale = false;
    for (struct viewer *viewer = viewers->items; viewer < viewers->items + viewers->count;
         viewer++) {
        struct record record;
        struct bytes rest = buffer_bytes(&picture);
        /* On the ring a small record takes up to three times its packed size. */
        if (ring_room(&viewer->ring) < 3 * MIN(rest.size, VIEW_SIZE / 8) + RING_RECORD_LIMIT) {
            viewers->is_stale = true;
            continue;
        }
        while (rest.size) {
            bytes_take(&rest, record_unpack(rest.data, rest.size, &record));
            if (record.type == RECORD_STATUS)
                record.status.skipped = viewer->skipped;
            if (record.type == RECORD_STATUS || ring_room(&viewer->ring) > RING_RECORD_LIMIT)
                record_send(&viewer->ring, &record);
        }
    }
    viewers->due = began + MAX(BUSY_INTERVAL, COST_SHARE * (clock_now() - began));
}

static void signal_process(const struct viewers *viewers, const struct message *request)
{
    const struct processes *processes = &viewers->model->processes;
    const struct process *process =
        (size_t)request->value < processes->pid_limit ? processes->by_pid[request->value] : NULL;
    if (viewers->rows.is_live && process && !process->exited && process->host_pid > 1)
        kill(process->host_pid, (int)strtol(request->text.message, NULL, 10));
}

/* Returns false once it has gone. */
static bool obey(struct viewers *viewers, const struct viewer *viewer)
{
    struct message request;
    int result;
    while ((result = channel_receive(viewer->channel, &request)) == 0) {
        close_fd(&request.fd);
        if (request.type == CONTROL_SIGNAL)
            signal_process(viewers, &request);
        else if (request.type == CONTROL_PLAY_TO)
            viewers->play_to = request.value * MILLISECOND;
        else if (request.type >= CONTROL_ALLOW_ONCE && request.type <= CONTROL_END)
            channel_send_message(viewers->tracer, &request, -1);
    }
    return result == -EAGAIN;
}

void viewers_serve(struct viewers *viewers)
{
    if (viewers->listener >= 0 && poll(&(struct pollfd){viewers->listener, POLLIN}, 1, 0) > 0)
        viewers_add(viewers, accept4(viewers->listener, NULL, NULL, SOCK_CLOEXEC));
    for (size_t i = viewers->count; i-- > 0;)
        if (!obey(viewers, &viewers->items[i]))
            remove_viewer(viewers, &viewers->items[i]);
    if (viewers->count && viewers->rows.is_live &&
        clock_now() >= viewers->due + (viewers->is_stale ? 0 : QUIET_INTERVAL))
        viewers_send_picture(viewers);
}

void viewers_close(struct viewers *viewers)
{
    viewers_send_picture(viewers);
    while (viewers->count)
        remove_viewer(viewers, viewers->items);
    close_fd(&viewers->listener);
    rows_free(&viewers->rows);
}
