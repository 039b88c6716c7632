/* In the user namespace of identity_own_files(), other users have no ids, so an ACL that names one
 * can be neither read nor written. The deputy is a child that stays outside to copy those. */
#pragma once

/* Call before identity_own_files(), if files are going to be copied. It ends with this process. */
void deputy_start(void);

/* Copies an attribute between two open files. Returns -errno, and -EINVAL without a deputy. */
int deputy_copy_attribute(int from, int to, const char *name);
