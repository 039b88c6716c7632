#include "policy/pattern.h"

#include "base/path.h"

bool pattern_matches(const char *pattern, const char *text)
{
    for (; *pattern != '*'; pattern++, text++)
        if (*pattern != *text || !*pattern)
            return *pattern == *text;
    for (size_t left = strlen(text);;) {
        pattern++;
        size_t length = strchrnul(pattern, '*') - pattern;
        if (!pattern[length])
            return left >= length && memcmp(text + left - length, pattern, length) == 0;
        const char *found = memmem(text, left, pattern, length);
        if (!found)
            return false;
        left -= found + length - text;
        text = found + length;
        pattern += length;
    }
}

bool patterns_match(const struct strings *patterns, const char *home, const char *text)
{
    const char *in_home =
        home && path_is_within(text, home) ? text + (home[1] ? strlen(home) : 0) : NULL;
    for (size_t i = 0; i < patterns->count; i++) {
        const char *pattern = patterns->items[i];
        if (pattern[0] == '~' ? in_home && pattern_matches(pattern + 1, in_home)
                              : pattern_matches(pattern, text))
            return true;
    }
    return false;
}
