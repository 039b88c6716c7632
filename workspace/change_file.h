/* A change set on disk: its records end to end, and then an end record. */
#pragma once

#include "workspace/change.h"

/* These return -errno on failure, and reading gives -EBADMSG for a file that is cut or damaged. */
int change_file_read(int directory, const char *name, struct changes *changes);

/* Replaces the file atomically. */
int change_file_write(int directory, const char *name, const struct changes *changes, bool durable);
