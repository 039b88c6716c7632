#include "ui/cli/spawner.h"

#include <bsd/stdlib.h>
#include <limits.h>
#include <signal.h>
#include <sys/wait.h>

#include "base/memory.h"
#include "ui/cli/easing.h"
#include "ui/cli/launch.h"
#include "ui/cli/portrait.h"
#include "ui/requests.h"

enum trait {
    ON_TERMINAL = 1 << 0,
    IN_WORKSPACE = 1 << 1,
    MAKES_WORKSPACE = 1 << 2,
    FINISHES = 1 << 3, /* even if we are killed */
    SANDBOXED = ON_TERMINAL | IN_WORKSPACE | MAKES_WORKSPACE,
    ALTERS = IN_WORKSPACE | FINISHES,
};

// clang-format off
static const struct command {
    const char *name;
    const char *start;   /* of its command line */
    const char *options; /* all that the dashboard may add; its other words go after "--" */
    unsigned traits;
    enum scope scope;    /* of the user's options that it gets, beside --config */
} commands[] = {
    {"run",      "shadow-os run --headless",  "--directory --allow-host", SANDBOXED, SCOPE_RUN},
    {"test",     "shadow-os test --headless", "--directory --allow-host", SANDBOXED, SCOPE_TEST},
    {"create",   "shadow-os run -q --keep --net=block_all", "", IN_WORKSPACE | MAKES_WORKSPACE},
    {"monitor",  "shadow-os attach --output=/dev/null", "", ON_TERMINAL},
    {"replay",   "shadow-analyzer",    "", ON_TERMINAL},
    {"diff",     "shadow-os diff",     "--stat --json --help", IN_WORKSPACE},
    {"commit",   "shadow-os commit",   "--dry-run --force --help", ALTERS},
    {"discard",  "shadow-os discard",  "--help", ALTERS},
    {"snapshot", "shadow-os snapshot", "--force", ALTERS},
    {"restore",  "shadow-os restore",  "", ALTERS},
    {"undo",     "shadow-os undo",     "--force --help", FINISHES},
    {"ask",      "shadow-ui ask",      ""},
};
// clang-format on

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (text_equal(commands[i].name, name))
            return &commands[i];
    return NULL;
}

static bool is_among(const char *names, const char *option)
{
    auto_free char *name = must(strndup(option, strcspn(option, "=")));
    return text_has_word(names, name);
}

/* With a command on the user's own line, the outputs and the time limit are for that one alone. */
static void add_users_options(const struct spawner *spawner, const struct command *command,
                              struct strings *argv)
{
    const struct invocation *invocation = spawner->invocation;
    bool is_later = invocation->operands.count && spawner->has_run;
    bool only_replays = invocation->options.replaying && text_equal(command->name, "replay");
    auto_strings struct strings all = {0};
    options_hand_on(&invocation->options,
                    SCOPE_VALIDATE_CONFIG | (only_replays ? SCOPE_REPLAY : command->scope), &all);
    for (size_t i = 0; i < all.count; i++)
        if (!is_among("--workspace --rm --replay", all.items[i]) &&
            !(is_later && is_among("--record --report --pcap --timeout", all.items[i])))
            strings_add(argv, all.items[i]);
}

static int add_own_options(const struct spawner *spawner, const struct command *command,
                           struct strings *argv, struct error *error)
{
    bool replays = text_equal(command->name, "replay");
    bool is_first = spawner->invocation->operands.count && !spawner->has_run;
    if ((command->traits & IN_WORKSPACE) && !spawner->workspace)
        return error_set(error, "there is no workspace");
    if (replays && !spawner->recording)
        return error_set(error, "there is no recording");
    if (replays)
        strings_take(argv, text_format("--replay=%s", spawner->recording));
    if (command->traits & IN_WORKSPACE)
        strings_take(argv, text_format("--workspace=%s", spawner->workspace));
    if (command->traits & ON_TERMINAL)
        strings_take(argv, text_format("--viewer-fd=%d", LAUNCH_VIEWER_FD));
    if (command->traits == SANDBOXED)
        strings_add(argv, is_first ? "--keep" : "--at-prompt");
    return 0;
}

static int add_dashboards_words(const struct command *command, char *const *words,
                                struct strings *argv, struct error *error)
{
    auto_strings struct strings operands = {0};
    for (bool has_ended = false; *words; words++) {
        if (has_ended || (*words)[0] != '-')
            strings_add(&operands, *words);
        else if (text_equal(*words, "--"))
            has_ended = true;
        else if (is_among(command->options, *words))
            strings_add(argv, *words);
        else
            return error_set(error, "%s takes no %s here", command->name, *words);
    }
    strings_add(argv, "--");
    for (size_t i = 0; i < operands.count; i++)
        strings_add(argv, operands.items[i]);
    return 0;
}

/* The console is a terminal of another type and size than ours, and may be in another directory. */
static void set_variables(struct launch *launch)
{
    const char *directory = NULL;
    for (char **word = launch->argv.items; !text_equal(*word, "--"); word++)
        if (text_starts_with(*word, "--directory="))
            directory = strchr(*word, '=') + 1;
    launch_inherit_except(&launch->variables,
                          directory ? "TERM LINES COLUMNS PWD" : "TERM LINES COLUMNS");
    strings_add(&launch->variables, "TERM=xterm-256color");
    if (directory)
        strings_take(&launch->variables, text_format("PWD=%s", directory));
}

static int start(struct spawner *spawner, const struct command *command, char *const *words,
                 struct launch *launch, struct error *error)
{
    auto_free char *fixed = text_copy(command->start);
    for (char *rest = fixed, *word; (word = strsep(&rest, " "));)
        strings_add(&launch->argv, word);
    add_users_options(spawner, command, &launch->argv);
    if (add_own_options(spawner, command, &launch->argv, error) < 0 ||
        add_dashboards_words(command, words, &launch->argv, error) < 0)
        return -1;
    set_variables(launch);
    launch->on_terminal = command->traits & ON_TERMINAL;
    launch->may_outlive_us = command->traits & FINISHES;
    spawner->has_run |= command->traits == SANDBOXED;
    spawner->has_workspace |= (command->traits & MAKES_WORKSPACE) != 0;
    spawner->has_committed |= text_equal(command->name, "commit");
    return launch_start(launch, error);
}

void spawner_discard(struct spawner *spawner)
{
    auto_launch struct launch launch = LAUNCH_NONE;
    if (start(spawner, find_command("discard"), (char *[]){NULL}, &launch, &(struct error){0}) == 0)
        launch_wait(launch.pid);
}

static pid_t find_child(const char *word, struct error *error)
{
    pid_t pid = (pid_t)strtonum(word, 1, INT_MAX, NULL);
    if (!pid || waitid(P_PID, pid, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) < 0)
        return error_set(error, "the dashboard did not start process %s", word);
    return pid;
}

static int signal_child(const struct spawner *spawner, char *const *words, struct error *said)
{
    (void)spawner;
    pid_t pid = find_child(words[0], said);
    if (pid > 0)
        kill(pid, (int)strtonum(words[1], 1, SIGRTMAX, NULL));
    return pid;
}

static int await_child(const struct spawner *spawner, char *const *words, struct error *said)
{
    (void)spawner;
    pid_t pid = find_child(words[0], said);
    return pid < 0 ? -1 : launch_wait(pid);
}

static int drop_child(const struct spawner *spawner, char *const *words, struct error *said)
{
    (void)spawner;
    pid_t pid = find_child(words[0], said);
    if (pid < 0)
        return -1;
    kill(pid, SIGKILL); /* it may not have a group yet */
    kill(-pid, SIGKILL);
    return launch_wait(pid);
}

static int allow_always(const struct spawner *spawner, char *const *words, struct error *said)
{
    auto_free char *path = NULL;
    if (easing_save(spawner->invocation, words[0], words[1], &path, said) < 0)
        return -1;
    error_describe(said, 0, "%s", path);
    return 0;
}

static int save_portrait(const struct spawner *spawner, char *const *words, struct error *said)
{
    auto_free char *path = NULL;
    pid_t pid = (pid_t)strtonum(words[0], 1, INT_MAX, NULL);
    if (!spawner->workspace)
        return error_set(said, "there is no workspace");
    if (portrait_save(pid, &spawner->invocation->store, spawner->workspace, words[1], &path, said) <
        0)
        return -1;
    error_describe(said, 0, "%s", path);
    return 0;
}

/* These are done here and now. Each gives a number and a text, or fails. */
static const struct {
    const char *name;
    size_t word_count;
    int (*perform)(const struct spawner *spawner, char *const *words, struct error *said);
} actions[] = {
    {"signal", 2, signal_child},    /* PID NUMBER */
    {"wait", 1, await_child},       /* PID; gives its status */
    {"drop", 1, drop_child},        /* PID */
    {"allow", 2, allow_always},     /* RULE SUBJECT; gives the policy's path */
    {"portrait", 2, save_portrait}, /* PID SNAPSHOT; gives the snapshot's path */
};

static int act(const struct spawner *spawner, const struct strings *words, struct error *said)
{
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        if (words->count == actions[i].word_count + 1 &&
            text_equal(actions[i].name, words->items[0]))
            return actions[i].perform(spawner, words->items + 1, said);
    return error_set(said, "there is no such request");
}

bool spawner_serve(struct spawner *spawner, int channel)
{
    struct message request, reply = {0};
    auto_strings struct strings words = {0};
    if (channel_receive(channel, &request) < 0)
        return false;
    channel_take_list(&request, &words);
    auto_launch struct launch launch = LAUNCH_NONE;
    launch.size = (struct winsize){request.value >> REQUEST_COLUMN_BITS, (uint16_t)request.value};
    const struct command *command = words.count ? find_command(words.items[0]) : NULL;
    if (!command) {
        reply.value = act(spawner, &words, &reply.text);
        reply.type = reply.value < 0 ? MESSAGE_FAILED : REPLY_DONE;
    } else if (start(spawner, command, words.items + 1, &launch, &reply.text) == 0) {
        return channel_send(channel, REPLY_STARTED, launch.pid, launch.output) == 0 &&
               (!launch.on_terminal || channel_send(channel, REPLY_VIEWER, 0, launch.viewer) == 0);
    }
    return channel_send_message(channel, &reply, -1) == 0;
}
