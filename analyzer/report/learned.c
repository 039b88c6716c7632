#include "analyzer/report/learned.h"

#include <fcntl.h>

#include "analyzer/report/generalize.h"
#include "base/file.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/path.h"
#include "policy/learning.h"
#include "policy/profile.h"

/* Whether a run makes these depends on timing, on the allocator, or on the vDSO being there. */
static const char timing_calls[] =
    "brk clock_getres clock_gettime clock_nanosleep exit exit_group futex getcpu getpid getrandom "
    "gettid gettimeofday madvise membarrier mmap mprotect mremap munmap nanosleep poll ppoll "
    "restart_syscall rseq rt_sigprocmask rt_sigreturn sched_getaffinity sched_yield sigaltstack "
    "time";

/* A shell or make waits in one way or another, by which of its children finishes first. */
static const char forking_calls[] = "pselect6 rt_sigaction rt_sigsuspend wait4 waitid";

/* A container runtime makes these between loading the filter and starting the program. */
static const char runtime_calls[] = "capget capset chdir close close_range epoll_ctl epoll_pwait "
                                    "execve faccessat2 fchown fcntl fstat fstatfs "
                                    "getcwd getdents64 getppid newfstatat openat openat2 prctl "
                                    "read setgid setgroups setuid statx tgkill write";

static void add_syscalls(const struct model *model, enum policy_format format,
                         struct strings *names)
{
    for (int number = 0; number < SYSCALL_LIMIT; number++) {
        const char *name = syscall_table[number].name;
        /* One exec starts the command, and is free. clone3 and io_uring never work inside. */
        uint64_t count = model->syscall_counts[number] -
                         (name && text_equal(name, "execve") && model->syscall_counts[number]);
        if (name &&
            ((count && !text_equal(name, "clone3") && !text_starts_with(name, "io_uring")) ||
             text_has_word(timing_calls, name) ||
             (model->needs.forks && text_has_word(forking_calls, name)) ||
             (format == FORMAT_OCI && text_has_word(runtime_calls, name))))
            strings_add(names, name);
    }
    strings_sort_unique(names);
}

static void write_txt(FILE *stream, const char *old_text, const struct policy *old,
                      const struct strings *names)
{
    if (old)
        fprintf(stream, "%s%s", old_text, text_ends_with(old_text, "\n") ? "" : "\n");
    for (size_t i = 0; i < names->count; i++)
        if (!old || !old->allowed_syscalls.has[syscall_find(names->items[i])])
            fprintf(stream, "%s\n", names->items[i]);
}

/* ENOSYS by default, so that a newer libc falls back to the calls that were learned. */
static void widen_profile(json_t *document, const struct policy *old, const struct strings *names)
{
    auto_strings struct strings missing = {0};
    for (size_t i = 0; i < names->count; i++)
        if (!old || !profile_always_allows(old->profile, syscall_find(names->items[i])))
            strings_add(&missing, names->items[i]);
    if (!old)
        json_object_update_new(document, json_pack("{s:s, s:i, s:[s]}", "defaultAction",
                                                   "SCMP_ACT_ERRNO", "defaultErrnoRet", ENOSYS,
                                                   "architectures", "SCMP_ARCH_X86_64"));
    if (missing.count)
        json_array_append_new(json_member(document, "syscalls", json_array),
                              json_pack("{s:o, s:s}", "names", json_from_strings(&missing),
                                        "action", "SCMP_ACT_ALLOW"));
}

static void copy_list(const json_t *section, const char *key, const struct strings *old,
                      struct strings *list)
{
    for (size_t i = 0; json_object_get(section, key) && i < old->count; i++)
        strings_add(list, old->items[i]);
}

/* With ~ for the home, so that the policy serves another user too. */
static json_t *path_list(const struct strings *paths, const char *home)
{
    json_t *list = json_array();
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        bool in_home = home && home[1] && path_is_within(path, home);
        auto_free char *text =
            text_format("%s%s", in_home ? "~" : "", path + (in_home ? strlen(home) : 0));
        json_array_append_new(list, json_from_bytes(text));
    }
    return list;
}

static void add_host(const struct connection *connection, struct hosts *known, json_t *document)
{
    struct endpoint endpoint = {.port = connection->port};
    auto_strings struct strings entries = {0};
    address_parse(connection->address, &endpoint.address);
    bool is_named = !address_parse(connection->host, &(struct address){0});
    if (is_named &&
        !hosts_allow_name(known, connection->host, connection->is_lookup ? 0 : connection->port))
        strings_take(&entries, host_with_port(connection->host, connection->port));
    /* The sinkhole's address for a name is made up. */
    bool leads_inside = connection->action == FLOW_ALLOWED && address_is_private(&endpoint.address);
    if (!connection->is_lookup && (!is_named || leads_inside) &&
        !hosts_allow_address(known, &endpoint))
        strings_take(&entries, host_with_port(connection->address, connection->port));
    for (size_t i = 0; i < entries.count; i++)
        if (hosts_add(known, entries.items[i], &(struct error){0}) == 0)
            json_array_append_new(
                json_member(json_member(document, "network", json_object), "allow", json_array),
                json_string(entries.items[i]));
}

/* Connections first: a name that has an entry for one needs none for its lookup. */
static void widen_hosts(json_t *document, const struct policy *old, const struct network *network)
{
    CLEANUP(hosts_free) struct hosts known = {0};
    for (size_t i = 0; old && i < old->allow.count; i++)
        hosts_add(&known, old->allow.items[i], &(struct error){0});
    for (int lookups = false; lookups <= true; lookups++)
        for (size_t i = 0; i < network->count; i++)
            if (network->items[i]->action != FLOW_BLOCKED && !network->items[i]->is_local &&
                network->items[i]->is_lookup == lookups)
                add_host(network->items[i], &known, document);
}

static void widen_policy(json_t *document, const struct policy *old, const struct model *model,
                         struct strings *names)
{
    const struct needs *needs = &model->needs;
    const struct {
        const char *key;
        bool is_needed;
    } privileges[] = {
        {"allow_fork", needs->forks},
        {"allow_exec", strings_contain(names, "execve") || strings_contain(names, "execveat")},
        {"allow_socket", needs->opens_sockets},
        {"allow_signals", needs->signals}};
    json_t *security = json_member(document, "security", json_object),
           *vfs = json_member(document, "vfs", json_object);
    for (size_t i = 0; i < COUNT_OF(privileges); i++)
        if (!json_is_true(json_object_get(security, privileges[i].key)))
            json_object_set_new(security, privileges[i].key, json_boolean(privileges[i].is_needed));
    for (int number = 0; old && number < SYSCALL_LIMIT; number++)
        if (old->allowed_syscalls.has[number])
            strings_add(names, syscall_table[number].name);
    strings_sort_unique(names);
    if (!json_is_null(json_object_get(security, "allowed_syscalls")))
        json_object_set_new(security, "allowed_syscalls", json_from_strings(names));

    auto_strings struct strings read = {0}, write = {0};
    if (old) {
        copy_list(vfs, "read", &old->read, &read);
        copy_list(vfs, "write", &old->write, &write);
    }
    generalize_paths(&needs->write, model->home, &(struct strings){0}, true, &write);
    generalize_paths(&needs->read, model->home, &write, false, &read);
    json_object_set_new(vfs, "read", path_list(&read, model->home));
    json_object_set_new(vfs, "write", path_list(&write, model->home));
    widen_hosts(document, old, &model->network);
}

static int compose(FILE *stream, const struct model *model, const struct learning *learning,
                   struct error *error)
{
    auto_strings struct strings names = {0};
    add_syscalls(model, learning->format, &names);
    if (learning->format == FORMAT_TXT) {
        write_txt(stream, learning->old_text, learning->old, &names);
        return 0;
    }
    auto_json json_t *document = NULL;
    if (json_parse(learning->path, learning->old ? learning->old_text : "{}", &document, error) < 0)
        return -1;
    if (learning->format == FORMAT_OCI)
        widen_profile(document, learning->old, &names);
    else
        widen_policy(document, learning->old, model, &names);
    json_print(stream, document);
    return 0;
}

/* To allow a host is the user's decision, so one that was refused stays out. */
static void mention_refused_hosts(const struct network *network)
{
    for (size_t i = 0; i < network->count; i++) {
        if (network->items[i]->action != FLOW_BLOCKED || !network->items[i]->wanted)
            continue;
        say("it leaves out refused hosts, such as %s; learn again with --allow-host, or with "
            "--net monitor for all",
            network->items[i]->wanted);
        return;
    }
}

int learned_write(const struct model *model, const struct options *options, struct error *error)
{
    CLEANUP(learning_close) struct learning learning = {0};
    auto_free char *text = NULL;
    size_t size;
    if (learning_open(&learning, options, error) < 0)
        return -1;
    FILE *stream = must(open_memstream(&text, &size));
    int result = compose(stream, model, &learning, error);
    fclose(stream);
    if (result == 0 && (result = file_replace(learning.path, text)) < 0)
        return error_code(error, result, "cannot write the policy %s", learning.path);
    if (result < 0 || options->quiet)
        return result;
    say("%s the policy %s; `--config %s` enforces it", learning.old ? "widened" : "wrote",
        learning.path, learning.path);
    if (learning.format != FORMAT_TXT && learning.format != FORMAT_OCI)
        mention_refused_hosts(&model->network);
    return 0;
}
