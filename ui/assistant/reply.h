/* Finds the command in a chat endpoint's reply. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"

/* `key`, which may be NULL, is kept out of the command and of the error. */
int reply_read(long status, struct bytes body, const char *key, char **command,
               struct error *error);
