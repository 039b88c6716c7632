#include "analyzer/judge/process.h"

#include <sys/wait.h>

#include "base/memory.h"
#include "base/path.h"

enum {
    KERNEL_PID_LIMIT = 1 << 22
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

void processes_spawn(struct processes *processes, const struct record_spawn *spawn)
{
    const struct process *parent = *slot_for(processes, spawn->parent);
    struct process *process = add_process(processes, spawn->pid);
    if (!parent)
        return;
    process->parent = parent;
    process->image = parent->image;
}

const struct image *processes_exec(struct processes *processes, const struct record_exec *exec)
{
    struct process *process = processes_get(processes, exec->pid);
    struct image *image = allocate(sizeof *image);
    *image =
        (struct image){bytes_copy(exec->exe), {0}, exec->truncated, process->pid, process->image};
    bytes_split(exec->argv, &image->argv);
    *array_push(&processes->images) = image;
    return process->image = image;
}

void processes_exit(struct processes *processes, const struct record_exit *exit)
{
    struct process *process = processes_get(processes, exit->pid);
    process->exited = true;
    process->status = (int)exit->status;
    process->ended_by_us = exit->ended_by_us;
}

void processes_free(struct processes *processes)
{
    for (size_t i = 0; i < processes->count; i++)
        free(processes->items[i]);
    for (size_t i = 0; i < processes->images.count; i++) {
        free(processes->images.items[i]->exe);
        strings_free(&processes->images.items[i]->argv);
        free(processes->images.items[i]);
    }
    free(processes->items);
    free(processes->images.items);
    free(processes->by_pid);
}

int process_exit_code(const struct process *process)
{
    return WIFEXITED(process->status) ? WEXITSTATUS(process->status)
                                      : STATUS_SIGNAL_BASE + WTERMSIG(process->status);
}

const char *image_name(const struct image *image)
{
    if (!image)
        return "an unknown process";
    const char *name = path_name(image->argv.count ? image->argv.items[0] : image->exe);
    if (!text_starts_with(name, "python") && !text_has_word("node nodejs perl ruby", name))
        return name;
    for (size_t i = 1; i < image->argv.count && !text_has_word("-c -e -p -", image->argv.items[i]);
         i++)
        if (image->argv.items[i][0] != '-')
            return path_name(image->argv.items[i]);
    return name;
}
