/* The few things that every user of jansson here needs. */
#pragma once

#include <jansson.h>

#include "base/bytes.h"
#include "base/error.h"

#define auto_json CLEANUP(json_decrefp)

/* A JSON string for any bytes, through escape_utf8(); JSON's null for NULL. */
json_t *json_from_bytes(const char *bytes);
json_t *json_from_data(struct bytes data); /* which may hold NULs */
json_t *json_from_strings(const struct strings *list);

/* The way back. What is not a string gives NULL, or is skipped. */
char *json_to_bytes(const json_t *string);
void json_to_strings(const json_t *array, struct strings *list);

/* An object's member, which is made if it is missing or null. */
json_t *json_member(json_t *object, const char *key, json_t *(*make)(void));

/* Parses a file that a person wrote. An error names the file and the place. */
int json_parse(const char *path, const char *text, json_t **document, struct error *error);

/* Writes a document and a newline. Returns -errno on failure. */
int json_print(FILE *stream, const json_t *document);
