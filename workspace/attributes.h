/* The extended attributes that belong to a file: the user's own, ACLs and capabilities. The
 * overlay's bookkeeping and the host's security labels do not. */
#pragma once

#include <stdbool.h>

/* Whether every attribute of the first open file is the same on the second. */
bool attributes_contained(int these, int those);

/* These return -errno on failure. */
int attributes_copy_one(int from, int to, const char *name);
int attributes_copy(int from, int to, bool with_overlay_marks);

/* Removes from the second open file the attributes that the first does not have. */
void attributes_remove_others(int model, int fd);

/* Returns -errno on failure. */
int attributes_remove_overlay_marks(int fd);

bool attributes_grant_capabilities(int fd);
