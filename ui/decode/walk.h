/* What the parts of the decoder share while they go through one call: its record, the blocks of the
 * argument in hand, and the ways to show what many arguments have in them. */
#pragma once

#include "shm/blocks.h"
#include "shm/signatures.h"
#include "ui/decode/emitter.h"

struct walk {
    struct emitter emitter;
    const struct record_syscall *call;
    struct signature signature;
    struct block_reader blocks; /* its slot is the argument's position */
};

static inline void walk_seek(struct walk *walk, unsigned slot, unsigned phase)
{
    walk->blocks = (struct block_reader){walk->call->memory, slot, phase};
}

static inline uint64_t walk_register(const struct walk *walk)
{
    return walk->call->args[walk->blocks.slot];
}

/* Takes the next block, if it holds an object of this size. */
bool walk_take_object(struct walk *walk, void *object, size_t size);

/* Takes the next block, or else shows the address that it would be from. */
bool walk_take_or_show(struct walk *walk, uint64_t address, struct block *block);

/* Lowers a block to as many items as the style allows. */
void walk_limit(const struct walk *walk, struct block *block, size_t item_size);

/* The next block as a string within that limit, or else the address. */
void walk_show_string(struct walk *walk, uint64_t address, enum quoting quoting);

void walk_close_list(struct walk *walk, const struct block *block, enum group outer);

/* With what it led to in the phase that is being read. */
void walk_show_descriptor(struct walk *walk, int fd);
void walk_show_target(struct walk *walk, int fd, struct bytes target);

/* Fails for a block that is no target. */
bool walk_read_target(const struct block *block, int *fd, struct bytes *target);

/* The record's path for the argument at this position. */
const struct record_path *walk_path(const struct walk *walk, unsigned slot);
