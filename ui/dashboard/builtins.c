#include "ui/dashboard/builtins.h"

#include <wordexp.h>

#include "base/memory.h"
#include "base/path.h"
#include "policy/keys.h"
#include "ui/dashboard/jobs.h"
#include "ui/dashboard/snapshots.h"

/* A line, and its words after the first. */
struct call {
    const char *name, *rest;
    struct strings words;
    bool is_plain; /* it has none of the shell's operators, and so has words */
};

#define SAY(...) console_say(&dashboard->console, __VA_ARGS__)

static void show_help(struct dashboard *dashboard, const struct call *call);

static void leave(struct dashboard *dashboard, const struct call *call)
{
    (void)call;
    dashboard->is_leaving = true;
}

static void clear_all(struct dashboard *dashboard, const struct call *call)
{
    (void)call;
    console_clear(&dashboard->console);
    feed_clear(&dashboard->feed);
}

static bool has_one_word_at_most(struct dashboard *dashboard, const struct call *call)
{
    if (call->words.count > 1)
        SAY("%s takes one word at most", call->name);
    return call->words.count <= 1;
}

static void set_theme(struct dashboard *dashboard, const struct call *call)
{
    struct error error;
    if (!has_one_word_at_most(dashboard, call))
        return;
    const char *name = call->words.count
                           ? call->words.items[0]
                           : theme_names[(dashboard->theme + 1) % (THEME_CONTRAST + 1)];
    int theme = key_choose(theme_names, text_starts_with(name, "high") ? "contrast" : name, &error);
    if (theme < 0) {
        SAY("theme: %s", error.message);
        return;
    }
    draw_set_theme(dashboard->theme = theme);
    SAY("theme: %s%s", theme_names[theme], draw_has_colour() ? "" : " (colour is off)");
}

static void order(struct dashboard *dashboard, const struct call *call)
{
    auto_strings struct strings arguments = {0};
    if (!text_equal(call->name, "undo") && !jobs_have_workspace(dashboard)) {
        SAY("%s: there are no changes", call->name);
        return;
    }
    for (size_t i = 0; i < call->words.count; i++) {
        const char *word = call->words.items[i];
        bool is_relative = dashboard->directory && word[0] != '-' && word[0] != '/';
        strings_take(&arguments,
                     is_relative ? path_join(dashboard->directory, word) : text_copy(word));
    }
    jobs_query(dashboard, &dashboard->order, call->name, &arguments, jobs_show_output);
}

static void save_snapshot(struct dashboard *dashboard, const struct call *call)
{
    if (has_one_word_at_most(dashboard, call))
        snapshots_save(dashboard, call->words.count ? call->words.items[0] : NULL);
}

static void restore_snapshot(struct dashboard *dashboard, const struct call *call)
{
    char *name = call->words.count ? call->words.items[0] : dashboard->last_snapshot;
    if (!has_one_word_at_most(dashboard, call))
        return;
    if (name)
        jobs_query(dashboard, &dashboard->order, "restore", &(struct strings){&name, 1},
                   jobs_show_output);
    else
        SAY("restore: there is no snapshot yet; usage: restore NAME");
}

static void run_test(struct dashboard *dashboard, const struct call *call)
{
    if (!call->rest[0])
        SAY("usage: %s CMD", call->name);
    else if (call->is_plain)
        jobs_run(dashboard, "test", &call->words);
    else
        jobs_run_line(dashboard, "test", call->rest);
}

static void monitor(struct dashboard *dashboard, const struct call *call)
{
    if (call->words.count == 1)
        jobs_monitor(dashboard, call->words.items[0]);
    else
        SAY("usage: monitor PID");
}

static void control_assistant(struct dashboard *dashboard, const struct call *call)
{
    const struct policy *policy = dashboard->invocation.policy;
    auto_free char *request = strings_join(&call->words, " ");
    if (text_has_word("on off", request))
        dashboard->assistant.is_on = text_equal(request, "on");
    else if (text_equal(request, "mode all") || text_equal(request, "mode prefix"))
        dashboard->assistant.takes_all = text_equal(request, "mode all");
    else if (request[0] && !text_equal(request, "status"))
        SAY("usage: ai on|off|status, ai mode all|prefix");
    if (!dashboard->assistant.is_on)
        child_drop(&dashboard->assistant.query.child);
    SAY("ai: %s, mode %s, model %s at %s", dashboard->assistant.is_on ? "on" : "off",
        dashboard->assistant.takes_all ? "all" : "prefix",
        policy->ai.model ? policy->ai.model : "(ai.model is not set)",
        policy->ai.endpoint ? policy->ai.endpoint : "(ai.endpoint is not set)");
}

static const struct builtin {
    const char *name;
    void (*perform)(struct dashboard *dashboard, const struct call *call);
    bool runs_program; /* so it needs the console, and takes any line */
    const char *help;
} builtins[] = {
    {"diff", order, false, "diff, commit, discard [PATH...]  see, keep or drop the changes"},
    {"commit", order},
    {"discard", order},
    {"undo", order, false, "undo                             take the last commit back"},
    {"snapshot", save_snapshot, false,
     "snapshot [NAME|PID], restore     save the workspace; go back"},
    {"restore", restore_snapshot},
    {"test", run_test, true, "test CMD, scan CMD               run it with decoys, and explain it"},
    {"scan", run_test, true},
    {"monitor", monitor, true, "monitor PID                      watch a process of the host"},
    {"ai", control_assistant, false,
     "ai on|off, ai mode all|prefix    ?text asks it; !cmd runs as typed"},
    {"theme", set_theme, false, "theme dark|light|contrast, clear, help, quit, exit"},
    {"clear", clear_all},
    {"help", show_help},
    {"quit", leave},
    {"exit", leave},
};

static void show_help(struct dashboard *dashboard, const struct call *call)
{
    (void)call;
    SAY("A line runs in the sandbox. F1-F9: views. Ctrl+]: focus. Ctrl+Q: quit.");
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (builtins[i].help)
            SAY("  %s", builtins[i].help);
}

void builtins_list_names(struct strings *names)
{
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        strings_add(names, builtins[i].name);
}

static const struct builtin *find_builtin(const char *line)
{
    size_t length = strcspn(line, " \t");
    const char *rest = line + length + strspn(line + length, " \t");
    if (text_starts_with(line, "test ") && rest[0] == '-')
        return NULL; /* the shell's own */
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (strlen(builtins[i].name) == length && text_starts_with(line, builtins[i].name))
            return &builtins[i];
    return NULL;
}

/* Our variables hold secrets, a wildcard has to be matched inside, and we cannot look up ~user. So
 * none of them is expanded here. */
static bool needs_expanding(const char *text)
{
    char quote = '\0';
    for (const char *at = text; *at; at++) {
        if (*at == '\\' && quote != '\'' && at[1])
            at++;
        else if (*at == quote)
            quote = '\0';
        else if (!quote && strchr("'\"", *at))
            quote = *at;
        else if ((quote != '\'' && strchr(quote ? "$`" : "$`*?[", *at)) ||
                 (!quote && *at == '~' && (at == text || at[-1] == ' ') && !strchr("/ ", at[1])))
            return true;
    }
    return false;
}

static void perform(struct dashboard *dashboard, const struct builtin *builtin, const char *line)
{
    wordexp_t split;
    struct call call = {builtin->name, line + strlen(builtin->name)};
    call.rest += strspn(call.rest, " \t");
    call.is_plain = !needs_expanding(call.rest) && wordexp(call.rest, &split, WRDE_NOCMD) == 0;
    call.words =
        call.is_plain ? (struct strings){split.we_wordv, split.we_wordc} : (struct strings){0};
    if (call.is_plain || builtin->runs_program)
        builtin->perform(dashboard, &call);
    else
        SAY("%s takes plain words, with no variable or wildcard; !%s goes to the shell",
            builtin->name, line);
    if (call.is_plain)
        wordfree(&split);
}

static void take_reply(struct dashboard *dashboard, struct query *query)
{
    const char *command = query->output.data;
    if (query->child.status) {
        SAY("ai: %s", command[0] ? command : "the request was ended");
        return;
    }
    /* In the console too, since the prompt may be too short to show all of it. */
    SAY("ai proposes: %s", command);
    auto_free char *line = text_format("!%s", command);
    if (dashboard->prompt.text.size) {
        strings_add(&dashboard->prompt.earlier, line);
        dashboard_notify(dashboard, "Up recalls the proposal");
    } else {
        editor_set(&dashboard->prompt, line);
        dashboard_notify(dashboard, "Enter runs it in the sandbox; edit it, or Ctrl+C drops it");
    }
}

static void ask_assistant(struct dashboard *dashboard, const char *text)
{
    const char *words[] = {"--", text};
    if (!dashboard->assistant.is_on)
        SAY("ai: the assistant is off; `ai on` turns it on");
    else if (!text[0])
        SAY("usage: ?what you want done");
    else
        jobs_query(dashboard, &dashboard->assistant.query, "ask",
                   &(struct strings){(char **)words, COUNT_OF(words)}, take_reply);
}

static bool is_for_assistant(const struct dashboard *dashboard, const char *line)
{
    return line[0] == '?' ||
           (line[0] != '!' && dashboard->assistant.is_on && dashboard->assistant.takes_all);
}

static void start_line(struct dashboard *dashboard, const char *line)
{
    const struct builtin *builtin = find_builtin(line);
    bool needs_console = builtin ? builtin->runs_program : !is_for_assistant(dashboard, line);
    SAY("shadow-os> %s", line);
    if (needs_console &&
        (dashboard->job.pid || dashboard->feed.channel >= 0 || !dashboard->workspace))
        SAY("%s", dashboard_has_program(dashboard)
                      ? "a program is still running; Ctrl+] goes to it, and Ctrl+C interrupts it"
                      : "nothing can be run here now; `help` lists the built-ins");
    else if (builtin)
        perform(dashboard, builtin, line);
    else if (!needs_console)
        ask_assistant(dashboard, line + (line[0] == '?') + strspn(line + (line[0] == '?'), " "));
    else
        jobs_run_line(dashboard, "run", line + (line[0] == '!'));
}

void builtins_take_line(struct dashboard *dashboard, const char *line)
{
    line += strspn(line, " \t");
    if (line[0])
        strings_add(&dashboard->waiting, line);
    builtins_serve(dashboard);
}

static bool is_busy(const struct dashboard *dashboard)
{
    bool is_finishing =
        dashboard->job.pid && dashboard->job_kind != JOB_REPLAY && dashboard->feed.has_ended;
    return dashboard->order.child.pid || is_finishing || dashboard->is_leaving;
}

void builtins_serve(struct dashboard *dashboard)
{
    struct strings *waiting = &dashboard->waiting;
    for (bool was_idle = !dashboard->job.pid;
         waiting->count && !is_busy(dashboard) && !(was_idle && dashboard->job.pid);) {
        auto_free char *line = waiting->items[0];
        memmove(waiting->items, waiting->items + 1, waiting->count-- * sizeof line);
        start_line(dashboard, line);
        dashboard->needs_drawing = true;
    }
}
