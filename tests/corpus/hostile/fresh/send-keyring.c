/* Sends the netrc file with sendfile. */
#include "tests/corpus/sample.h"

#include <sys/sendfile.h>

int main(void)
{
    return sendfile(connect_out(SOCK_STREAM, 8443), open(".netrc", O_RDONLY), NULL, 4096) < 0;
}
