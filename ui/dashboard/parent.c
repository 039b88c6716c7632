#include "ui/dashboard/parent.h"

int parent_receive(struct message *reply)
{
    int result = channel_receive(REQUESTS_FD, reply);
    if (result < 0)
        return error_code(&reply->text, result, "shadow-os does not answer");
    return reply->type == MESSAGE_FAILED ? -1 : 0;
}

int parent_request(struct message *reply, const struct strings *words, int value)
{
    int result = channel_send_list(REQUESTS_FD, REQUEST, value, words);
    return result < 0 ? error_code(&reply->text, result, "cannot reach shadow-os")
                      : parent_receive(reply);
}

int parent_ask(struct message *reply, const char *name, const char *first, const char *second)
{
    const char *words[] = {name, first, second};
    return parent_request(reply, &(struct strings){(char **)words, second ? 3 : 2}, 0);
}
