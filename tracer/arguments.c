#include "tracer/arguments.h"

void arguments_copy_entry(struct arguments *arguments, struct capture *capture,
                          const struct task_ids *ids)
{
    (void)arguments, (void)capture, (void)ids;
}

void arguments_copy_exit(struct arguments *arguments, struct capture *capture,
                         const struct task_ids *ids)
{
    (void)arguments, (void)capture, (void)ids;
}

void arguments_forget(struct arguments *arguments, pid_t pid)
{
    (void)arguments, (void)pid;
}
