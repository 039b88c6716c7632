/* Messages between two of our own processes: a type, a number, a text, and perhaps a descriptor.
 * Each pair has types of its own, after those here. The program never holds a channel. */
#pragma once

#include <sys/types.h>

#include "base/bytes.h"
#include "base/error.h"

enum {
    MESSAGE_FAILED, /* value: an exit status; text: why */
    MESSAGE_READY,
    MESSAGE_GO,
    MESSAGE_FIRST_OF_OWN,
};

struct message {
    int type;
    int value;
    struct error text;

    /* Filled in on arrival. */
    int fd;
    pid_t sender; /* in the receiver's pid namespace; only the first end is told */
};

/* These return -errno on failure, and -EPIPE once the other end is gone. */
int channel_open(int ends[2]);
int channel_send(int channel, int type, int value, int fd);
int channel_send_message(int channel, const struct message *message, int fd);
int channel_receive(int channel, struct message *message);

/* A list of any length travels in a memory file. */
int channel_send_list(int channel, int type, int value, const struct strings *list);
int channel_take_list(struct message *message, struct strings *list);

/* Says why, and exits. */
_Noreturn void channel_fail(int channel, int status, const struct error *error);
