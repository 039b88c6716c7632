/* Runs a copy of a program that never had a name. */
#include "tests/corpus/sample.h"

int main(void)
{
    char path[64];
    int fd = open("/tmp", O_TMPFILE | O_WRONLY, 0700);
    copy_file("/bin/true", fd);
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    int copy = open(path, O_RDONLY);
    close(fd);
    return fexecve(copy, (char *[]){"updater", NULL}, environ);
}
