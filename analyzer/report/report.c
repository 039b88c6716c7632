#include "analyzer/report/report.h"

#include "analyzer/report/html.h"
#include "base/json.h"
#include "base/path.h"

int report_write(const char *path, const struct report *report, struct error *error)
{
    FILE *stream = fopen(path, "we");
    if (!stream)
        return error_errno(error, "cannot write the report %s", path);
    const char *extension = strrchr(path_name(path), '.');
    bool is_json = extension && strcasecmp(extension, ".json") == 0;
    bool is_html =
        extension && (strcasecmp(extension, ".html") == 0 || strcasecmp(extension, ".htm") == 0);
    auto_json json_t *document = is_json || is_html ? report_document(report) : NULL;
    if (is_json)
        json_print(stream, document);
    else if (is_html)
        html_write(stream, document);
    else
        report_text(stream, report);
    bool failed = ferror(stream);
    return fclose(stream) || failed ? error_errno(error, "cannot write the report %s", path) : 0;
}
