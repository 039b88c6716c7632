/* Writes a recording: one zstd stream of a header and then every record, as packed. */
#pragma once

#include <stddef.h>

#include "base/error.h"

struct recording;

int recording_create(const char *path, struct recording **recording, struct error *error);

/* A failure is kept for recording_finish(): a full disk must not stop the ring from draining. */
void recording_add(struct recording *recording, const void *packed, size_t length);

/* Ends the stream and frees the recording. */
int recording_finish(struct recording *recording, struct error *error);
