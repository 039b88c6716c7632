/* Recordings: one zstd stream of a header and then every record. docs/formats.md has the layout. */
#pragma once

#include "shm/record.h"

#define RECORDING_MAGIC "shadow-os recording"
#define RECORDING_ARCHITECTURE "x86_64"

enum {
    RECORDING_VERSION = 2
};

struct recording;

/* "-" is standard output, which then leads to standard error for everyone else. */
int recording_create(const char *path, struct recording **recording, struct error *error);

/* A failure is kept for recording_finish(): a full disk must not stop the ring from draining. */
void recording_add(struct recording *recording, const struct record *record);

/* Now and then writes out what is held, for a reader on a pipe and in case we are killed. */
void recording_flush(struct recording *recording);

/* Ends the stream and frees the recording. */
int recording_finish(struct recording *recording, struct error *error);

/* A record's time, as exactly as a recording keeps it. */
static inline int64_t recording_round_time(int64_t time)
{
    return time / 1000 * 1000;
}
