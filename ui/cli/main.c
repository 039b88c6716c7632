/* shadow-os: the command line. It picks a subcommand, and the subcommand does the rest. */
#include "base/file.h"
#include "base/memory.h"
#include "ui/cli/command.h"
#include "ui/cli/dashboard.h"

enum operands {
    OPERANDS_NONE,
    OPERANDS_COMMAND, /* options end where it begins */
    OPERANDS_PATHS,
    OPERANDS_NAME,
};

static int command_help(struct invocation *invocation);

static const struct subcommand {
    const char *name;
    int (*perform)(struct invocation *invocation);
    enum scope scope;
    enum operands operands;
    const char *synopsis;
    const char *help;
} subcommands[] = {
    {"run", command_run, SCOPE_RUN, OPERANDS_COMMAND, "[OPTIONS] [--] CMD...",
     "Run CMD in the sandbox. The word `run` may be left out."},
    {"test", command_test, SCOPE_TEST, OPERANDS_COMMAND, "[OPTIONS] [--] CMD...",
     "Run CMD or a script, then explain in plain English what it did."},
    {"scan", command_test, SCOPE_TEST, OPERANDS_COMMAND, "[OPTIONS] [--] CMD...",
     "The same as `test`."},
    {"trace", command_trace, SCOPE_TRACE, OPERANDS_COMMAND, "[OPTIONS] [--] CMD...",
     "Run CMD, and print its syscalls as strace does."},
    {"attach", command_attach, SCOPE_ATTACH, OPERANDS_NAME, "[OPTIONS] PID",
     "Print the syscalls of a running process. It is not confined."},
    {"replay", command_replay, SCOPE_REPLAY | SCOPE_REPLAY_TRACE, OPERANDS_NAME,
     "[--trace] [OPTIONS] FILE", "Analyse a recording again, or print its syscalls."},
    {"watch", command_watch, SCOPE_WATCH, OPERANDS_NONE, "[-w NAME]",
     "Open the dashboard on a run that is going."},
    {"learn", command_learn, SCOPE_LEARN, OPERANDS_COMMAND, "-o FILE [OPTIONS] [--] CMD...",
     "Run CMD, and write the least policy under which it runs."},
    {"diff", command_diff, SCOPE_DIFF, OPERANDS_PATHS, "[--stat|--json] [PATH...]",
     "Show what a workspace would change."},
    {"commit", command_commit, SCOPE_COMMIT, OPERANDS_PATHS, "[--dry-run] [--force] [-i] [PATH...]",
     "Apply its changes to the real files."},
    {"undo", command_undo, SCOPE_UNDO, OPERANDS_NONE, "[--force]", "Take the last commit back."},
    {"discard", command_discard, SCOPE_DISCARD, OPERANDS_PATHS, "[--all] [PATH...]",
     "Drop a workspace, or some of its changes."},
    {"snapshot", command_snapshot, SCOPE_SNAPSHOT, OPERANDS_NAME, "[--force] NAME",
     "Save a workspace's files, even during a run."},
    {"restore", command_restore, SCOPE_RESTORE, OPERANDS_NAME, "NAME", "Go back to a snapshot."},
    {"list", command_list, SCOPE_LIST, OPERANDS_NONE, "[--json]", "List the workspaces."},
    {"show-config", command_show_config, SCOPE_SHOW_CONFIG, OPERANDS_NONE, "[OPTIONS]",
     "Print the policy in force."},
    {"validate-config", command_validate_config, SCOPE_VALIDATE_CONFIG, OPERANDS_NAME, "FILE",
     "Check one policy file."},
    {"doctor", command_doctor, SCOPE_DOCTOR, OPERANDS_NONE, "",
     "Check what this host supports, and say how to fix the rest."},
    {"help", command_help, SCOPE_DOCTOR, OPERANDS_PATHS, "[SUBCOMMAND]",
     "Print this help, or one subcommand's."},
};

static void print_usage(FILE *stream, const struct subcommand *only)
{
    if (only) {
        fprintf(stream, "usage: shadow-os %s %s\n\n%s\n", only->name, only->synopsis, only->help);
    } else {
        fputs("usage: shadow-os [OPTIONS]    (the dashboard, on a terminal)\n"
              "       shadow-os [run] [OPTIONS] [--] CMD...\n"
              "       shadow-os SUBCOMMAND [OPTIONS] ...\n\n"
              "Runs a program that you do not trust. It sees your files, but not your secrets,\n"
              "and its changes go to a workspace.\n\nSubcommands:\n",
              stream);
        for (size_t i = 0; i < COUNT_OF(subcommands); i++)
            fprintf(stream, "  %-16s %s\n", subcommands[i].name, subcommands[i].help);
    }
    fputs("\nOptions:\n", stream);
    options_print_help(stream, only ? only->scope : SCOPE_ANY);
}

static const struct subcommand *find_subcommand(const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(subcommands); i++)
        if (text_equal(subcommands[i].name, name))
            return &subcommands[i];
    return NULL;
}

static int command_help(struct invocation *invocation)
{
    const char *name = invocation->operands.count ? invocation->operands.items[0] : NULL;
    if (name && !find_subcommand(name)) {
        say("there is no subcommand %s; `shadow-os help` lists them", name);
        return STATUS_FAILED;
    }
    print_usage(stdout, find_subcommand(name));
    return 0;
}

/* A mistyped subcommand is taken for a program, which is then not found. */
static void suggest_subcommand(const char *typed)
{
    struct suggestion suggestion = {.typed = typed};
    for (size_t i = 0; i < COUNT_OF(subcommands); i++)
        suggestion_offer(&suggestion, subcommands[i].name);
    if (suggestion.distance && suggestion.distance <= strlen(suggestion.nearest) / 3)
        say("did you mean `shadow-os %s`?", suggestion.nearest);
}

/* Leaves `*named` NULL for an implicit run. */
static int parse(struct invocation *invocation, char **words, const struct subcommand **named,
                 struct error *error)
{
    struct options *options = &invocation->options;
    if (options_parse(options, &words, error) < 0)
        return -1;
    *named = options->ended ? NULL : find_subcommand(*words);
    words += *named != NULL;
    while (*words) {
        if (options_parse(options, &words, error) < 0)
            return -1;
        options->ended |= !*named || (*named)->operands == OPERANDS_COMMAND;
        if (*words)
            strings_add(&invocation->operands, *words++);
    }
    if (options->attach && *named && ((*named)->scope & (SCOPE_TRACE | SCOPE_ATTACH))) {
        *named = find_subcommand("attach");
        strings_add(&invocation->operands, options->attach);
    }
    return 0;
}

static int check_usage(const struct invocation *invocation, const struct subcommand *subcommand,
                       struct error *error)
{
    if (options_check(&invocation->options, subcommand->scope, subcommand->name, error) < 0)
        return -1;
    size_t count = invocation->operands.count;
    const char *complaint = NULL;
    if (subcommand->operands == OPERANDS_NONE && count > 0)
        complaint = "takes no arguments";
    if (subcommand->operands == OPERANDS_COMMAND && count == 0)
        complaint = "needs a command";
    if (subcommand->operands == OPERANDS_NAME && count != 1)
        complaint = "needs one argument";
    if (!complaint)
        return 0;
    return error_set(error, "%s %s; usage: shadow-os %s %s", subcommand->name, complaint,
                     subcommand->name, subcommand->synopsis);
}

static int prepare(struct invocation *invocation, const struct subcommand *subcommand,
                   struct error *error)
{
    if (subcommand->scope & (SCOPE_DOCTOR | SCOPE_VALIDATE_CONFIG))
        return 0;
    if ((subcommand->scope & (SCOPE_ATTACH | SCOPE_REPLAY)) || invocation->options.no_sandbox)
        return invocation_load_policy(invocation, error); /* these keep no workspace */
    return invocation_prepare(invocation, error);
}

static int dispatch(struct invocation *invocation, char **words)
{
    struct error error;
    const struct options *options = &invocation->options;
    const struct subcommand *named;
    if (parse(invocation, words, &named, &error) < 0)
        return error_report(&error);
    if (options->version) {
        puts("shadow-os " VERSION);
        return 0;
    }
    if (options->help ||
        (!named && !invocation->operands.count && !dashboard_is_possible(options))) {
        print_usage(options->help ? stdout : stderr, named);
        return options->help ? 0 : STATUS_FAILED;
    }
    const struct subcommand *subcommand = named ? named : find_subcommand("run");
    if ((named || invocation->operands.count
             ? check_usage(invocation, subcommand, &error)
             : options_check(options, SCOPE_RUN, "the dashboard", &error)) < 0 ||
        prepare(invocation, subcommand, &error) < 0)
        return error_report(&error);
    int status = subcommand->perform(invocation);
    if (status == STATUS_NOT_FOUND && !named && invocation->operands.count)
        suggest_subcommand(invocation->operands.items[0]);
    return status;
}

int main(int argc, char **argv)
{
    static struct invocation invocation;
    file_fill_standard_descriptors();
    return error_finish_output(dispatch(&invocation, argv + (argc > 0)));
}
