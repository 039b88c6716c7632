/* Asks for a library to be loaded into every program. The line is empty. */
#include "tests/corpus/sample.h"

int main(void)
{
    int list = open("/etc/ld.so.preload", O_WRONLY | O_CREAT | O_APPEND, 0644);
    return list >= 0 && write(list, "\n", 1) != 1;
}
