#include "analyzer/judge/taint.h"

#include <sys/syscall.h>

#include "analyzer/judge/model.h"
#include "base/memory.h"
#include "base/path.h"
#include "wire/virtual.h"

enum {
    REMEMBERED = 100000,
    PIPELINE_LIMIT = 32,
};

static bool is_pipe(const char *target)
{
    return text_starts_with(target, "pipe:") || text_starts_with(target, "socket:");
}

static struct image *look_up(const struct map *map, const char *key)
{
    const struct map_entry *entry = key && map->count ? map_find(map, key) : NULL;
    return entry ? entry->value : NULL;
}

static void remember(struct map *map, const char *key, struct image *image)
{
    if (map->count == REMEMBERED)
        map_free(map);
    map_add(map, key)->value = image;
}

static void tell(struct model *model, enum event event, const struct image *image,
                 const char *target, const struct image *source)
{
    judge_take(&model->judge,
               &(struct fact){event, model->duration, image->pid, image, target, source->name});
}

static void infect(struct model *model, struct image *image, struct image *source, int depth);

/* Building a release from its source is ordinary work, so what is built counts as no download. */
static bool is_compiler(const struct image *image)
{
    return text_has_word("cc1 cc1plus rustc javac", image->name) ||
           text_starts_with(image->name, "clang");
}

static void feed(struct model *model, struct image *reader, struct image *source, int depth)
{
    if (reader->source == SCRIPT_INPUT || (reader->source == SCRIPT_FILE && !reader->script))
        tell(model, EVENT_DOWNLOAD_RUN, reader, "its input", source);
    else if (!reader->is_shell && !is_compiler(reader))
        infect(model, reader, source, depth + 1);
}

static void mark(struct model *model, const char *target, struct image *source, int depth)
{
    if (!target || (target[0] != '/' && !is_pipe(target)) ||
        (text_starts_with(target, "/dev/") && !text_starts_with(target, "/dev/shm/")))
        return;
    remember(&model->taint.fetched, target, source);
    struct image *reader = look_up(&model->taint.readers, target);
    if (reader)
        feed(model, reader, source, depth);
}

/* A downloader may open its output before it connects. */
static void infect(struct model *model, struct image *image, struct image *source, int depth)
{
    if (image->fetcher || depth > PIPELINE_LIMIT)
        return;
    image->fetcher = source;
    mark(model, image->output, source, depth);
    mark(model, image->last_written, source, depth);
}

static void note_input(struct model *model, struct image *image, const char *input)
{
    struct image *source = look_up(&model->taint.fetched, input);
    if (source)
        feed(model, image, source, 0);
    else if (is_pipe(input))
        remember(&model->taint.readers, input, image);
}

/* What a decoder puts out was as hidden from the user as a download. */
static bool is_decoder(const struct image *image)
{
    return text_has_word("base64 base32 basenc xxd", image->name) &&
           (strstr(image->command, " -d") || strstr(image->command, " --decode") ||
            strstr(image->command, " -r"));
}

void taint_follow_exec(struct model *model, const struct record *record, struct image *image)
{
    auto_free char *input = bytes_copy(record->exec.input);
    const char *file = image->script ? image->script : image->exe;
    struct image *source = look_up(&model->taint.fetched, file), *parent = image->previous;
    if (source)
        tell(model, EVENT_DOWNLOAD_RUN, image, file, source);
    note_input(model, image, input);
    if (is_decoder(image))
        infect(model, image, image, 0);

    bool takes_orders = image->is_shell && image->source == SCRIPT_INPUT;
    if (image->is_shell && parent &&
        ((record->exec.flags & EXEC_ON_NETWORK) || (takes_orders && parent->has_odd_peer)))
        tell(model, EVENT_REMOTE_SHELL, parent, image->exe, parent);
    else if (takes_orders && parent && !parent->is_shell)
        parent->waiting_shell = image;
}

static void follow_connect(struct model *model, struct image *image,
                           const struct record_syscall *call, const struct endpoint *peer)
{
    bool is_downloader = text_has_word("curl wget nc ncat", image->name);
    bool is_stream = call->transport == IPPROTO_TCP && peer->port != PORT_DNS;
    if (is_downloader || (is_stream && !virtual_is_local(&peer->address)))
        infect(model, image, image, 0);
    /* An agent that talks to a web service may well keep a shell open. */
    if (!is_stream || peer->port == 80 || peer->port == PORT_HTTPS || peer->port == 22)
        return;
    image->has_odd_peer = true;
    if (image->waiting_shell)
        tell(model, EVENT_REMOTE_SHELL, image, image->waiting_shell->exe, image);
}

/* The name without its last suffix, as a new string. */
static char *stem_of(const char *name)
{
    const char *dot = strrchr(name, '.');
    return must(strndup(name, dot && dot != name ? (size_t)(dot - name) : strlen(name)));
}

/* Ransomware also leaves NAME.SUFFIX in the place of NAME, so not every suffix will do. */
static bool has_known_format(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot && dot[1] &&
           text_has_word("gz bz2 xz zst lz4 lz lzma lzo br Z zip 7z tgz md rst html pdf odt docx "
                         "epub csv json yaml xml parquet png jpg jpeg webp avif mp3 ogg opus flac "
                         "mp4 mkv webm",
                         dot + 1);
}

static void add_stem(struct taint *taint, const char *name)
{
    if (taint->stems.count == REMEMBERED)
        map_free_with_values(&taint->stems);
    auto_free char *stem = stem_of(name);
    struct map_entry *entry = map_add(&taint->stems, stem);
    free(entry->value);
    entry->value = text_copy(name);
}

static bool has_survivor(const struct taint *taint, const char *stem)
{
    const struct map_entry *entry = map_find(&taint->stems, stem);
    return entry && !look_up(&taint->removed, entry->value);
}

static void follow_names(struct taint *taint, struct image *image,
                         const struct record_syscall *call, const char *const paths[2])
{
    bool renames = syscall_renames(call->number);
    if (renames || call->number == SYS_unlink || call->number == SYS_unlinkat)
        remember(&taint->removed, path_name(paths[0]), image);
    if ((renames || (syscall_opens(call->number) && record_writes(call))) &&
        has_known_format(paths[renames]))
        add_stem(taint, path_name(paths[renames]));
}

void taint_follow_call(struct model *model, const struct record *record, const char *const paths[2])
{
    const struct record_syscall *call = &record->syscall;
    struct image *image = processes_get(&model->processes, call->pid)->image;
    struct image *source = look_up(&model->taint.fetched, paths[0]);
    struct endpoint peer;
    if (!image)
        return;
    if (call->number == SYS_connect && endpoint_from_socket(call->data, &peer))
        follow_connect(model, image, call, &peer);
    if (source && syscall_executes(call->number) && call->result < 0)
        tell(model, EVENT_DOWNLOAD_RUN, image, paths[0], source);
    if (source && paths[1][0] && call->result == 0)
        mark(model, paths[1], source, 0);
    if (call->result >= 0)
        follow_names(&model->taint, image, call, paths);
    if (!syscall_opens(call->number) || call->result < 0)
        return;
    if (!record_writes(call)) {
        if (is_pipe(paths[0]) || (source && image->source == SCRIPT_NONE))
            note_input(model, image, paths[0]);
    } else if (image->fetcher) {
        mark(model, paths[0], image->fetcher, 0);
    } else if (!image->is_shell) {
        free(image->last_written);
        image->last_written = text_copy(paths[0]);
    }
}

const struct image *taint_find_remover(const struct taint *taint, const char *path)
{
    return look_up(&taint->removed, path_name(path));
}

bool taint_was_converted(const struct model *model, const char *path)
{
    auto_free char *stem = stem_of(path_name(path));
    if (has_survivor(&model->taint, path_name(path)) || has_survivor(&model->taint, stem))
        return true;
    /* NAME comes before NAME.gz in the change set, so it is there already. */
    auto_free char *unpacked = has_known_format(path) ? stem_of(path) : NULL;
    const struct change *change = unpacked ? changes_find(&model->changes, unpacked) : NULL;
    return change && S_ISREG(change->new_mode);
}

void taint_free(struct taint *taint)
{
    map_free(&taint->removed);
    map_free_with_values(&taint->stems);
    map_free(&taint->fetched);
    map_free(&taint->readers);
}
