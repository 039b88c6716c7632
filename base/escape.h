/* A program's bytes are never text. Each sink has one function that makes them safe, and both write
 * what the sink cannot take as \xNN. A backslash that would read as such an escape becomes \x5c, so
 * replacing every \xNN with its byte gives back the original. */
#pragma once

#include <stdio.h>

#include "base/error.h"

/* Escapes all but printable UTF-8. */
char *escape_terminal(const char *bytes);

/* Formats one line, escapes all of it for a terminal, and ends it. */
void print_line(FILE *stream, const char *format, ...) PRINTF_LIKE(2);

/* Escapes what is not UTF-8. */
char *escape_utf8(const char *bytes);

/* The bytes that an escaped string stands for. */
char *escape_undo(const char *text);
