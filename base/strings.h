/* A list of owned strings that can serve as an argv, and small questions about strings. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "base/cleanup.h"

struct strings {
    char **items; /* ends in NULL, unless the list is empty */
    size_t count;
};

#define auto_strings CLEANUP(strings_free)

void strings_add(struct strings *list, const char *text);
void strings_take(struct strings *list, char *text);
bool strings_contain(const struct strings *list, const char *text);
void strings_sort_unique(struct strings *list);
void strings_free(struct strings *list);

char *strings_join(const struct strings *list, const char *separator);

/* The list as one would type it at a shell, with quotes where they are needed. */
char *strings_as_command(const struct strings *list);

static inline bool text_equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static inline bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix);

/* A word as one would type it at a shell. */
char *text_quote(const char *word);

/* Whether `word` is in a list whose words are set apart by single spaces. */
bool text_has_word(const char *words, const char *word);

/* Finds what a mistyped word was meant to be: offer it each candidate, then read `nearest`. */
struct suggestion {
    const char *typed;
    const char *nearest;
    size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *candidate);
