#include "analyzer/judge/process.h"

#include <sys/wait.h>

#include "base/memory.h"
#include "base/path.h"

enum {
    KERNEL_PID_LIMIT = 1 << 22,
    REMEMBERED = 100000,
};

static struct process **slot_for(struct processes *processes, int64_t pid)
{
    size_t index = pid > 0 && pid < KERNEL_PID_LIMIT ? pid : 0;
    if (index >= processes->pid_limit) {
        size_t limit = 2 * index + 64, known = processes->pid_limit;
        processes->by_pid = must(reallocarray(processes->by_pid, limit, sizeof(struct process *)));
        memset(processes->by_pid + known, 0, (limit - known) * sizeof(struct process *));
        processes->pid_limit = limit;
    }
    return &processes->by_pid[index];
}

static struct process *add_process(struct processes *processes, int64_t pid)
{
    struct process *process = allocate(sizeof *process);
    process->pid = (int)pid;
    *array_push(processes) = *slot_for(processes, pid) = process;
    return process;
}

struct process *processes_get(struct processes *processes, int64_t pid)
{
    struct process *process = *slot_for(processes, pid);
    return process ? process : add_process(processes, pid);
}

void processes_spawn(struct processes *processes, const struct record_spawn *spawn, int64_t time)
{
    const struct process *parent = *slot_for(processes, spawn->parent);
    struct process *process = add_process(processes, spawn->pid);
    process->began = time;
    process->host_pid = (int)spawn->host_pid;
    if (!parent)
        return;
    process->parent = parent;
    process->image = parent->image;
}

static void name_image(struct image *image)
{
    struct script script = interpreter_find_script(image->exe, &image->argv);
    auto_free char *joined = strings_join(&image->argv, " ");
    const char *first = image->argv.count ? image->argv.items[0] : image->exe;
    /* A name like a kernel thread's has a slash in it, but is no path. */
    size_t directory = first[0] == '[' ? 0 : path_name(first) - first;
    image->name =
        text_copy(script.name && !script.is_shell ? path_name(script.name) : first + directory);
    image->command = text_copy(image->argv.count ? joined + directory : image->name);
    image->source = script.source;
    image->is_shell = script.is_shell;
}

struct image *processes_exec(struct processes *processes, const struct record_exec *exec)
{
    struct process *process = processes_get(processes, exec->pid);
    struct image *image = allocate(sizeof *image);
    *image =
        (struct image){bytes_copy(exec->exe), {0}, exec->truncated, process->pid, process->image};
    bytes_split(exec->argv, &image->argv);
    name_image(image);
    image->script = bytes_copy_or_null(exec->script);
    image->directory = bytes_copy_or_null(exec->directory);
    image->output = bytes_copy_or_null(exec->output);
    image->package = bytes_copy_or_null(exec->package);
    image->is_new = exec->flags & EXEC_NEW;
    image->is_system =
        !image->is_new &&
        (image->source == SCRIPT_NONE || (image->is_shell && image->source == SCRIPT_INLINE)) &&
        (path_is_within(image->exe, "/usr") || path_is_within(image->exe, "/bin") ||
         path_is_within(image->exe, "/sbin"));
    image_remember(&processes->by_file, image->script ? image->script : image->exe, image);
    *array_push(&processes->images) = image;
    return process->image = image;
}

void processes_exit(struct processes *processes, const struct record_exit *exit, int64_t time)
{
    struct process *process = processes_get(processes, exit->pid);
    process->exited = true;
    process->ended = time;
    process->status = (int)exit->status;
    process->ended_by_us = exit->ended_by_us;
}

void processes_signal(struct processes *processes, int64_t pid)
{
    if (pid > 0 && (size_t)pid < processes->pid_limit && processes->by_pid[pid])
        processes->by_pid[pid]->was_signalled = true;
}

bool processes_run_file(struct processes *processes, const char *path)
{
    const struct image *image = image_recall(&processes->by_file, path);
    const struct process *process = image ? processes_get(processes, image->pid) : NULL;
    return process && process->image == image && !process->exited && !process->was_signalled;
}

void processes_free(struct processes *processes)
{
    for (size_t i = 0; i < processes->count; i++) {
        failures_end(&processes->items[i]->failures, NULL);
        free(processes->items[i]);
    }
    for (size_t i = 0; i < processes->images.count; i++) {
        struct image *image = processes->images.items[i];
        char *const texts[] = {
            image->exe,       image->name,           image->command, image->script,
            image->directory, image->output,         image->package, image->last_written,
            image->preloaded, image->opened_in_place};
        for (size_t j = 0; j < COUNT_OF(texts); j++)
            free(texts[j]);
        strings_free(&image->argv);
        free(image);
    }
    free(processes->items);
    free(processes->images.items);
    free(processes->by_pid);
    map_free(&processes->by_file);
}

int process_exit_code(const struct process *process)
{
    return WIFEXITED(process->status) ? WEXITSTATUS(process->status)
                                      : STATUS_SIGNAL_BASE + WTERMSIG(process->status);
}

void image_remember(struct map *map, const char *key, struct image *image)
{
    if (map->count == REMEMBERED)
        map_free(map);
    map_add(map, key)->value = image;
}

struct image *image_recall(const struct map *map, const char *key)
{
    const struct map_entry *entry = key && map->count ? map_find(map, key) : NULL;
    return entry ? entry->value : NULL;
}

const char *image_name(const struct image *image)
{
    return image ? image->name : "an unknown process";
}

/* Where package managers unpack or build a package. */
static char *package_in(const char *path)
{
    static const char *const homes[] = {"/node_modules/", "/site-packages/", "/pip-install-",
                                        "/debug/build/", "/release/build/"};
    for (size_t i = 0; path && i < COUNT_OF(homes); i++) {
        const char *name = NULL;
        for (const char *at = path; (at = strstr(at, homes[i])); at++)
            name = strchr(at + strlen(homes[i]) - 1, '/');
        if (!name || text_starts_with(++name, "npm/") || text_starts_with(name, "pip/") ||
            strstr(path, "/node_modules/npm/"))
            continue;
        size_t scope = name[0] == '@' ? strcspn(name, "/") + !!strchr(name, '/') : 0;
        return must(strndup(
            name, scope + strcspn(name + scope, text_ends_with(homes[i], "-") ? "/_" : "/")));
    }
    return NULL;
}

char *image_package(const struct image *image)
{
    char *package = NULL;
    for (; image && !package; image = image->previous) {
        package = image->package ? text_copy(image->package) : package_in(image->directory);
        package = package ? package : package_in(image->script ? image->script : image->exe);
    }
    return package;
}

void image_list_chain(const struct image *image, size_t most, int width, struct strings *commands)
{
    if (!image)
        return;
    if (most == 1 && image->previous) {
        while (image->previous)
            image = image->previous;
        strings_take(commands, text_format("%.*s > ...", width, image->command));
        return;
    }
    image_list_chain(image->previous, most - 1, width, commands);
    strings_take(commands, text_format("%.*s%s", width, image->command,
                                       strlen(image->command) > (size_t)width ? "..." : ""));
}
