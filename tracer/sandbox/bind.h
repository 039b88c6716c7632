/* Bind mounts. These return -errno on failure. */
#pragma once

/* A read-only copy of the mounts at and below a path, attached nowhere, as a descriptor. */
int bind_detached(int directory, const char *path);

int bind_read_only(int from_directory, const char *from, int to_directory, const char *to);
int bind_writable(int from_directory, const char *from, int to_directory, const char *to);
