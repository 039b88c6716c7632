/* Writes a recording: one zstd stream of a header and then every record, as packed. */
#pragma once

#include "shm/record.h"

struct recording;

int recording_create(const char *path, struct recording **recording, struct error *error);

/* A failure is kept for recording_finish(): a full disk must not stop the ring from draining. */
void recording_add(struct recording *recording, const void *packed, size_t length);
void recording_add_record(struct recording *recording, const struct record *record);

/* Ends the stream and frees the recording. */
int recording_finish(struct recording *recording, struct error *error);
