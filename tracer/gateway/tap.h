/* Our end of the sandbox's interface, and the capture file of all that crosses it. */
#pragma once

#include <stdio.h>

#include "tracer/gateway/frame.h"

struct tap {
    int fd;
    FILE *capture; /* or NULL */
    char incoming[FRAME_LIMIT];
};

/* Empty if none is waiting. It stays valid until the next call. */
struct bytes tap_read(struct tap *tap);

void tap_write(struct tap *tap, struct bytes frame);
void tap_write_frame(struct tap *tap, const struct frame *frame);

/* Ends the process if the capture cannot be written. */
void tap_flush(struct tap *tap);
