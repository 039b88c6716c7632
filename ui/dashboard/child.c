#include "ui/dashboard/child.h"

#include <fcntl.h>

#include "base/memory.h"
#include "ui/dashboard/parent.h"

int child_start(struct child *child, const struct strings *words, int *viewer, struct error *error)
{
    struct message started, viewed;
    int size = (int)((unsigned)child->size.ws_row << REQUEST_COLUMN_BITS | child->size.ws_col);
    if (parent_request(&started, words, size) < 0)
        return error_set(error, "%s", started.text.message);
    fcntl(started.fd, F_SETFL, O_NONBLOCK);
    *child = (struct child){started.value, started.fd, .size = child->size};
    if (viewer)
        *viewer = parent_receive(&viewed) < 0 ? -1 : viewed.fd;
    return 0;
}

void child_resize(struct child *child, int rows, int columns)
{
    if (child->size.ws_row == rows && child->size.ws_col == columns)
        return;
    child->size = (struct winsize){rows, columns};
    ioctl(child->fd, TIOCSWINSZ, &child->size);
}

void child_signal(const struct child *child, int signal)
{
    auto_free char *pid = text_format("%d", child->pid), *number = text_format("%d", signal);
    parent_ask(&(struct message){0}, "signal", pid, number);
}

struct bytes child_read(struct child *child)
{
    static char output[16 << 10];
    ssize_t size = child->fd < 0 ? 0 : read(child->fd, output, sizeof output);
    if (size == 0 || (size < 0 && errno != EAGAIN))
        child->is_drained = true;
    return (struct bytes){output, size < 0 ? 0 : size};
}

static void finish(struct child *child, const char *request)
{
    struct message reply;
    auto_free char *pid = text_format("%d", child->pid);
    child->status = parent_ask(&reply, request, pid, NULL) < 0 ? STATUS_FAILED : reply.value;
    child->pid = 0;
    close_fd(&child->fd);
}

/* It holds its output open until it exits, so the wait is over at once. */
bool child_is_done(struct child *child)
{
    if (!child->pid || !child->is_drained)
        return false;
    finish(child, "wait");
    return true;
}

void child_drop(struct child *child)
{
    if (child->pid)
        finish(child, "drop");
}
