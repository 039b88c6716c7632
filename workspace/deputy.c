#include "workspace/deputy.h"

#include <bsd/string.h>

#include "base/channel.h"
#include "base/identity.h"
#include "workspace/attributes.h"

enum {
    MESSAGE_FROM = MESSAGE_FIRST_OF_OWN, /* fd: the original; text: the attribute's name */
    MESSAGE_TO,                          /* fd: the copy */
    MESSAGE_COPIED,                      /* value: 0, or -errno */
};

static int deputy = -1;

/* It keeps no descriptor but the channel, as a lock must not outlive its owner. */
static _Noreturn void serve(int channel)
{
    channel = dup2(channel, STDIN_FILENO);
    closefrom(STDIN_FILENO + 1);
    channel_send(channel, MESSAGE_READY, 0, -1);
    for (struct message from, to;
         channel_receive(channel, &from) == 0 && channel_receive(channel, &to) == 0;) {
        auto_close int original = from.fd, copy = to.fd;
        channel_send(channel, MESSAGE_COPIED,
                     attributes_copy_one(original, copy, from.text.message), -1);
    }
    _exit(0);
}

void deputy_start(void)
{
    int ends[2];
    if (deputy >= 0 || identity_is_root() || channel_open(ends) < 0)
        return;
    if (fork() == 0)
        serve(ends[1]);
    close(ends[1]);
    deputy = ends[0];
    channel_receive(deputy, &(struct message){0}); /* until then it holds our locks too */
}

int deputy_copy_attribute(int from, int to, const char *name)
{
    struct message message = {MESSAGE_FROM};
    strlcpy(message.text.message, name, sizeof message.text.message);
    if (channel_send_message(deputy, &message, from) < 0 ||
        channel_send(deputy, MESSAGE_TO, 0, to) < 0 || channel_receive(deputy, &message) < 0)
        return -EINVAL;
    return message.value;
}
