/* The dashboard's end of ui/requests.h. On failure, the reply's text says why. */
#pragma once

#include "ui/requests.h"

int parent_request(struct message *reply, const struct strings *words, int value);

/* For a request of two or three words; `second` may be NULL. */
int parent_ask(struct message *reply, const char *name, const char *first, const char *second);

/* The next part of a reply. */
int parent_receive(struct message *reply);
