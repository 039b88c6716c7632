/* What goes between a run's processes beside the rings: descriptors, and requests on the way back.
 */
#pragma once

#include "base/channel.h"

enum {
    /* From the tracer to the analyzer. */
    CONTROL_EXECUTED = MESSAGE_FIRST_OF_OWN, /* value: a pid; text: a path; fd: it, if readable */

    /* From the analyzer to a dashboard. */
    CONTROL_VIEW, /* fd: its view ring */
    CONTROL_LOOK, /* something on that ring should not wait for the next refresh */

    /* From a dashboard to the analyzer. */
    CONTROL_SIGNAL,  /* value: a pid; text: the signal's number */
    CONTROL_PLAY_TO, /* in a replay; value: milliseconds */

    /* On to the tracer. An answer's value is a thread's id, or 0 with a host as its text. */
    CONTROL_ALLOW_ONCE,
    CONTROL_ALLOW_ALWAYS,
    CONTROL_DENY,
    CONTROL_END,

    /* From the analyzer to the tracer. */
    CONTROL_END_FOR_SCORE, /* value: the score */
    CONTROL_WATCHED,       /* value: whether there is a dashboard to ask */
};
