/* The page's sections on what the program reached for: files, the network, and what it was denied.
 */
#include "analyzer/report/html_parts.h"
#include "analyzer/report/phrases.h"
#include "base/json.h"
#include "base/memory.h"

enum {
    OPEN_UP_TO = 8, /* a longer list of files starts folded */
    PAYLOAD_LINES = 20
};

static void write_path(FILE *stream, const json_t *string)
{
    const char *path = text_of(string), *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    auto_free char *directory = bytes_copy((struct bytes){path, name - path});
    fputs("<code><span class='muted'>", stream);
    html_text(stream, directory);
    fputs("</span>", stream);
    html_text(stream, name);
    fputs("</code>", stream);
}

static void write_rename(FILE *stream, const json_t *rename)
{
    write_path(stream, json_object_get(rename, "from"));
    fputs(" &rarr; ", stream);
    write_path(stream, json_object_get(rename, "to"));
}

static const struct file_group {
    const char *key, *title, *meaning, *tone;
    html_item_writer *write;
} file_groups[] = {
    {"decoys", "Decoys", "made-up credentials that it opened", "high", write_path},
    {"denied", "Denied", "kept from it by the sandbox", "medium", write_path},
    {"shared", "Shared", "written through to your real files", "medium", write_path},
    {"created", "Created", "redirected to the workspace", "change", write_path},
    {"modified", "Modified", "redirected to the workspace", "change", write_path},
    {"deleted", "Deleted", "only in the workspace", "change", write_path},
    {"renamed", "Renamed", "also under created and deleted", "change", write_rename},
};

static void write_group(FILE *stream, const struct file_group *group, const json_t *paths,
                        bool open)
{
    if (!json_array_size(paths))
        return;
    fprintf(stream, "<details class='group %s'%s><summary>", group->tone, open ? " open" : "");
    html_element(stream, "b class='points'", "%zu", json_array_size(paths));
    html_element(stream, "b", "%s", group->title);
    html_element(stream, "span class='muted'", "%s", group->meaning);
    fputs("</summary><div>\n", stream);
    html_list(stream, "lines", paths, group->write);
    fputs("</div></details>\n", stream);
}

/* Libraries and locales would crowd the user's own files out of one bounded list. */
static void write_reads(FILE *stream, const json_t *paths)
{
    static const struct file_group own_group = {"read", "Read", "outside the system's folders",
                                                "info", write_path};
    static const struct file_group system_group = {"read", "Read", "in the system's folders",
                                                   "info", write_path};
    auto_json json_t *own = must(json_array());
    auto_json json_t *system = must(json_array());
    size_t index;
    json_t *path;
    json_array_foreach(paths, index, path)
        json_array_append(is_routine_read(text_of(path)) ? system : own, path);
    write_group(stream, &own_group, own, json_array_size(own) <= OPEN_UP_TO);
    write_group(stream, &system_group, system, false);
}

static void write_files(FILE *stream, const json_t *files)
{
    html_open_section(stream, "files", "Files");
    for (size_t i = 0; i < COUNT_OF(file_groups); i++) {
        const json_t *paths = json_object_get(files, file_groups[i].key);
        write_group(stream, &file_groups[i], paths, json_array_size(paths) <= OPEN_UP_TO);
    }
    write_reads(stream, json_object_get(files, "read"));
    if (!count_at(files, "created") && !count_at(files, "modified") &&
        !count_at(files, "deleted") && !count_at(files, "shared"))
        html_element(stream, "p class='muted'", "It changed no files.");
    html_close_section(stream);
}

static void write_badge_cell(FILE *stream, const char *tone, const char *text)
{
    fputs("<td>", stream);
    html_badge(stream, tone, text);
    fputs("</td>", stream);
}

static void write_size_cell(FILE *stream, const json_t *size)
{
    html_element(stream, "td", "%s",
                 json_is_integer(size) ? words_size(json_integer_value(size)).text : "");
}

static void write_pid_cell(FILE *stream, const json_t *row)
{
    /* A precision of 0 prints nothing for the 0 of an unknown process. */
    html_element(stream, "td", "%.0lld", integer_at(row, "pid"));
}

static void write_payload(FILE *stream, const char *text)
{
    fputs("<details><summary>What it sent</summary><div class='command'>", stream);
    for (int line = 1; *text; line++) {
        const char *end = line < PAYLOAD_LINES ? strchr(text, '\n') : NULL;
        size_t length = end ? (size_t)(end + 1 - text) : strlen(text);
        html_element(stream, "code class='line'", "%.*s", (int)length, text);
        text += length;
    }
    fputs("</div></details>", stream);
}

static void write_site(FILE *stream, const json_t *connection)
{
    const char *host = text_at(connection, "host"), *request = text_at(connection, "request");
    const char *name = text_at(connection, "server_name"), *sent = text_at(connection, "sent");
    if (text_equal(text_at(connection, "protocol"), "dns"))
        html_element(stream, "code", "%s", host);
    else
        html_element(stream, "code", strchr(host, ':') ? "[%s]:%lld" : "%s:%lld", host,
                     integer_at(connection, "port"));
    if (name[0] && !text_equal(name, host))
        html_element(stream, "code class='line muted'", "server name %s", name);
    if (request[0])
        html_element(stream, "code class='line muted'", "%s", request);
    if (sent[0])
        write_payload(stream, sent);
}

static void write_connection(FILE *stream, const json_t *connection)
{
    const char *action = text_at(connection, "action");
    write_badge_cell(stream,
                     text_equal(action, "allowed")   ? "good"
                     : text_equal(action, "blocked") ? "medium"
                                                     : "change",
                     action);
    fputs("<td class='wide'>", stream);
    write_site(stream, connection);
    fputs("</td>", stream);
    html_element(stream, "td", "%s", text_at(connection, "protocol"));
    write_pid_cell(stream, connection);
    html_element(stream, "td", "%lld", integer_at(connection, "count"));
    write_size_cell(stream, json_object_get(connection, "bytes_sent"));
    write_size_cell(stream, json_object_get(connection, "bytes_received"));
}

static void write_network(FILE *stream, const json_t *document)
{
    static const char *const headings[] = {"Action", "Site", "Protocol", "Pid",
                                           "Times",  "Sent", "Received", NULL};
    html_open_section(stream, "network", "Network");
    html_table(stream, headings, json_object_get(document, "network"), write_connection);
    const char *mode = text_at(document, "network_mode");
    html_element(stream, "p class='muted'", "%sThe mode was %s.",
                 count_at(document, "network") ? "" : "It made no connections. ",
                 mode[0] ? mode : "not recorded");
    html_close_section(stream);
}

static void write_denial(FILE *stream, const json_t *denial)
{
    bool refused = json_is_true(json_object_get(denial, "refused"));
    write_badge_cell(stream, refused ? "medium" : "info", refused ? "refused" : "logged");
    fputs("<td class='wide'>", stream);
    html_element(stream, "code", "%s %s", text_at(denial, "syscall"), text_at(denial, "target"));
    fputs("</td>", stream);
    html_element(stream, "td", "%s", text_at(denial, "rule"));
    write_pid_cell(stream, denial);
    html_element(stream, "td", "%lld", integer_at(denial, "count"));
}

static void write_denials(FILE *stream, const json_t *denials)
{
    static const char *const headings[] = {"Action", "Call", "Rule", "Pid", "Times", NULL};
    html_open_section(stream, "denials", "Denials");
    html_table(stream, headings, denials, write_denial);
    if (!json_array_size(denials))
        html_element(stream, "p class='muted'", "The sandbox refused it nothing.");
    html_close_section(stream);
}

void html_write_access(FILE *stream, const json_t *document)
{
    write_files(stream, json_object_get(document, "files"));
    write_network(stream, document);
    write_denials(stream, json_object_get(document, "denials"));
}
