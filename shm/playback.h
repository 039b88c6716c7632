/* Reads a recording of any format so far, in constant memory. Nobody vouches for its bytes. */
#pragma once

#include "shm/record.h"

struct playback;

/* "-" is standard input. */
int playback_open(const char *path, struct playback **playback, struct error *error);

/* The record stays valid until the next call. Returns false at the end of what can be read. */
bool playback_next(struct playback *playback, struct record *record);

/* Frees it. Fails, and says where, if the recording was torn or damaged. */
int playback_close(struct playback *playback, struct error *error);
