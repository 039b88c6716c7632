#include "base/channel.h"

#include <stddef.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "base/file.h"

union control {
    struct cmsghdr alignment;
    char space[CMSG_SPACE(sizeof(int)) + CMSG_SPACE(sizeof(struct ucred))];
};

int channel_open(int ends[2])
{
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0 ||
        setsockopt(ends[0], SOL_SOCKET, SO_PASSCRED, &(int){1}, sizeof(int)) < 0)
        return -errno;
    return 0;
}

int channel_send_message(int channel, const struct message *message, int fd)
{
    union control control = {0};
    struct iovec body = {(void *)message,
                         offsetof(struct message, text) + strlen(message->text.message)};
    struct msghdr header = {.msg_iov = &body, .msg_iovlen = 1};
    if (fd >= 0) {
        header.msg_control = &control;
        header.msg_controllen = CMSG_SPACE(sizeof fd);
        control.alignment = (struct cmsghdr){CMSG_LEN(sizeof fd), SOL_SOCKET, SCM_RIGHTS};
        memcpy(CMSG_DATA(&control.alignment), &fd, sizeof fd);
    }
    return TEMP_FAILURE_RETRY(sendmsg(channel, &header, MSG_NOSIGNAL)) < 0 ? -errno : 0;
}

int channel_send(int channel, int type, int value, int fd)
{
    return channel_send_message(channel, &(struct message){type, value}, fd);
}

void channel_fail(int channel, int status, const struct error *error)
{
    channel_send_message(channel, &(struct message){MESSAGE_FAILED, status, *error}, -1);
    _exit(status);
}

int channel_receive(int channel, struct message *message)
{
    union control control;
    struct iovec body = {message, offsetof(struct message, text) + sizeof message->text - 1};
    struct msghdr header = {.msg_iov = &body,
                            .msg_iovlen = 1,
                            .msg_control = &control,
                            .msg_controllen = sizeof control};
    *message = (struct message){.fd = -1};
    ssize_t size = TEMP_FAILURE_RETRY(recvmsg(channel, &header, MSG_CMSG_CLOEXEC));
    if (size <= 0)
        return size < 0 && errno != ECONNRESET ? -errno : -EPIPE;

    for (struct cmsghdr *part = CMSG_FIRSTHDR(&header); part; part = CMSG_NXTHDR(&header, part)) {
        if (part->cmsg_type == SCM_RIGHTS)
            memcpy(&message->fd, CMSG_DATA(part), sizeof message->fd);
        if (part->cmsg_type == SCM_CREDENTIALS)
            memcpy(&message->sender, CMSG_DATA(part) + offsetof(struct ucred, pid), sizeof(pid_t));
    }
    return 0;
}

int channel_send_list(int channel, int type, int value, const struct strings *list)
{
    auto_buffer struct buffer joined = {0};
    buffer_add_strings(&joined, list);
    auto_close int file = memfd_create("list", MFD_CLOEXEC);
    int result = file < 0 ? -errno : file_write_all(file, joined.data, joined.size);
    lseek(file, 0, SEEK_SET);
    return result < 0 ? result : channel_send(channel, type, value, file);
}

int channel_take_list(struct message *message, struct strings *list)
{
    auto_close int file = take_fd(&message->fd);
    auto_free char *joined = NULL;
    ssize_t size = file_read_all(file, SIZE_MAX, &joined);
    if (size < 0)
        return (int)size;
    bytes_split((struct bytes){joined, size}, list);
    return 0;
}
