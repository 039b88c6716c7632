/* Finds the command, as the sandbox sees the files, and executes it. */
#pragma once

#include "base/error.h"
#include "base/strings.h"

struct command {
    char *path;
    struct strings argv;
};

/* With `interpret`, a script needs neither a run bit nor a "./". Returns 0 or an exit status. */
int command_find(struct command *command, char *const *argv, bool interpret, struct error *error);

/* Adds a program and what the kernel loads to run it: its #! interpreters, and the dynamic loader.
 */
void command_list_programs(const char *path, struct strings *programs);

/* Returns only on failure, with an exit status. */
int command_execute(const struct command *command, char *const *environment, struct error *error);
