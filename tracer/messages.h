/* What the tracer, the gateway, the sandbox's init and the program's first process, until it
 * executes the command, say to one another. */
#pragma once

#include "base/channel.h"

enum {
    /* From init to the tracer. */
    MESSAGE_EMPTIED = MESSAGE_FIRST_OF_OWN, /* value: a node of the layout that took no overlay */
    MESSAGE_REOPENED, /* value: an inherited descriptor; fd: its read-only twin */
    MESSAGE_TERMINAL, /* fd: the master side of the program's terminal */
    MESSAGE_STOPPED,  /* value: the signal that stopped the first process */
    MESSAGE_CONTINUED,

    /* From the tracer to init. To the first process, GO comes with the filter. */
    MESSAGE_SIGNAL,       /* value: a signal for the first process */
    MESSAGE_SIGNAL_GROUP, /* value: a signal for its process group */
    MESSAGE_RESUME,       /* value: whether it now has the terminal */
    MESSAGE_REBUILD,      /* fd: a directory; text: a name in it. READY has the result. */
    MESSAGE_MASK,         /* a list of paths. The answer is READY or FAILED, with a remark. */

    /* From the tracer to the gateway, which answers each with READY or FAILED. GO opens the tap. */
    MESSAGE_HOSTS,   /* value: the mode, plus 256 times the action. A list of entries, each after a
                        space, or after + or - if it is the user's answer. */
    MESSAGE_PUBLISH, /* fd: a listener on the host; value: the port inside */
    MESSAGE_FINISH,

    /* From the gateway to init. READY has the descriptor that was asked for. */
    MESSAGE_AUTHORITY, /* text: the sinkhole's certificate; no answer */
    MESSAGE_TAP,
    MESSAGE_SOCKET, /* value: the family of a TCP socket in the sandbox's network */
};
