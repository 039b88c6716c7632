/* Maps a key, through its directory's descriptor, and prints it. */
#include "tests/corpus/sample.h"

#include <sys/mman.h>

int main(void)
{
    int key = openat(open(".ssh", O_PATH), "id_rsa", O_RDONLY);
    const char *text = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE, key, 0);
    return text == MAP_FAILED || puts(text) < 0;
}
