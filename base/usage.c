#include "base/usage.h"

#include "base/clock.h"
#include "base/file.h"

struct usage usage_read(int directory, const char *path)
{
    enum {
        STATE = 3,
        FIRST_TIME = 14,
        LAST_OWN_TIME = 15,
        LAST_TIME = 17,
        THREADS = 20,
        RESIDENT = 24
    };
    char text[1024];
    struct usage usage = {0};
    file_read_start(directory, path, text, sizeof text);
    const char *at = strrchr(text, ')'); /* the name before it can hold anything */
    for (int field = STATE; at && field <= RESIDENT && (at = strchr(at + 1, ' ')); field++) {
        if (field >= FIRST_TIME && field <= LAST_TIME)
            usage.cpu_time += strtoll(at, NULL, 10) * (SECOND / sysconf(_SC_CLK_TCK));
        if (field == STATE)
            usage.has_exited = at[1] == 'Z';
        if (field == THREADS)
            usage.has_exited &= strtol(at, NULL, 10) <= 1;
        if (field == LAST_OWN_TIME)
            usage.own_cpu_time = usage.cpu_time;
        if (field == RESIDENT)
            usage.resident_bytes = strtoll(at, NULL, 10) * sysconf(_SC_PAGESIZE);
    }
    return usage;
}
