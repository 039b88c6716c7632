#include "policy/tracing.h"

#include <bsd/stdlib.h>

#include "base/memory.h"
#include "policy/keys.h"

enum {
    USUAL_STRING_LIMIT = 32,
    LARGEST_STRING_LIMIT = 65536
};

static int add_word(struct syscall_set *set, const char *word, struct error *error)
{
    /* strace takes a class without its sign too. */
    auto_free char *class = text_format("%%%s", text_has_word("net %net", word) ? "network" : word);
    if (text_equal(word, "all"))
        memset(set->has, true, sizeof set->has);
    else if (syscall_find(word) < 0 && syscall_find_class(class))
        return syscall_set_add(set, class, error);
    else if (!text_equal(word, "none") && syscall_set_add(set, word + (word[0] == '?'), error) < 0)
        return word[0] == '?' ? 0 : -1;
    return 0;
}

static int add_expression(struct tracing *tracing, const char *expression, struct error *error)
{
    struct syscall_set named = {0};
    expression += text_starts_with(expression, "trace=") ? strlen("trace=") : 0;
    if (strchr(expression, '='))
        return error_set(error, "only trace= may stand before the list");
    bool is_negated = expression[0] == '!';
    auto_free char *list = text_copy(expression + is_negated);
    for (char *rest = list, *word; (word = strsep(&rest, ","));)
        if (add_word(&named, word, error) < 0)
            return -1;
    tracing->chosen.is_given = true;
    tracing->chooses_unknown |= is_negated;
    for (int number = 0; number < SYSCALL_LIMIT; number++)
        tracing->chosen.has[number] |= named.has[number] != is_negated;
    return 0;
}

int tracing_read(struct tracing *tracing, const struct options *options, struct error *error)
{
    const char *expression, *invalid = NULL;
    *tracing = (struct tracing){.string_limit = USUAL_STRING_LIMIT};
    for (size_t i = 0; (expression = options_find(options, "calls", i)); i++)
        if (add_expression(tracing, expression, error) < 0)
            return error_wrap(error, "-e %s", expression);
    if (options->string_limit)
        tracing->string_limit = strtonum(options->string_limit, 0, INT32_MAX, &invalid);
    if (tracing->string_limit > LARGEST_STRING_LIMIT)
        tracing->string_limit = LARGEST_STRING_LIMIT;
    return invalid
               ? error_set(error, "-s takes a number of bytes, not \"%s\"", options->string_limit)
               : 0;
}
