/* The timeline and the process tree. A run may have any number of processes, to any depth, so both
 * show a selection. It always has the processes behind the findings. */
#include "analyzer/report/html_parts.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/strings.h"

enum {
    PLAIN_LANES = 20,
    AXIS_PARTS = 4,
    MOST_NODES = 1500,
    MOST_CHILDREN = 40,
    PLAIN_DEPTH = 10,
    DEEPEST_NESTING = 24,
    NEAREST_ANCESTORS = 6, /* of a process with a finding, which are shown however deep it is */
    OPEN_UP_TO = 30,       /* in a larger tree, a branch without a finding starts folded */
    MOST_EARLIER = 3,
    LANE_WIDTH = 44,
    TREE_WIDTH = 100,
    FLAGGED_WIDTH = 600
};

struct node {
    const json_t *process;
    double start, end;
    struct node *parent, *namesake; /* the one that had this pid before */
    size_t depth, descendants;
    bool has_finding, leads_to_finding, has_lane, in_tree;

    /* The tree as it is shown: a node hangs from the nearest ancestor that is there too. */
    struct node *holder, *first_child, *last_child, *next_sibling;
    size_t nesting, children, left_out;
};

struct family {
    struct node root; /* the sandbox's init, which is not shown */
    struct node *nodes;
    size_t count;
    double duration;
    struct mark {
        const json_t *finding;
        const struct node *node;
    } marks[HTML_MOST_FINDINGS];
    size_t mark_count;
};

static struct map_entry *pid_entry(struct map *pids, long long pid)
{
    char key[24];
    snprintf(key, sizeof key, "%lld", pid);
    return map_add(pids, key);
}

/* Processes are listed as they started. So a parent comes before its children, and is the latest
 * to have had its pid. */
static void add_nodes(struct family *family, const json_t *processes, struct map *pids)
{
    for (size_t i = 0; i < family->count; i++) {
        const json_t *process = json_array_get(processes, i);
        const json_t *end = json_object_get(process, "end_s");
        struct node *parent = pid_entry(pids, integer_at(process, "parent"))->value;
        struct map_entry *entry = pid_entry(pids, integer_at(process, "pid"));
        family->nodes[i] = (struct node){
            .process = process,
            .start = number_at(process, "start_s"),
            .end = json_is_number(end) ? json_number_value(end) : family->duration,
            .parent = parent ? parent : &family->root,
            .namesake = entry->value,
            .depth = parent ? parent->depth + 1 : 1,
        };
        entry->value = &family->nodes[i];
    }
}

static void add_mark(struct family *family, const json_t *finding, struct map *pids)
{
    struct node *node = pid_entry(pids, integer_at(finding, "pid"))->value;
    while (node && node->namesake && node->start > number_at(finding, "time_s"))
        node = node->namesake;
    if (!node)
        return;
    family->marks[family->mark_count++] = (struct mark){finding, node};
    node->has_finding = node->has_lane = true;
    for (int step = 0; node && step <= NEAREST_ANCESTORS; step++, node = node->parent)
        node->in_tree = true;
}

static void count_descendants(struct family *family)
{
    for (size_t i = family->count; i-- > 0;) {
        const struct node *node = &family->nodes[i];
        node->parent->descendants += node->descendants + 1;
        node->parent->leads_to_finding |= node->has_finding || node->leads_to_finding;
    }
}

static void family_make(struct family *family, const json_t *document)
{
    const json_t *findings = json_object_get(document, "findings");
    auto_map struct map pids = {0};
    family->root.in_tree = true;
    family->duration = number_at(document, "duration_s");
    family->count = count_at(document, "processes");
    family->nodes = allocate((family->count + 1) * sizeof *family->nodes);
    add_nodes(family, json_object_get(document, "processes"), &pids);
    for (size_t i = 0; i < json_array_size(findings) && i < HTML_MOST_FINDINGS; i++)
        add_mark(family, json_array_get(findings, i), &pids);
    count_descendants(family);
}

/* The program's name and its arguments. What is too long loses its middle, since the end often
 * names the file that tells one compiler from the next. */
static void write_command(FILE *stream, const char *tag, const json_t *image, size_t width)
{
    auto_free char *whole = command_of(json_object_get(image, "argv"));
    const char *command = whole[0] ? whole : text_at(image, "exe");
    if (command[0] == '/' && strlen(command) > width)
        command = (const char *)memrchr(command, '/', strcspn(command, " ")) + 1;
    size_t length = strlen(command);
    if (length <= width) {
        html_element(stream, tag, "%s", command);
        return;
    }
    html_element(stream, tag, "%.*s\u2026%s", (int)character_start(command, width / 2), command,
                 command + character_start(command, length - width / 2));
}

/* ---- The timeline */

static void choose_longest_lived(struct family *family)
{
    struct node *longest = NULL;
    for (struct node *node = family->nodes; node < family->nodes + family->count; node++)
        if (!node->has_lane &&
            (!longest || node->end - node->start > longest->end - longest->start))
            longest = node;
    if (longest)
        longest->has_lane = true;
}

static double percent_at(const struct family *family, double time)
{
    if (time <= 0 || family->duration <= 0)
        return 0;
    return time < family->duration ? 100 * time / family->duration : 100;
}

static void write_axis(FILE *stream, const struct family *family)
{
    fputs("<div class='lane axis'><span></span><div>", stream);
    for (int part = 1; part <= AXIS_PARTS; part++)
        html_element(stream, "span", "%s",
                     words_seconds(family->duration * part / AXIS_PARTS).text);
    fputs("</div></div>\n", stream);
}

static void write_lane(FILE *stream, const struct family *family, const struct node *node)
{
    double start = percent_at(family, node->start), end = percent_at(family, node->end);
    fprintf(stream, "<div class='lane%s'><span>", node->has_finding ? " flagged" : "");
    html_element(stream, "span class='pid'", "%lld", integer_at(node->process, "pid"));
    write_command(stream, "code", node->process, LANE_WIDTH);
    fprintf(stream,
            "</span><div class='track'><i class='bar' style='left:%.2f%%;width:%.2f%%'></i>", start,
            end > start ? end - start : 0);

    /* The gravest is drawn last, so that it lies on top. */
    for (size_t i = family->mark_count; i-- > 0;) {
        const json_t *finding = family->marks[i].finding;
        if (family->marks[i].node != node)
            continue;
        fprintf(stream, "<i class='mark %s' style='left:%.2f%%' tabindex='0'>", tone_of(finding),
                percent_at(family, number_at(finding, "time_s")));
        html_element(stream, "span", "%s", text_at(finding, "summary"));
        fputs("</i>", stream);
    }
    fputs("</div></div>\n", stream);
}

static void write_lanes(FILE *stream, struct family *family)
{
    size_t shown = 0;
    for (int i = 0; i < PLAIN_LANES; i++)
        choose_longest_lived(family);
    write_axis(stream, family);
    for (size_t i = 0; i < family->count; i++)
        if (family->nodes[i].has_lane) {
            write_lane(stream, family, &family->nodes[i]);
            shown++;
        }
    if (shown < family->count)
        html_element(
            stream, "p class='more'", "and %s",
            words_count(family->count - shown, "shorter process", "shorter processes").text);
}

/* ---- The tree */

static void hang(struct node *node, struct node *holder)
{
    if (holder->nesting == DEEPEST_NESTING)
        holder = holder->holder;
    node->in_tree = true;
    node->holder = holder;
    node->nesting = holder->nesting + 1;
    *(holder->last_child ? &holder->last_child->next_sibling : &holder->first_child) = node;
    holder->last_child = node;
    holder->children++;
}

static void choose_tree(struct family *family)
{
    size_t shown = 0;
    for (struct node *node = family->nodes; node < family->nodes + family->count; node++) {
        struct node *parent = node->parent;
        bool has_room = parent->in_tree && parent->children < MOST_CHILDREN &&
                        node->depth <= PLAIN_DEPTH && shown < MOST_NODES;
        node->holder = parent->in_tree ? parent : parent->holder;
        if (node->in_tree || has_room) {
            hang(node, node->holder);
            shown++;
        } else {
            node->holder->left_out++;
        }
    }
}

static void write_ending(FILE *stream, const json_t *process)
{
    if (json_is_true(json_object_get(process, "ended_by_shadow_os")))
        html_badge(stream, "info", "ended by shadow-os");
    else if (integer_at(process, "exit_code"))
        html_element(stream, "span class='badge info'", "exit %lld",
                     integer_at(process, "exit_code"));
}

static void write_earlier(FILE *stream, const json_t *earlier)
{
    size_t count = json_array_size(earlier);
    for (size_t i = 0; i < count && i < MOST_EARLIER; i++)
        write_command(stream, "code class='earlier'", json_array_get(earlier, i), TREE_WIDTH);
    if (count > MOST_EARLIER)
        html_element(stream, "span class='earlier'", "%zu more", count - MOST_EARLIER);
}

/* A subshell or a worker has the command line of the process that forked it. */
static bool repeats_parent(const struct node *node)
{
    return node->holder == node->parent && !count_at(node->process, "earlier") &&
           json_equal(json_object_get(node->process, "argv"),
                      json_object_get(node->parent->process, "argv"));
}

static void write_label(FILE *stream, const struct family *family, const struct node *node)
{
    html_element(stream, "span class='pid'", "%lld", integer_at(node->process, "pid"));
    if (node->holder != node->parent)
        html_element(stream, "span class='badge info'", "%zu levels down",
                     node->depth - node->holder->depth);
    write_earlier(stream, json_object_get(node->process, "earlier"));
    if (node->has_finding)
        write_command(stream, "code class='flagged'", node->process, FLAGGED_WIDTH);
    else if (repeats_parent(node))
        html_element(stream, "span class='muted'", "the same command");
    else
        write_command(stream, "code", node->process, TREE_WIDTH);
    for (const struct mark *mark = family->marks; mark < family->marks + family->mark_count; mark++)
        if (mark->node == node)
            html_badge(stream, tone_of(mark->finding), text_at(mark->finding, "rule"));
    write_ending(stream, node->process);
}

static void write_children(FILE *stream, const struct family *family, const struct node *holder);

static void write_node(FILE *stream, const struct family *family, const struct node *node)
{
    if (!node->first_child && !node->left_out) {
        fputs("<div class='leaf'>", stream);
        write_label(stream, family, node);
        fputs("</div>\n", stream);
        return;
    }
    bool open = node->leads_to_finding || node->depth == 1 || family->count <= OPEN_UP_TO;
    fprintf(stream, "<details%s><summary>", open ? " open" : "");
    write_label(stream, family, node);
    html_element(stream, "span class='below'", "%zu below", node->descendants);
    fputs("</summary><div class='branch'>\n", stream);
    write_children(stream, family, node);
    fputs("</div></details>\n", stream);
}

static void write_children(FILE *stream, const struct family *family, const struct node *holder)
{
    for (const struct node *node = holder->first_child; node; node = node->next_sibling)
        write_node(stream, family, node);
    html_more(stream, holder->left_out, 0);
}

void html_write_processes(FILE *stream, const json_t *document)
{
    struct family family = {0};
    family_make(&family, document);

    html_open_section(stream, "timeline", "Timeline");
    write_lanes(stream, &family);
    html_write_steps(stream, document);
    html_close_section(stream);

    html_open_section(stream, "processes", "Process tree");
    choose_tree(&family);
    fputs("<div class='tree'>\n", stream);
    write_children(stream, &family, &family.root);
    fputs("</div>\n", stream);
    html_close_section(stream);
    free(family.nodes);
}
