/* The sentences that the summary and the reports share. Each adds lines that are not yet escaped.
 */
#pragma once

#include "analyzer/report/report.h"

/* The outline of the change set. */
void phrase_changes(const struct model *model, size_t fold_above, struct strings *lines);

/* What was refused, by which rule, and what allows it: one line for each target. */
void phrase_denials(const struct model *model, struct strings *lines);

/* How the run was cut short, and which limits of the sandbox it met. */
void phrase_notes(const struct model *model, struct strings *lines);

/* Each site that was reached or imitated. */
void phrase_connections(const struct model *model, struct strings *lines);

/* If the program failed: the last errors that it did not recover from. */
void phrase_failures(const struct report *report, struct strings *lines);

/* The verdict, the score and the gravest reason. */
char *phrase_verdict(const struct report *report);

char *phrase_step(const struct step *step);

/* How the hardware falls short of the policy's test.* keys. */
void phrase_shortfalls(const struct report *report, struct strings *lines);

/* What was not observed. */
void phrase_unseen(const struct report *report, struct strings *lines);

/* What to type next. */
char *phrase_next_steps(const struct model *model);

/* Prints up to `most` lines, each cut to a readable length, and then how many are left out. */
void print_lines(FILE *stream, const char *indent, const struct strings *lines, size_t most);

/* Every program reads its libraries and its locale; that is not news. */
bool is_routine_read(const char *path);
