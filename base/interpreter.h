/* Where an interpreter gets its program from, going by its command line. */
#pragma once

#include <stdbool.h>

#include "base/strings.h"

enum script_source {
    SCRIPT_NONE, /* it is no interpreter */
    SCRIPT_INPUT,
    SCRIPT_INLINE,
    SCRIPT_MODULE,
    SCRIPT_FILE,
};

struct script {
    enum script_source source;
    const char *name; /* of a module or a file; it borrows from the arguments */
    bool is_shell;
};

struct script interpreter_find_script(const char *exe, const struct strings *argv);
