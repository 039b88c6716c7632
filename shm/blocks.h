/* The form of `record_syscall.memory`: a run of blocks, each a copy of something that a call's
 * arguments lead to. Recordings hold it, so it is only ever added to.
 *
 *     slot (1 byte)   flags (1 byte)   size (3 bytes, big-endian)   that many bytes
 *
 * Slots 0 to 5 are the arguments. A slot's first block, of the entry and again of the exit, is the
 * start of what the argument points to, laid out as the kernel has it, and perhaps with zeros in
 * place of members that are never shown. Further blocks follow the pointers in the first:
 *
 *     argv           a string for each pointer
 *     iovecs         a buffer for each
 *     msghdr         the name, the iovecs with their buffers, and the control data
 *     mmsghdrs       those three for each
 *     pselect6       the signal mask
 *     clone3         at the exit, the pidfd and the parent's tid, if the flags ask for them
 *
 * Strings have no NUL. An environment and a directory's entries are only counted, in 8 bytes. At
 * the exit, pollfds are only those that have events. A path is in the record itself, and has an
 * empty block here only to say that it is cut or unreadable.
 *
 * A block in SLOT_TARGET is a descriptor's number, in 4 bytes, and then what it leads to. */
#pragma once

#include "base/bytes.h"

enum {
    SLOT_TARGET = 6,
    BLOCK_HEADER_SIZE = 5,
    BLOCK_ITEM_LIMIT = 1024, /* of an array, whatever the limit on strings */
};

enum block_flag {
    BLOCK_AT_ENTRY = 0,
    BLOCK_AT_EXIT = 1 << 0,
    BLOCK_CUT = 1 << 1, /* there was more, or there was no end */
    BLOCK_UNREADABLE = 1 << 2,
};

struct block {
    unsigned slot;
    unsigned flags;
    struct bytes bytes;
};

/* Makes room for a block, and lowers `size` to what RECORD_MEMORY_LIMIT leaves. Returns where its
 * bytes go, or NULL if no block fits. */
char *blocks_begin(struct buffer *memory, size_t *size);
void blocks_end(struct buffer *memory, unsigned slot, unsigned flags, size_t size);

/* Both at once. What does not fit is cut. */
void blocks_add(struct buffer *memory, unsigned slot, unsigned flags, struct bytes bytes);

/* Takes a block off the front of bytes that nobody vouches for. */
bool blocks_take(struct bytes *memory, struct block *block);

/* Goes through the blocks of one slot, of either the entry or the exit. */
struct block_reader {
    struct bytes rest;
    unsigned slot;
    unsigned phase;
};

/* Fails past the last, and for a block that is unreadable. */
bool blocks_read(struct block_reader *reader, struct block *block);

/* Copies the item with this index out of an array, if all of it is there. */
static inline bool blocks_item(struct bytes array, size_t index, void *item, size_t size)
{
    if (index >= array.size / size)
        return false;
    memcpy(item, array.data + index * size, size);
    return true;
}
