/* Turns pieces of a tracee's memory, and its descriptors' targets, into the blocks of one slot.
 * Each function adds exactly one block while there is room, so that the decoder can keep in step.
 */
#pragma once

#include "shm/blocks.h"
#include "tracer/arguments.h"

struct copier {
    struct arguments *arguments;
    const struct task_ids *ids;
    const struct record_syscall *call;
    struct buffer *memory;
    unsigned phase;
    unsigned slot;
};

/* A block that has been added. The memory moves as it grows, so this is no pointer. */
struct copy {
    size_t offset, size;
    bool is_readable;
};

static inline struct bytes copier_bytes(const struct copier *copier, struct copy copy)
{
    return (struct bytes){copy.size ? copier->memory->data + copy.offset : NULL, copy.size};
}

/* Of `count` items, as many as `limit` allows and can be read. */
struct copy copier_add_items(struct copier *copier, uint64_t address, uint64_t count, size_t size,
                             size_t limit);
struct copy copier_add_object(struct copier *copier, uint64_t address, size_t size);

/* These two within the user's limit. */
struct copy copier_add_buffer(struct copier *copier, uint64_t address, uint64_t size);
struct copy copier_add_array(struct copier *copier, uint64_t address, uint64_t count, size_t size);

struct copy copier_add_string(struct copier *copier, uint64_t address, size_t limit);
void copier_add_count(struct copier *copier, uint64_t count, unsigned flags);

/* BLOCK_CUT or BLOCK_UNREADABLE, if no NUL follows these bytes of a string. */
unsigned copier_check_string_end(const struct copier *copier, uint64_t address, size_t length);

/* Adds nothing for a descriptor that is closed. At the exit, it takes the descriptor to be new. */
void copier_add_target(struct copier *copier, int fd);
