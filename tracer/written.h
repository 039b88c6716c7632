/* The bytes that a call writes or sends. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

/* Copies their start, gathered from wherever the call has them. Returns how many. */
size_t written_copy(pid_t tid, int64_t number, const int64_t *args, char *buffer, size_t size);
