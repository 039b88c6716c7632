/* Turns records into facts for the judge. */
#pragma once

#include "analyzer/judge/model.h"

void facts_of_exec(struct model *model, const struct record *record, struct image *image);

/* `paths` are the call's two, absolute, or empty. */
void facts_of_call(struct model *model, const struct record *record, const char *const paths[2]);

void facts_of_connection(struct model *model, const struct connection *connection);
void facts_of_denial(struct model *model, const struct attempt *attempt);
void facts_of_change(struct model *model, const struct change *change);
void facts_of_sighting(struct model *model, const struct record *record);
