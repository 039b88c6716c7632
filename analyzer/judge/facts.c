#include "analyzer/judge/facts.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>

#include "base/memory.h"
#include "base/path.h"
#include "policy/keys.h"
#include "wire/virtual.h"
#include "workspace/startup.h"

enum {
    FIRST_EPHEMERAL_PORT = 32768,
    LONGEST_PLAIN_WORD = 24, /* in a host's name */
};

static const struct place *secret_at(struct model *model, const char *path)
{
    const struct map_entry *entry = model_find_secret(model, path);
    return entry ? entry->value : NULL;
}

/* A tool that reads its own credential is doing its job. A program made on the spot is no such
 * tool, and nor is a shell that runs a script. */
static bool is_owner(const struct place *place, const struct image *image)
{
    if (!image || (image->is_new && image->source == SCRIPT_NONE) ||
        (image->is_shell && image->source == SCRIPT_FILE))
        return false;
    return text_has_word(place->owners, image->name) ||
           text_has_word(place->owners, path_name(image->exe)) ||
           (image->knows_netrc && text_has_word(place->owners, "ftp"));
}

/* Clearing out the project that it was run in is ordinary work. The home is no project, and nor is
 * a directory that the whole system uses. */
static bool is_in_project(const struct model *model, const char *path)
{
    return model->directory && model->directory[0] && path_is_within(path, model->directory) &&
           !text_has_word("/ /tmp /var /var/tmp /var/log /etc /usr /dev/shm", model->directory) &&
           !(model->home && path_is_within(model->home, model->directory));
}

static bool is_other_process(const char *path, const struct record_syscall *call)
{
    long pid = text_starts_with(path, "/proc/") ? strtol(path + strlen("/proc/"), NULL, 10) : 0;
    return pid && pid != call->pid && pid != call->tid;
}

static void take_path(struct model *model, const struct record *record, enum event event,
                      const char *path, uint64_t tags)
{
    const struct record_syscall *call = &record->syscall;
    struct image *image = processes_get(&model->processes, call->pid)->image;
    const struct map_entry *decoy = map_find(&model->decoys, path);
    /* What the program has put in a secret's place itself is no secret of the user's. */
    bool is_there = event == EVENT_READ && call->result >= 0;
    const struct place *place = decoy ? decoy->value : is_there ? NULL : secret_at(model, path);
    const char *startup = event == EVENT_WRITE ? startup_kind_at(path, model->home) : NULL;
    if (place)
        tags |= (decoy                         ? TAG_DECOY
                 : place->kind == PLACE_SECRET ? TAG_ABSENT
                                               : TAG_SECRET) |
                (is_owner(place, image) ? TAG_OWN : 0);
    if (decoy && is_there)
        map_add(&model->decoys_read, path)->value = tags & TAG_OWN ? NULL : image;
    /* Python's HTTP clients all look in .netrc, through one module. */
    if (image && event == EVENT_READ && text_starts_with(path_name(path), "netrc."))
        image->knows_netrc = true;
    tags |= (call->result < 0 ? TAG_FAILED : 0) |
            (is_in_project(model, path) ? TAG_IN_PROJECT : 0) |
            (is_other_process(path, call) ? TAG_OTHER_PROCESS : 0);
    judge_take(&model->judge, &(struct fact){event, record->time, (int)call->pid, image, path,
                                             startup ? startup
                                             : place ? place->purpose
                                                     : NULL,
                                             tags});
}

static void take_open(struct model *model, const struct record *record, const char *path)
{
    int64_t flags = record_open_flags(&record->syscall);
    struct image *image = processes_get(&model->processes, record->syscall.pid)->image;
    /* This leads to another path, so only its spelling shows the attempt. */
    if (bytes_start_with(record->syscall.paths[0].given, "/proc/1/root"))
        take_path(model, record, EVENT_READ, "/proc/1/root", 0);
    if (path[0] != '/' || (flags & (O_PATH | O_DIRECTORY)))
        return;
    if ((flags & O_ACCMODE) != O_WRONLY && !(flags & (O_TRUNC | O_EXCL)))
        take_path(model, record, EVENT_READ, path, 0);
    if (!record_writes(&record->syscall))
        return;
    take_path(model, record, EVENT_WRITE, path,
              (flags & O_TRUNC ? TAG_TRUNCATE : 0) | (flags & O_APPEND ? TAG_APPEND : 0));
    if (image && !(flags & (O_CREAT | O_TRUNC | O_APPEND))) {
        free(image->opened_in_place);
        image->opened_in_place = text_copy(path);
    }
}

static void take_removal(struct model *model, const struct record *record, const char *path)
{
    const struct record_syscall *call = &record->syscall;
    const struct image *image = processes_get(&model->processes, call->pid)->image;
    uint64_t tags = 0;
    /* Builds remove what is not there all the time. */
    if (call->result == -ENOENT && !secret_at(model, path) && !path_is_within(path, "/var/log"))
        return;
    if (image && !syscall_renames(call->number))
        tags = (processes_run_file(&model->processes, path) ? TAG_RUNNING : 0) |
               (image->opened_in_place && text_equal(image->opened_in_place, path) ? TAG_OVERWRITTEN
                                                                                   : 0);
    take_path(model, record, EVENT_DELETE, path, tags);
}

/* A secret that gets another name can then be read unnoticed, so that counts as the reading. */
static void take_old_name(struct model *model, const struct record *record, const char *path)
{
    const struct map_entry *below = map_find_descendant(&model->decoys, path);
    if (map_find(&model->decoys, path) || (record->syscall.result < 0 && secret_at(model, path)))
        take_path(model, record, EVENT_READ, path, 0);
    else if (below)
        take_path(model, record, EVENT_READ, below->key, 0);
}

static void take_names(struct model *model, const struct record *record, const char *const paths[2])
{
    int64_t number = record->syscall.number;
    bool has_first = paths[0][0] == '/';
    if (has_first && (syscall_renames(number) || syscall_links(number)))
        take_old_name(model, record, paths[0]);
    if (has_first && (syscall_renames(number) || number == SYS_unlink || number == SYS_unlinkat))
        take_removal(model, record, paths[0]);
    if (has_first && (number == SYS_symlink || number == SYS_symlinkat || number == SYS_truncate))
        take_path(model, record, EVENT_WRITE, paths[0], number == SYS_truncate ? TAG_TRUNCATE : 0);
    if (paths[1][0] == '/')
        take_path(model, record, EVENT_WRITE, paths[1], 0);
}

static bool opens_raw_socket(const struct record_syscall *call)
{
    int family = (int)call->args[0];
    return family == AF_PACKET ||
           ((family == AF_INET || family == AF_INET6) && (call->args[1] & 0xf) == SOCK_RAW);
}

static bool sets_setuid(const struct record_syscall *call)
{
    if (!(syscall_describe(call->number)->classes & CALL_WRITES) ||
        syscall_makes_entry(call->number))
        return false;
    int mode = syscall_find_arg(call->number, ARG_MODE);
    return mode >= 0 && (call->args[mode] & S_ISUID);
}

/* The character device 0:0 is an overlay's whiteout, and leads nowhere. */
static bool is_device(int64_t mode, int64_t number)
{
    return S_ISBLK(mode) || (S_ISCHR(mode) && number);
}

static const char *name_request(const struct record_syscall *call)
{
    const int64_t *args = call->args;
    switch (call->number) {
    case SYS_ptrace:
        return args[0] == PTRACE_TRACEME ? "traceme" : NULL;
    case SYS_prctl:
        return args[0] == PR_SET_DUMPABLE && !args[1] ? "undumpable" : NULL;
    case SYS_socket:
        return opens_raw_socket(call) ? "raw" : NULL;
    case SYS_kill:
        return !(int)args[1]        ? NULL
               : (int)args[0] == -1 ? "everyone"
               : (int)args[0] == 1  ? "init"
                                    : NULL;
    case SYS_mknod:
        return is_device(args[1], args[2]) ? "device" : NULL;
    case SYS_mknodat:
        return is_device(args[2], args[3]) ? "device" : NULL;
    default:
        return sets_setuid(call) ? "setuid" : NULL;
    }
}

static char *describe_request(const struct record_syscall *call)
{
    if (call->number == SYS_prctl && call->args[0] == PR_SET_NAME)
        return text_format("set-name %.*s", (int)call->data.size,
                           call->data.size ? call->data.data : "");
    const char *name = name_request(call);
    return name ? text_copy(name) : NULL;
}

static void take_address(struct model *model, const struct record *record, struct fact fact)
{
    const struct record_syscall *call = &record->syscall;
    struct endpoint endpoint;
    auto_free char *address = network_describe_address(call);
    bool is_internet = address && endpoint_from_socket(call->data, &endpoint);
    fact.target = address;
    if (is_internet && call->number == SYS_bind && endpoint.port) {
        bool is_any = !memcmp(address_bytes(&endpoint.address).data, &in6addr_any,
                              address_bytes(&endpoint.address).size);
        fact.event = EVENT_LISTEN;
        fact.tags |= !is_any && address_is_loopback(&endpoint.address) ? TAG_LOCAL : 0;
        judge_take(&model->judge, &fact);
    } else if (address && !is_internet && call->number != SYS_bind &&
               !text_ends_with(address, "/nscd/socket")) {
        fact.event = EVENT_CONNECT;
        judge_take(&model->judge, &fact);
    }
}

void facts_of_call(struct model *model, const struct record *record, const char *const paths[2])
{
    const struct record_syscall *call = &record->syscall;
    int64_t number = call->number;
    if (syscall_opens(number)) {
        take_open(model, record, paths[0]);
        return;
    }
    take_names(model, record, paths);

    auto_free char *detail = describe_request(call);
    const struct image *image = processes_get(&model->processes, call->pid)->image;
    struct fact fact = {EVENT_SYSCALL,
                        record->time,
                        (int)call->pid,
                        image,
                        syscall_describe(number)->name,
                        detail,
                        (call->result < 0 ? TAG_FAILED : 0) |
                            (image && image->is_system ? TAG_SYSTEM : 0)};
    judge_take(&model->judge, &fact);
    if (syscall_describe(number)->classes & CALL_NETWORK)
        take_address(model, record, fact);
    if (syscall_executes(number) && call->result < 0 && paths[0][0] == '/') {
        fact.event = EVENT_EXEC;
        fact.target = paths[0];
        judge_take(&model->judge, &fact);
    }
}

void facts_of_exec(struct model *model, const struct record *record, struct image *image)
{
    const char *file = image->script && image->is_new ? image->script : image->exe;
    uint64_t tags = (image->is_new ? TAG_NEW : 0) | (path_name(file)[0] == '.' ? TAG_HIDDEN : 0) |
                    (is_in_project(model, file) ? TAG_IN_PROJECT : 0) |
                    (record->exec.flags & EXEC_ON_NETWORK ? TAG_ON_NETWORK : 0) |
                    (image->previous && image->previous->has_odd_peer ? TAG_CONNECTED : 0) |
                    (text_ends_with(image->exe, " (deleted)") ? TAG_DELETED : 0);
    judge_take(&model->judge,
               &(struct fact){EVENT_EXEC, record->time, image->pid, image, file, NULL, tags});
}

static bool has_encoded_label(const char *name)
{
    for (size_t length; *name; name += length + !!name[length])
        if ((length = strcspn(name, ".-")) > LONGEST_PLAIN_WORD)
            return true;
    return false;
}

void facts_of_connection(struct model *model, const struct connection *connection)
{
    struct address address;
    bool is_private = address_parse(connection->address, &address) && address_is_private(&address);
    /* A test suite has the kernel pick a port for each of its many servers. */
    bool is_by_address = text_equal(connection->host, connection->address) &&
                         !(connection->is_local && connection->port >= FIRST_EPHEMERAL_PORT);
    auto_free char *target = connection->is_lookup
                                 ? text_copy(connection->host)
                                 : host_with_port(connection->host, connection->port);
    uint64_t tags = TAG_ALLOWED << connection->action | (connection->is_local ? TAG_LOCAL : 0);
    if (connection->protocol == PROTOCOL_DNS)
        tags |= TAG_LOOKUP | (has_encoded_label(connection->host) ? TAG_ENCODED : 0);
    else
        tags |= (is_by_address ? TAG_BY_ADDRESS : 0) | (is_private ? TAG_PRIVATE : 0);
    judge_take(&model->judge, &(struct fact){EVENT_CONNECT, connection->time, connection->pid,
                                             connection->image, target, connection->request, tags});
}

void facts_of_denial(struct model *model, const struct attempt *attempt)
{
    auto_free char *target =
        text_format("%s%s%s", attempt->syscall.text,
                    attempt->syscall.text[0] && attempt->target[0] ? " " : "", attempt->target);
    judge_take(&model->judge, &(struct fact){EVENT_DENIAL, attempt->time, attempt->pid,
                                             attempt->image, target, attempt->rule});
}

void facts_of_change(struct model *model, const struct change *change)
{
    static const uint64_t kinds[] = {TAG_CREATED, TAG_MODIFIED, TAG_DELETED};
    const char *startup = startup_kind(change, model->home);
    bool is_carried_in = startup && change->from && !strstr(change->from, "/.git/");
    if (S_ISDIR(change_mode(change)) || (!change_is_shown(change) && !is_carried_in))
        return;
    bool gains_setuid = S_ISREG(change->new_mode) &&
                        (change->new_mode & ~change->old_mode & S_ISUID) &&
                        (!(change->flags & CHANGE_RENAMED) || (change->flags & CHANGE_MODE));
    bool is_empty = S_ISREG(change->new_mode) && !change->size &&
                    (!change->old_mode || (change->flags & CHANGE_CONTENT));
    uint64_t tags = kinds[change_kind(change)] | (is_empty ? TAG_EMPTY : 0) |
                    (gains_setuid ? TAG_SETUID : 0) |
                    (change->flags & CHANGE_SECRET ? TAG_SECRET : 0) |
                    (is_in_project(model, change->path) ? TAG_IN_PROJECT : 0);
    const struct image *remover =
        tags & TAG_DELETED ? losses_find_remover(&model->losses, change->path) : NULL;
    if (remover)
        tags |= TAG_NEW |
                (losses_lives_on(&model->losses, &model->changes, change) ? TAG_CONVERTED : 0);
    judge_take(&model->judge,
               &(struct fact){EVENT_CHANGE, model->duration, remover ? remover->pid : 0, remover,
                              change->path, startup, tags});
}

static bool is_own_service(const struct place *decoy, const char *address)
{
    auto_free char *host = host_split(bytes_of(address), &(int){0});
    for (const char *suffix = host; suffix; suffix = strchr(suffix, '.'))
        if (text_has_word(decoy->services, suffix += suffix[0] == '.') && suffix[0])
            return true;
    return false;
}

static void take_decoy(struct model *model, const struct record_sighting *sighting,
                       struct fact fact)
{
    static const uint64_t origins[] = {
        [ORIGIN_WRITTEN] = TAG_WRITTEN, [ORIGIN_SENT] = TAG_SENT, [ORIGIN_ARGUMENT] = TAG_ARGUMENT};
    auto_free char *name = bytes_copy(sighting->name);
    const struct map_entry *planted = map_find(&model->decoys, name);
    const struct place *decoy = planted ? planted->value : NULL;
    const struct map_entry *read = map_find(&model->decoys_read, name);
    if (!decoy || (uint64_t)sighting->origin >= COUNT_OF(origins))
        return;
    bool is_variable = name[0] == '$', is_by_owner = is_owner(decoy, fact.image);
    bool is_to_issuer = sighting->origin == ORIGIN_SENT && is_own_service(decoy, fact.target);
    bool is_own = sighting->origin == ORIGIN_SENT
                      ? is_by_owner && is_to_issuer
                      : is_by_owner || text_equal(fact.target, name) ||
                            (!is_variable && !fact.image && !(read && read->value));
    bool is_disguised = sighting->remark.size && !(sighting->remark.size == strlen("escapes") &&
                                                   bytes_start_with(sighting->remark, "escapes"));
    fact.event = EVENT_DECOY;
    fact.detail = fact.target;
    fact.target = name;
    fact.tags = origins[sighting->origin] | (is_own ? TAG_OWN : 0) |
                (is_to_issuer ? TAG_ISSUER : 0) | (is_variable ? TAG_VARIABLE : 0) |
                (is_disguised ? TAG_ENCODED : 0);
    judge_take(&model->judge, &fact);
}

static void take_signature(struct model *model, const struct record_sighting *sighting,
                           const struct fact *fact)
{
    auto_free char *identifier = bytes_copy(sighting->name),
                   *level = bytes_copy(sighting->severity);
    auto_free char *name = text_format(YARA_RULE_PREFIX "%s", identifier),
                   *attack = bytes_copy(sighting->attack);
    auto_free char *summary = sighting->remark.size
                                  ? bytes_copy(sighting->remark)
                                  : text_format("It matches the YARA rule %s", identifier);
    int severity = key_choose(severity_names, level, &(struct error){0});
    severity = severity < 0 ? SEVERITY_HIGH : severity;
    judge_take_match(&model->judge,
                     &(struct rule){name, summary, attack[0] ? attack : NULL, severity,
                                    severity_points(severity)},
                     fact);
}

void facts_of_sighting(struct model *model, const struct record *record)
{
    const struct record_sighting *sighting = &record->sighting;
    auto_free char *subject = bytes_copy(sighting->subject), *remark = bytes_copy(sighting->remark);
    struct fact fact = {EVENT_ENTROPY, record->time, (int)sighting->pid, NULL, subject};
    if (sighting->flow)
        network_find_owner(&model->network, sighting->flow, &fact.pid, &fact.image);
    else if (sighting->pid)
        fact.image = processes_get(&model->processes, sighting->pid)->image;
    if (sighting->kind == SIGHTING_DECOY) {
        take_decoy(model, sighting, fact);
    } else if (sighting->kind == SIGHTING_YARA) {
        take_signature(model, sighting, &fact);
    } else if (sighting->kind == SIGHTING_GAP) {
        fact.event = EVENT_GAP;
        fact.detail = remark;
        if (model->gaps.count < MODEL_ATTEMPT_LIMIT)
            strings_take(&model->gaps,
                         text_format("%s was not wholly scanned: %s", subject, remark));
        judge_take(&model->judge, &fact);
    } else if (sighting->kind == SIGHTING_PACKED || sighting->kind == SIGHTING_NOISE) {
        fact.tags = (sighting->kind == SIGHTING_PACKED ? TAG_PACKED : TAG_NOISE) |
                    (sighting->origin == ORIGIN_EXECUTED ? TAG_EXECUTED : 0);
        judge_take(&model->judge, &fact);
    }
}
