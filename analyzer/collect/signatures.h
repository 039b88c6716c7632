/* libyara: the starter rules and the user's. */
#pragma once

#include "analyzer/collect/window.h"
#include "base/error.h"
#include "shm/record.h"

struct YR_RULES;
struct YR_SCAN_CONTEXT;

/* `paths` are files, and folders to search for them. */
int signatures_compile(const struct strings *paths, struct YR_RULES **rules, struct error *error);

/* One for each thread. */
struct YR_SCAN_CONTEXT *signatures_open_scanner(struct YR_RULES *rules);
void signatures_close_scanner(struct YR_SCAN_CONTEXT *scanner);

/* Gets a sighting with the rule's part filled in. */
typedef void signature_found(void *context, struct record_sighting sighting);

/* Returns why the scan is incomplete, or NULL. */
const char *signatures_scan(struct YR_SCAN_CONTEXT *scanner, struct window *window,
                            enum origin origin, signature_found *found, void *context);

void signatures_free(struct YR_RULES *rules);
