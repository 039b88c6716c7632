/* The report as one page that needs nothing else. */
#pragma once

#include <jansson.h>
#include <stdio.h>

/* `document` is the JSON report. */
void html_write(FILE *stream, json_t *document);
