#include "analyzer/judge/taint.h"

#include <sys/syscall.h>

#include "analyzer/judge/model.h"
#include "base/memory.h"
#include "base/path.h"
#include "wire/virtual.h"

enum {
    PIPELINE_LIMIT = 32,
};

static bool is_pipe(const char *target)
{
    return text_starts_with(target, "pipe:") || text_starts_with(target, "socket:");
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
    image_remember(&model->taint.fetched, target, source);
    struct image *reader = image_recall(&model->taint.readers, target);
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
    struct image *source = image_recall(&model->taint.fetched, input);
    if (source)
        feed(model, image, source, 0);
    else if (is_pipe(input))
        image_remember(&model->taint.readers, input, image);
}

/* What a decoder puts out was as hidden from the user as a download. */
static bool is_decoder(const struct image *image)
{
    return text_has_word("base64 base32 basenc xxd", image->name) &&
           (strstr(image->command, " -d") || strstr(image->command, " --decode") ||
            strstr(image->command, " -r"));
}

static bool is_downloader(const struct image *image)
{
    return text_has_word("curl wget", image->name) ||
           text_starts_with(image->command, "busybox wget ");
}

static void mark_destination(struct model *model, struct image *image, const char *name)
{
    auto_free char *path = text_format("/%s/%s", name[0] == '/' ? "" : image->directory, name);
    path_normalize(path);
    mark(model, path, image, 0);
}

/* If a download fails, no call ever names its file, so that is told from the arguments. */
static void follow_downloader(struct model *model, struct image *image)
{
    bool is_curl = text_equal(image->name, "curl"), keeps_name = !is_curl;
    const char *url = NULL;
    infect(model, image, image, 0);
    for (size_t i = 1; image->directory && i < image->argv.count; i++) {
        const char *word = image->argv.items[i];
        bool is_letters = word[0] == '-' && word[1] != '-';
        if (is_letters && strchr(word, 'O'))
            keeps_name = is_curl;
        if (i + 1 < image->argv.count &&
            (text_has_word("--output --output-document", word) ||
             (is_letters && text_ends_with(word, is_curl ? "o" : "O"))))
            mark_destination(model, image, image->argv.items[i + 1]);
        url = strstr(word, "://") ? word : url;
    }
    if (url && keeps_name)
        mark_destination(model, image, path_name(url));
}

/* A shell shares its image with its subshells, so one that has merely waited for a port is not the
 * link between that port and the next shell. Nor is a server with a script for each request. */
static void follow_shell(struct model *model, const struct record *record, struct image *shell)
{
    struct image *parent = shell->previous;
    bool is_on_one_socket = shell->output && text_starts_with(shell->output, "socket:") &&
                            bytes_start_with(record->exec.input, shell->output);
    bool is_on_network = (record->exec.flags & EXEC_ON_NETWORK) && shell->source != SCRIPT_FILE;
    bool takes_orders = shell->source == SCRIPT_INPUT && !parent->is_shell;
    if (is_on_network || (takes_orders && (parent->has_odd_peer || is_on_one_socket)))
        tell(model, EVENT_REMOTE_SHELL, parent, shell->exe, parent);
    else if (takes_orders)
        parent->waiting_shell = shell;
}

void taint_follow_exec(struct model *model, const struct record *record, struct image *image)
{
    auto_free char *input = bytes_copy(record->exec.input);
    const char *file = image->script ? image->script : image->exe;
    struct image *source = image_recall(&model->taint.fetched, file), *parent = image->previous;
    if (source)
        tell(model, EVENT_DOWNLOAD_RUN, image, file, source);
    /* What it has run already was no download that it had yet to make. */
    if (parent && parent->last_written && text_equal(parent->last_written, file))
        free(take_pointer(&parent->last_written));
    note_input(model, image, input);
    if (is_decoder(image))
        infect(model, image, image, 0);
    if (is_downloader(image))
        follow_downloader(model, image);
    if (parent && parent->fetcher && image->source == SCRIPT_INPUT && is_pipe(input))
        tell(model, EVENT_DOWNLOAD_RUN, image, "its input", parent->fetcher);
    if (parent && image->is_shell)
        follow_shell(model, record, image);
}

static void follow_connect(struct model *model, struct image *image,
                           const struct record_syscall *call, const struct endpoint *peer)
{
    bool is_stream = call->transport == IPPROTO_TCP && peer->port != PORT_DNS;
    if (text_has_word("nc ncat", image->name) || (is_stream && !virtual_is_local(&peer->address)))
        infect(model, image, image, 0);
    /* An agent that talks to a web service may well keep a shell open. */
    if (!is_stream || peer->port == 80 || peer->port == PORT_HTTPS || peer->port == 22)
        return;
    image->has_odd_peer = true;
    if (image->waiting_shell)
        tell(model, EVENT_REMOTE_SHELL, image, image->waiting_shell->exe, image);
}

void taint_follow_request(struct model *model, struct image *image)
{
    infect(model, image, image, 0);
}

/* The loader opens what LD_PRELOAD names before anything else, and its cache right afterwards.
 * Run as a program, as by ldd, it begins with its argument instead. */
static void follow_loader(struct model *model, struct image *image,
                          const struct record_syscall *call, const char *path)
{
    auto_free char *preloaded = take_pointer(&image->preloaded);
    if (preloaded && text_equal(path, "/etc/ld.so.cache"))
        judge_take(&model->judge,
                   &(struct fact){EVENT_PRELOAD, model->duration, image->pid, image, preloaded,
                                  NULL, image->is_system ? TAG_SYSTEM : 0});
    if (!image->has_opened && !text_starts_with(image->name, "ld-linux") &&
        (call->result < 0 || text_starts_with(path, "/memfd:") ||
         image_recall(&model->taint.libraries, path_name(path))))
        image->preloaded = text_copy(path);
    image->has_opened = true;
}

static void note_library(struct taint *taint, struct image *image, const char *path)
{
    if (strstr(path_name(path), ".so") || text_has_word("ld ld.bfd ld.gold ld.lld", image->name))
        image_remember(&taint->libraries, path_name(path), image);
}

/* A shell opens a file for `.` in its own process, and for a command's input in a child. */
static bool is_taking_script(const struct image *image, const struct record_syscall *call,
                             const char *path)
{
    bool lacks_script = image->source == SCRIPT_FILE && !image->script;
    return call->result < 0
               ? lacks_script
               : image->is_shell && call->pid == image->pid && text_ends_with(path, ".sh") &&
                     !(image->script && text_equal(image->script, path));
}

static void follow_open(struct model *model, struct image *image, const struct record_syscall *call,
                        const char *path, struct image *source)
{
    follow_loader(model, image, call, path);
    if (source && !record_writes(call) && is_taking_script(image, call, path))
        tell(model, EVENT_DOWNLOAD_RUN, image, path, source);
    if (call->result < 0)
        return;
    if (!record_writes(call)) {
        if (is_pipe(path) || (source && image->source == SCRIPT_NONE))
            note_input(model, image, path);
        return;
    }
    note_library(&model->taint, image, path);
    if (image->fetcher) {
        mark(model, path, image->fetcher, 0);
    } else if (!image->is_shell) {
        free(image->last_written);
        image->last_written = text_copy(path);
    }
}

void taint_follow_call(struct model *model, const struct record *record, const char *const paths[2])
{
    const struct record_syscall *call = &record->syscall;
    struct image *image = processes_get(&model->processes, call->pid)->image;
    struct image *source = image_recall(&model->taint.fetched, paths[0]);
    struct endpoint peer;
    if (!image)
        return;
    if (call->number == SYS_connect && endpoint_from_socket(call->data, &peer))
        follow_connect(model, image, call, &peer);
    if (source && syscall_executes(call->number) && call->result < 0)
        tell(model, EVENT_DOWNLOAD_RUN, image, paths[0], source);
    if (source && paths[1][0] && call->result == 0)
        mark(model, paths[1], source, 0);
    if (paths[1][0] && call->result == 0)
        note_library(&model->taint, image, paths[1]);
    if (syscall_opens(call->number))
        follow_open(model, image, call, paths[0], source);
}

void taint_free(struct taint *taint)
{
    map_free(&taint->fetched);
    map_free(&taint->readers);
    map_free(&taint->libraries);
}
