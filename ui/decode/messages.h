/* Shows iovecs, and the messages of sockets, from the walk's next blocks. */
#pragma once

#include "ui/decode/walk.h"

void messages_show_iovecs(struct walk *walk, uint64_t address);

/* These three show the argument in hand. */
void messages_show_sent(struct walk *walk);
void messages_show_received(struct walk *walk);
void messages_show_many(struct walk *walk);
