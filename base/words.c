#include "base/words.h"

#include <bsd/stdlib.h>
#include <stdio.h>

#include "base/clock.h"

struct words words_count(size_t count, const char *one, const char *many)
{
    struct words words;
    snprintf(words.text, sizeof words.text, "%zu %s", count, count == 1 ? one : many);
    return words;
}

struct words words_size(int64_t bytes)
{
    struct words words;
    humanize_number(words.text, sizeof "999 MB", bytes, "B", HN_AUTOSCALE,
                    HN_DECIMAL | HN_DIVISOR_1000);
    return words;
}

struct words words_duration(int64_t time)
{
    static const struct {
        int64_t length;
        const char *name;
    } units[] = {
        {86400 * SECOND, "days"}, {3600 * SECOND, "h"}, {60 * SECOND, "min"}, {SECOND, "s"},
        {MILLISECOND, "ms"},
    };
    size_t unit = 0;
    while (units[unit].length > MILLISECOND && time < 2 * units[unit].length)
        unit++;
    struct words words;
    double amount = (double)time / (double)units[unit].length;
    snprintf(words.text, sizeof words.text, "%.*f %s", units[unit].length == SECOND, amount,
             units[unit].name);
    return words;
}
