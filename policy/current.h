/* The policy in force in this process, published under RCU. Readers never wait and always see one
 * whole policy; whoever replaces it waits for them. */
#pragma once

#include "policy/policy.h"

/* Takes over the policy and frees the one before it. NULL leaves none in force. */
void policy_publish(struct policy *policy);

/* A thread joins before its first read section. A process must do its forking before that. */
void policy_reader_join(void);
void policy_reader_leave(void);

/* The policy stays valid until policy_read_end(). */
const struct policy *policy_read_begin(void);
void policy_read_end(void);
