/* "Allow always": eases one rule in the user's policy file, for one syscall or one host. */
#pragma once

#include "ui/invocation.h"

/* `rule` is a key, such as network.allow. `*path` is then the file, and the caller's to free. */
int easing_save(const struct invocation *invocation, const char *rule, const char *subject,
                char **path, struct error *error);
