/* Asks an OpenAI-compatible endpoint for a command, on a thread of its own. */
#pragma once

#include "policy/policy.h"

struct request;

/* `*request` is then waiting. Its descriptor becomes readable when the reply is in. */
int assistant_ask(const struct policy *policy, const char *text, struct request **request,
                  struct error *error);
int assistant_descriptor(const struct request *request);

/* Both free the request. The first gives the command, or says what went wrong. */
int assistant_take_reply(struct request *request, char **command, struct error *error);
void assistant_drop(struct request *request);
