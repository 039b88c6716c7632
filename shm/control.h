/* What goes between a run's processes beside the rings: descriptors, and requests on the way back.
 */
#pragma once

#include "base/channel.h"

enum {
    /* From the tracer to the analyzer. */
    CONTROL_EXECUTED = MESSAGE_FIRST_OF_OWN, /* value: a pid; text: a path; fd: it, if readable */

    /* To the tracer. */
    CONTROL_END_FOR_SCORE, /* value: the score */
};
