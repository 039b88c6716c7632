/* Looks for a tracer. */
#include "tests/corpus/sample.h"

int main(void)
{
    char line[256];
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, "TracerPid:", 10) == 0)
            puts(strtol(line + 10, NULL, 10) ? "traced" : "alone");
    return 0;
}
