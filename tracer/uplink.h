/* The tracer's hold on shadow-gateway. Most programs never make a socket, so neither the gateway
 * nor the interface exists until one does. Any thread may call these. */
#pragma once

#include <pthread.h>
#include <sched.h>

#include "tracer/events.h"

struct uplink {
    struct blueprint *blueprint;
    const struct options *options;
    int64_t origin;
    int ring;

    pthread_mutex_t lock;
    cpu_set_t cores;
    pid_t pid;  /* 0 before it starts, and -1 once it is reaped */
    int status; /* as from wait(2) */
    int channel, init_channel, capture;
    _Atomic bool is_connected;
    struct strings allow; /* the policy in force */
    enum network_mode mode;
    enum action on_violation;
    bool is_watched, is_finished;
    struct strings answers; /* "+entry" for each that the user has allowed, and "-entry" */
    struct error failure;   /* or empty */
};

/* Fill in the first four members. Call it before the sandbox is forked, and then uplink_close(). */
int uplink_open(struct uplink *uplink, const struct policy *policy, struct error *error);

/* Once the sandbox stands. */
int uplink_publish(struct uplink *uplink, struct error *error);

/* Returns when the sandbox has its interface. On failure the run has to end. */
int uplink_connect(struct uplink *uplink);

/* Returns when the policy is in force in the gateway. */
int uplink_follow_policy(struct uplink *uplink, const struct policy *policy);

/* Likewise, for what a dashboard says. */
int uplink_answer(struct uplink *uplink, const char *entry, bool is_allowed);
int uplink_set_watched(struct uplink *uplink, bool is_watched);

/* Whether a child that has been reaped was the gateway. */
bool uplink_reaped(struct uplink *uplink, pid_t pid, int status);

/* Once the sandbox is gone: lets the gateway send what is left, and says why it ended. */
enum end_reason uplink_finish(struct uplink *uplink, struct error *error);

void uplink_close(struct uplink *uplink);
