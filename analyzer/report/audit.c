#include "analyzer/report/audit.h"

#include <fcntl.h>
#include <inttypes.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "base/memory.h"

int audit_open(struct audit *audit, struct error *error)
{
    audit->fd = audit->path
                    ? open(audit->path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY, 0600)
                    : -1;
    return audit->path && audit->fd < 0
               ? error_errno(error, "cannot write the audit log %s", audit->path)
               : 0;
}

/* Takes over the members. */
static void write_line(struct audit *audit, int64_t time, const char *event, json_t *members)
{
    int64_t wall_time = audit->model->start.wall_time + time;
    char seconds[32];
    strftime(seconds, sizeof seconds, "%FT%T",
             gmtime_r(&(time_t){wall_time / SECOND}, &(struct tm){0}));
    auto_json json_t *object =
        json_pack("{s:o, s:s, s:s}", "time",
                  json_sprintf("%s.%06" PRId64 "Z", seconds, wall_time % SECOND / MICROSECOND),
                  "run", audit->run, "event", event);
    json_object_update_new(object, members);
    auto_free char *text = json_dumps(object, JSON_COMPACT | JSON_ENSURE_ASCII);
    auto_free char *line = text_format("%s\n", text);
    if (!audit->failure)
        audit->failure = file_write_all(audit->fd, line, strlen(line));
}

void audit_start(struct audit *audit)
{
    if (audit->path)
        write_line(audit, 0, "start",
                   json_pack("{s:o, s:o}", "command", json_from_strings(&audit->model->command),
                             "directory", json_from_bytes(audit->model->directory)));
}

static json_t *tag_list(uint64_t tags)
{
    json_t *list = json_array();
    for (int bit = 0; tag_names[bit]; bit++)
        if (tags >> bit & 1)
            json_array_append_new(list, json_string(tag_names[bit]));
    return list;
}

void audit_listen(void *audit, const struct fact *fact, const struct finding *finding)
{
    bool is_routine =
        fact->event == EVENT_SYSCALL ||
        (fact->event == EVENT_READ && !(fact->tags & (TAG_SECRET | TAG_DECOY | TAG_ABSENT)));
    if (!((struct audit *)audit)->path || (is_routine && !finding))
        return;
    json_t *pid = fact->pid ? json_integer(fact->pid) : json_null();
    auto_free char *summary = finding ? finding_summary(finding) : NULL;
    const char *detail = fact->event == EVENT_EXEC && !(fact->tags & TAG_FAILED)
                             ? fact->image->command
                             : fact->detail;
    if (finding)
        write_line(audit, fact->time, "finding",
                   json_pack("{s:o, s:o, s:s, s:o}", "pid", pid, "rule",
                             json_from_bytes(finding->name), "severity",
                             severity_names[finding->severity], "summary",
                             json_from_bytes(summary)));
    else
        write_line(audit, fact->time, event_names[fact->event],
                   json_pack("{s:o, s:o, s:o, s:o, s:o}", "pid", pid, "program",
                             json_from_bytes(fact->image ? fact->image->name : NULL), "target",
                             json_from_bytes(fact->target), "detail", json_from_bytes(detail),
                             "tags", tag_list(fact->tags)));
}

int audit_finish(struct audit *audit, const struct report *report, struct error *error)
{
    if (!audit->path)
        return 0;
    write_line(audit, report->model->duration, "end", report_outcome(report));
    if (close(audit->fd) < 0 && !audit->failure)
        audit->failure = -errno;
    return audit->failure
               ? error_code(error, audit->failure, "cannot write the audit log %s", audit->path)
               : 0;
}
