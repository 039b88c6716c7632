/* shadow-ui is confined, so it asks shadow-os, its parent, for all that has an effect outside. A
 * request is a list of words, of which the first names a row in one of ui/cli/spawner.c's tables.
 * Each is answered before the next is read, with one of these or with MESSAGE_FAILED. */
#pragma once

#include "base/channel.h"

enum {
    REQUESTS_FD = 3 /* in shadow-ui */
};

enum {
    REQUEST = MESSAGE_FIRST_OF_OWN, /* value: the console's size; fd: the words */
    REPLY_DONE,                     /* value or text: the result */
    REPLY_STARTED,                  /* value: a pid; fd: our end of its pipe or its terminal */
    REPLY_VIEWER,                   /* follows for one on a terminal; fd: to its analyzer */
};

/* How a size fits in a request's value: the rows are above the columns. */
enum {
    REQUEST_COLUMN_BITS = 16
};
