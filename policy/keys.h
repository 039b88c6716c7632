/* The policy's keys: one row for each, with its type and its place in struct policy. */
#pragma once

#include <jansson.h>

#include "policy/policy.h"

struct key;

/* Finds a key by its dotted name, such as "engine.watch". */
const struct key *key_find(const char *name);

/* Whether there are keys below this dotted name. */
bool key_is_section(const char *name);

/* The key or section that a mistyped name is nearest to, as a new string. */
char *key_suggest(const char *name);

/* Sets a key from a policy file. */
int key_set(const struct key *key, struct policy *policy, const json_t *value, struct error *error);

/* Sets a key from the command line, where a list gains one item. */
int key_set_from_text(const struct key *key, struct policy *policy, const char *text,
                      struct error *error);

/* The position of a word in a list that ends in NULL. The error names the choices. */
int key_choose(const char *const *choices, const char *word, struct error *error);

/* Adds a call by its name or number, or a class. */
int syscall_set_add(struct syscall_set *set, const char *name, struct error *error);

/* Every key, as a policy file would have it. */
json_t *keys_to_json(const struct policy *policy);

/* Just those that a report depends on, for a recording. */
json_t *keys_for_report(const struct policy *policy);

/* Adds "name = value" for each. */
void keys_describe(const struct policy *policy, struct strings *lines);

/* For a reload: names the keys that differ. One that cannot change during a run goes in `later`,
 * and gets its old value back. */
void keys_carry_over(const struct policy *old, struct policy *fresh, struct strings *changed,
                     struct strings *later);

void keys_free_values(struct policy *policy);
