#include "tracer/task.h"

#include "base/memory.h"

static int compare_ids(const struct task *a, const struct task *b)
{
    return a->ids.tid - b->ids.tid;
}

RB_GENERATE_INTERNAL(task_tree, task, link, compare_ids, __attribute__((unused)) static)

struct task *tasks_find(struct tasks *tasks, pid_t tid)
{
    HOLD(&tasks->lock);
    struct task *task = RB_ROOT(&tasks->tree);
    while (task && task->ids.tid != tid)
        task = tid < task->ids.tid ? RB_LEFT(task, link) : RB_RIGHT(task, link);
    return task;
}

struct task *tasks_find_inner(struct tasks *tasks, pid_t inner_tid)
{
    struct task *task;
    RB_FOREACH(task, task_tree, &tasks->tree)
        if (task->ids.inner_tid == inner_tid)
            break;
    return task;
}

struct task *tasks_next(struct tasks *tasks, const struct lane *lane, struct task *task)
{
    do
        task = task ? RB_NEXT(task_tree, &tasks->tree, task) : RB_MIN(task_tree, &tasks->tree);
    while (task && lane && task->lane != lane);
    return task;
}

struct task *tasks_add(struct tasks *tasks, struct lane *lane, const struct task_ids *ids)
{
    struct task *task = must(malloc(sizeof *task));
    memset(task, 0, offsetof(struct task, capture.storage));
    task->ids = *ids;
    task->lane = lane;
    HOLD(&tasks->lock);
    RB_INSERT(task_tree, &tasks->tree, task);
    tasks->count++;
    tasks->process_count += ids->tid == ids->pid;
    return task;
}

void tasks_interrupt(struct tasks *tasks, const struct lane *lane)
{
    HOLD(&tasks->lock);
    TASKS_FOREACH(task, tasks, lane) {
        task->is_interrupted = true;
        tracee_interrupt(task->ids.tid);
    }
}

void tasks_promote(struct tasks *tasks, struct task *task)
{
    HOLD(&tasks->lock);
    RB_REMOVE(task_tree, &tasks->tree, task);
    tasks->process_count++;
    task->ids.tid = task->ids.pid;
    task->ids.inner_tid = task->ids.inner_pid;
    RB_INSERT(task_tree, &tasks->tree, task);
}

void tasks_remove(struct tasks *tasks, struct task *task)
{
    HOLD(&tasks->lock);
    RB_REMOVE(task_tree, &tasks->tree, task);
    tasks->count--;
    tasks->process_count -= task->ids.tid == task->ids.pid;
    buffer_free(&task->capture.memory);
    free(task);
}
