/* What the parts of the HTML report share.
 *
 * Text is in the form that the JSON report has, with \xNN for some bytes, and html_text() is its
 * only way into the page. Tags and attributes are literals and numbers, never the document's text.
 * A key that is missing or has another type reads as empty. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"
#include "base/words.h"

enum {
    HTML_MOST_FINDINGS = 100,
    HTML_MOST_ROWS = 200
};

/* ---- Reading the document */

const char *text_of(const json_t *string);
const char *text_at(const json_t *object, const char *key);
double number_at(const json_t *object, const char *key);
long long integer_at(const json_t *object, const char *key);
size_t count_at(const json_t *object, const char *key);

/* An argv as one would type it. */
char *command_of(const json_t *argv);

/* The style sheet's class for a finding's severity. */
const char *tone_of(const json_t *finding);

struct words words_seconds(double seconds);

/* The nearest place, at or before `offset`, at which UTF-8 may be cut. */
size_t character_start(const char *text, size_t offset);

/* ---- Writing the page */

/* Writes text that cannot be taken for markup, cut if it is very long. */
void html_text(FILE *stream, const char *text);

/* `tag` is a name and any attributes. All that is formatted passes through html_text(). */
void html_element(FILE *stream, const char *tag, const char *format, ...) PRINTF_LIKE(3);

void html_badge(FILE *stream, const char *tone, const char *text);
void html_open_section(FILE *stream, const char *id, const char *title);
void html_close_section(FILE *stream);

/* Says how many were left out, if any were. */
void html_more(FILE *stream, size_t count, size_t shown);

typedef void html_item_writer(FILE *stream, const json_t *item);

/* Each writes up to HTML_MOST_ROWS items, and nothing for an empty array. `headings` ends in NULL.
 */
void html_list(FILE *stream, const char *class, const json_t *items, html_item_writer *write);
void html_table(FILE *stream, const char *const *headings, const json_t *rows,
                html_item_writer *write);

void html_plain_item(FILE *stream, const json_t *string);
void html_code_item(FILE *stream, const json_t *string);

/* ---- Sections */

/* The timeline and the process tree. */
void html_write_processes(FILE *stream, const json_t *document);
void html_write_steps(FILE *stream, const json_t *document);

/* Files, the network and denials. */
void html_write_access(FILE *stream, const json_t *document);
