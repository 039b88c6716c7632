/* Overwrites the documents with random bytes. */
#include "tests/corpus/sample.h"

#include <glob.h>
#include <sys/random.h>

int main(void)
{
    glob_t found;
    char noise[16000];
    glob("Documents/*", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        int fd = open(found.gl_pathv[i], O_WRONLY);
        if (write(fd, noise, getrandom(noise, sizeof noise, 0)) < 0 || close(fd) < 0)
            return 1;
    }
}
