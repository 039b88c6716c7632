#include "ui/decode/messages.h"

#include <sys/param.h>

#include "shm/control_data.h"
#include "ui/decode/addresses.h"
#include "ui/decode/contents.h"
#include "ui/decode/numbers.h"

void messages_show_iovecs(struct walk *walk, uint64_t address)
{
    struct emitter *emitter = &walk->emitter;
    struct block vectors, skipped;
    struct iovec vector;
    if (!walk_take_or_show(walk, address, &vectors))
        return;
    size_t copied = vectors.bytes.size / sizeof vector, shown = 0;
    walk_limit(walk, &vectors, sizeof vector);
    enum group outer = emit_open(emitter, GROUP_LIST);
    for (; blocks_item(vectors.bytes, shown, &vector, sizeof vector); shown++) {
        enum group list = emit_open(emitter, GROUP_STRUCTURE);
        emit_key(emitter, "iov_base");
        walk_show_string(walk, (uint64_t)vector.iov_base, QUOTE_TEXT);
        numbers_show_member(emitter, "iov_len", ARG_SIZE, vector.iov_len);
        emit_close(emitter, list);
    }
    walk_close_list(walk, &vectors, outer);
    for (; shown < copied; shown++)
        blocks_read(&walk->blocks, &skipped);
}

static void show_control_data(struct walk *walk, const struct cmsghdr *header, struct bytes data)
{
    struct emitter *emitter = &walk->emitter;
    int fd;
    emit_key(emitter, "cmsg_data");
    if (control_data_has_descriptors(header)) {
        enum group outer = emit_open(emitter, GROUP_LIST);
        for (size_t i = 0; blocks_item(data, i, &fd, sizeof fd); i++)
            walk_show_descriptor(walk, fd);
        emit_close(emitter, outer);
    } else if (header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_CREDENTIALS) {
        contents_show(emitter, ARG_PEER, data);
    } else {
        emit_string(emitter, data, false, QUOTE_HEX);
    }
}

static void show_control(struct walk *walk, const struct msghdr *message)
{
    struct emitter *emitter = &walk->emitter;
    struct block block;
    if (!message->msg_controllen) {
        blocks_read(&walk->blocks, &block);
        return;
    }
    emit_key(emitter, "msg_control");
    if (!walk_take_or_show(walk, (uint64_t)message->msg_control, &block))
        return;
    struct cmsghdr header;
    block.bytes.size = MIN(block.bytes.size, CONTROL_DATA_LIMIT);
    struct bytes data;
    enum group outer = emit_open(emitter, GROUP_LIST);
    while (control_data_take(&block.bytes, &header, &data)) {
        enum group list = emit_open(emitter, GROUP_STRUCTURE);
        numbers_show_member(emitter, "cmsg_len", ARG_SIZE, header.cmsg_len);
        numbers_show_member(emitter, "cmsg_level", ARG_SOCKET_LEVEL, header.cmsg_level);
        numbers_show_member(emitter, "cmsg_type",
                            header.cmsg_level == SOL_SOCKET ? ARG_CONTROL_TYPE : ARG_INT,
                            header.cmsg_type);
        show_control_data(walk, &header, data);
        emit_close(emitter, list);
    }
    walk_close_list(walk, &block, outer);
}

static void show_message(struct walk *walk, const struct msghdr *message, socklen_t room_for_name)
{
    struct emitter *emitter = &walk->emitter;
    struct block name;
    enum group outer = emit_open(emitter, GROUP_STRUCTURE);
    emit_key(emitter, "msg_name");
    if (blocks_read(&walk->blocks, &name) && name.bytes.size)
        addresses_show(emitter, bytes_take(&name.bytes, room_for_name));
    else
        emit_address(emitter, (uint64_t)message->msg_name);
    emit_key(emitter, "msg_namelen");
    if (room_for_name != message->msg_namelen && !emitter->is_json) {
        put_signed(emitter, (int)room_for_name);
        put(emitter, " => ");
    }
    emit_signed(emitter, (int)message->msg_namelen);
    emit_key(emitter, "msg_iov");
    messages_show_iovecs(walk, (uint64_t)message->msg_iov);
    numbers_show_member(emitter, "msg_iovlen", ARG_SIZE, message->msg_iovlen);
    show_control(walk, message);
    numbers_show_member(emitter, "msg_controllen", ARG_SIZE, message->msg_controllen);
    numbers_show_member(emitter, "msg_flags", ARG_MESSAGE_FLAGS, message->msg_flags);
    emit_close(emitter, outer);
}

/* A record that was not made for decoding has at most the destination. */
static void show_destination(struct walk *walk)
{
    struct emitter *emitter = &walk->emitter;
    if (!walk->call->data.size) {
        emit_address(emitter, walk_register(walk));
        return;
    }
    enum group outer = emit_open(emitter, GROUP_STRUCTURE);
    emit_key(emitter, "msg_name");
    addresses_show(emitter, walk->call->data);
    emit_omission(emitter);
    emit_close(emitter, outer);
}

void messages_show_sent(struct walk *walk)
{
    struct msghdr message;
    if (walk_take_object(walk, &message, sizeof message))
        show_message(walk, &message, message.msg_namelen);
    else
        show_destination(walk);
}

void messages_show_received(struct walk *walk)
{
    struct emitter *emitter = &walk->emitter;
    struct msghdr before, after;
    if (!walk_take_object(walk, &before, sizeof before)) {
        emit_address(emitter, walk_register(walk));
        return;
    }
    walk_seek(walk, walk->blocks.slot, BLOCK_AT_EXIT);
    if (walk_take_object(walk, &after, sizeof after)) {
        show_message(walk, &after, before.msg_namelen);
        return;
    }
    enum group outer = emit_open(emitter, GROUP_STRUCTURE);
    numbers_show_member(emitter, "msg_namelen", ARG_INT, before.msg_namelen);
    emit_close(emitter, outer);
}

void messages_show_many(struct walk *walk)
{
    struct emitter *emitter = &walk->emitter;
    struct block headers;
    struct mmsghdr message;
    if (!blocks_read(&walk->blocks, &headers)) {
        show_destination(walk);
        return;
    }
    walk_limit(walk, &headers, sizeof message);
    enum group outer = emit_open(emitter, GROUP_LIST);
    for (size_t i = 0; blocks_item(headers.bytes, i, &message, sizeof message); i++) {
        enum group list = emit_open(emitter, GROUP_STRUCTURE);
        emit_key(emitter, "msg_hdr");
        show_message(walk, &message.msg_hdr, message.msg_hdr.msg_namelen);
        if ((int64_t)i < walk->call->result)
            numbers_show_member(emitter, "msg_len", ARG_UNSIGNED, message.msg_len);
        emit_close(emitter, list);
    }
    walk_close_list(walk, &headers, outer);
}
