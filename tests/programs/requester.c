/* requester: stands in for shadow-ui. It sends each line of the file $REQUESTS to shadow-os as a
 * request, prints the answer, and waits for what it has started. */
#include <err.h>

#include "ui/requests.h"

static void request(char *line)
{
    struct message reply;
    auto_strings struct strings words = {0};
    for (char *word; (word = strsep(&line, " \n")) && word[0];)
        strings_add(&words, word);
    if (channel_send_list(REQUESTS_FD, REQUEST, 0, &words) < 0 ||
        channel_receive(REQUESTS_FD, &reply) < 0)
        errx(1, "shadow-os has gone");
    if (reply.type == MESSAGE_FAILED)
        printf("refused: %s\n", reply.text.message);
    else
        puts(reply.type == REPLY_STARTED ? "started" : "done");
    for (char output[512]; read(reply.fd, output, sizeof output) > 0;)
        continue;
}

int main(void)
{
    const char *path = getenv("REQUESTS");
    auto_fclose FILE *file = path ? fopen(path, "re") : NULL;
    if (!file)
        errx(2, "REQUESTS must name a file");
    for (char line[4096]; fgets(line, sizeof line, file);)
        request(line);
    return 0;
}
