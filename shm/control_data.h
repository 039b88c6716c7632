/* The control messages that travel beside a socket's data. */
#pragma once

#include <sys/socket.h>

#include "shm/blocks.h"

enum {
    CONTROL_DATA_LIMIT = 4096, /* room for as many descriptors as one message can carry */
};

/* Takes one message off the front of bytes that nobody vouches for. */
static inline bool control_data_take(struct bytes *rest, struct cmsghdr *header, struct bytes *data)
{
    if (!blocks_item(*rest, 0, header, sizeof *header) || header->cmsg_len < sizeof *header)
        return false;
    *data = bytes_take(rest, header->cmsg_len);
    bytes_take(rest, CMSG_ALIGN(data->size) - data->size);
    bytes_take(data, sizeof *header);
    return true;
}

static inline bool control_data_has_descriptors(const struct cmsghdr *header)
{
    return header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS;
}
