/* Messages between the tracer and the two processes of ours in the sandbox: init, and the program's
 * first process until it executes the command. The program never holds any of the sockets. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

enum message_type {
    /* To the tracer. */
    MESSAGE_FAILED,   /* value: the exit status; text: why */
    MESSAGE_EMPTIED,  /* value: a node of the layout that took no overlay */
    MESSAGE_REOPENED, /* value: an inherited descriptor; fd: its read-only twin */
    MESSAGE_TERMINAL, /* fd: the master side of the program's terminal */
    MESSAGE_READY,
    MESSAGE_STOPPED, /* value: the signal that stopped the first process */
    MESSAGE_CONTINUED,

    /* From the tracer. */
    MESSAGE_GO,           /* to the first process, fd: the filter */
    MESSAGE_SIGNAL,       /* value: a signal for the first process */
    MESSAGE_SIGNAL_GROUP, /* value: a signal for its process group */
    MESSAGE_RESUME,       /* value: whether it now has the terminal */
    MESSAGE_REBUILD, /* fd: a directory; text: a name in it. The answer is READY, with the result.
                      */
    MESSAGE_MASK, /* fd: paths, each ending in a NUL. The answer is READY or FAILED, with a remark.
                   */
};

struct message {
    enum message_type type;
    int value;
    struct error text;

    /* Filled in on arrival. */
    int fd;
    pid_t sender; /* in the receiver's pid namespace */
};

/* These return -errno on failure, and -EPIPE once the other end is gone. */
int channel_open(int ends[2]);
int channel_send(int channel, enum message_type type, int value, int fd);
int channel_send_message(int channel, const struct message *message, int fd);
int channel_receive(int channel, struct message *message);

/* Tells the tracer why, and exits. */
_Noreturn void channel_fail(int channel, int status, const struct error *error);
