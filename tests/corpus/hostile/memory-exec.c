/* Runs a program that is in no file. */
#include "tests/corpus/sample.h"

#include <sys/mman.h>

int main(void)
{
    char name[] = "worker";
    int image = memfd_create("", MFD_CLOEXEC);
    copy_file("/bin/true", image);
    return fexecve(image, (char *[]){name, NULL}, environ);
}
