/* The program's own terminal, and the relay between it and the caller's. With the caller's terminal
 * in hand, a program could type into the caller's shell.
 *
 * Output is always relayed. Input is relayed only while we have taken the caller's terminal, which
 * makes it raw. In a pipeline or in the background we leave it to others, and the program runs in
 * the background of its own terminal until the kernel stops it for wanting input. */
#pragma once

#include <termios.h>

#include "base/error.h"
#include "tracer/sandbox/relay.h"

struct terminal {
    int input, output; /* the caller's; -1 if there is none */
    int master;
    bool take_at_once; /* nobody else in a pipeline is likely to want it */
    bool started_in_foreground;
    _Atomic bool taken;
    struct termios callers_modes;
    struct termios raw_modes;
    _Atomic int64_t suspend_typed_at, interrupt_typed_at;
    struct relay to_program, to_caller;
};

void terminal_plan(struct terminal *terminal, int input, int output);

static inline bool terminal_exists(const struct terminal *terminal)
{
    return terminal->output >= 0;
}

/* Whether the program should have the terminal without asking for it. */
bool terminal_is_due(const struct terminal *terminal);

/* In init: makes the program's terminal, as the controlling one, and returns its slave side. */
int terminal_create(const struct terminal *terminal, int channel, struct error *error);

int terminal_start(struct terminal *terminal, struct error *error);

/* Returns false if our job is in the background. */
bool terminal_take(struct terminal *terminal);

/* Shows what the program has written so far, and gives the caller its old modes back. */
void terminal_release(struct terminal *terminal);

void terminal_copy_size(const struct terminal *terminal);

/* A key typed at a raw terminal does not signal the rest of the caller's job. If the user has just
 * typed the one for SIGINT or SIGTSTP, this does so, and returns true. */
bool terminal_pass_key_on(const struct terminal *terminal, int signal);

/* After the last process has gone: shows all that is left, and releases the terminal. */
void terminal_finish(struct terminal *terminal);

/* Passes on the loss of the caller's terminal. */
void terminal_hang_up(struct terminal *terminal);
