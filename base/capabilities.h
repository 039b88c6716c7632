/* Sets of capabilities, as masks of the first 32. */
#pragma once

#include <linux/capability.h>
#include <stdbool.h>
#include <stdint.h>

#define CAPABILITY(name) (UINT32_C(1) << CAP_##name)

/* Those that the program has. Root keeps its powers over files, ids and its own ports, all of which
 * end at the sandbox's edge. An ordinary user has none. */
uint32_t capabilities_in_sandbox(void);

/* Whether those include the one with this name, such as "CAP_CHOWN". */
bool capabilities_sandbox_has(const char *name);
