/* The subcommands. Each returns the exit status. */
#pragma once

#include "ui/invocation.h"

int command_run(struct invocation *invocation);
int command_test(struct invocation *invocation);
int command_learn(struct invocation *invocation);
int command_trace(struct invocation *invocation);
int command_attach(struct invocation *invocation);
int command_replay(struct invocation *invocation);
int command_watch(struct invocation *invocation);
int command_show_config(struct invocation *invocation);
int command_diff(struct invocation *invocation);
int command_commit(struct invocation *invocation);
int command_undo(struct invocation *invocation);
int command_discard(struct invocation *invocation);
int command_list(struct invocation *invocation);
int command_snapshot(struct invocation *invocation);
int command_restore(struct invocation *invocation);

/* These are called before the policy is loaded, since they check it. */
int command_validate_config(struct invocation *invocation);
int command_doctor(struct invocation *invocation);
