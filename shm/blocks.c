#include "shm/blocks.h"

#include <sys/param.h>

#include "shm/record.h"

char *blocks_begin(struct buffer *memory, size_t *size)
{
    if (memory->size + BLOCK_HEADER_SIZE > RECORD_MEMORY_LIMIT)
        return NULL;
    *size = MIN(*size, RECORD_MEMORY_LIMIT - BLOCK_HEADER_SIZE - memory->size);
    return buffer_reserve(memory, BLOCK_HEADER_SIZE + *size) + BLOCK_HEADER_SIZE;
}

void blocks_end(struct buffer *memory, unsigned slot, unsigned flags, size_t size)
{
    uint8_t header[BLOCK_HEADER_SIZE] = {slot, flags, size >> 16, size >> 8, size};
    memcpy(memory->data + memory->size, header, sizeof header);
    memory->size += sizeof header + size;
    memory->data[memory->size] = '\0';
}

void blocks_add(struct buffer *memory, unsigned slot, unsigned flags, struct bytes bytes)
{
    size_t size = bytes.size;
    char *space = blocks_begin(memory, &size);
    if (!space)
        return;
    if (size)
        memcpy(space, bytes.data, size);
    blocks_end(memory, slot, size < bytes.size ? flags | BLOCK_CUT : flags, size);
}

bool blocks_take(struct bytes *memory, struct block *block)
{
    if (memory->size < BLOCK_HEADER_SIZE)
        return false;
    const uint8_t *header = (const uint8_t *)bytes_take(memory, BLOCK_HEADER_SIZE).data;
    size_t size = header[2] << 16 | header[3] << 8 | header[4];
    *block = (struct block){header[0], header[1], bytes_take(memory, size)};
    return block->bytes.size == size;
}

bool blocks_read(struct block_reader *reader, struct block *block)
{
    while (blocks_take(&reader->rest, block))
        if (block->slot == reader->slot && (block->flags & BLOCK_AT_EXIT) == reader->phase)
            return !(block->flags & BLOCK_UNREADABLE);
    *block = (struct block){0};
    return false;
}
