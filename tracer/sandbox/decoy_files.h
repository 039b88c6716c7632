/* The made-up credentials that `test` plants. In a template, {N} stands for N random letters and
 * digits, {N^} for capitals and digits, and {Nx} for hex digits. */
#pragma once

#include <stddef.h>

struct decoy_template {
    const char *name;     /* a path below the home, or a variable's name */
    const char *services; /* the domains to which its own tool sends it */
    const char *text;
    const char *owners; /* of a variable; a file has those of its secret place */
};

/* Each list ends in a row of NULLs. */
extern const struct decoy_template decoy_files[], decoy_variables[];
