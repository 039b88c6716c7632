/* libslirp, which turns frames into the host's sockets. It does whatever a frame asks, so only the
 * router gives it any. */
#pragma once

#include <slirp/libslirp.h>

#include "base/bytes.h"
#include "tracer/gateway/poller.h"

/* Connections to this port of VIRTUAL_SERVICE arrive at the Unix socket of this name. */
#define STACK_SERVICE_SOCKET "service"
enum {
    STACK_SERVICE_PORT = 1
};

/* `send` gets each frame that is for the sandbox. */
Slirp *stack_open(SlirpWriteCb send, void *context);

void stack_input(Slirp *stack, struct bytes frame);
void stack_watch(Slirp *stack, struct poller *poller);
void stack_serve(Slirp *stack, struct poller *poller);
