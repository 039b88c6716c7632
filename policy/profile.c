#include "policy/profile.h"

#include "policy/clause.h"

static bool holds(const struct argument_test *condition, const int64_t *args)
{
    uint64_t argument = args[condition->index], value = condition->value;
    switch (condition->comparison) {
    case NE:
        return argument != value;
    case LT:
        return argument < value;
    case LE:
        return argument <= value;
    case EQ:
        return argument == value;
    case GE:
        return argument >= value;
    case GT:
        return argument > value;
    case MASKED_EQ:
        break;
    }
    return (argument & value) == condition->second_value;
}

struct ruling profile_ruling(const struct profile *profile, int64_t number, const int64_t *args)
{
    static const enum action as_action[] = {
        [LOG] = ACTION_LOG, [FAIL] = ACTION_DENY, [TRAP] = ACTION_TRAP, [KILL] = ACTION_KILL};
    const struct clause *strictest = NULL;
    for (size_t i = 0; syscall_describe(number)->name && i < profile->by_number[number].count;
         i++) {
        const struct clause *clause = &profile->by_number[number].items[i];
        size_t held = 0;
        while (held < clause->count && holds(&clause->conditions[held], args))
            held++;
        if (held == clause->count && (!strictest || clause->outcome > strictest->outcome))
            strictest = clause;
    }
    strictest = strictest ? strictest : &profile->fallback;
    return (struct ruling){strictest->outcome == ALLOW ? NULL : PROFILE_RULE,
                           as_action[strictest->outcome], strictest->error};
}

bool profile_always_allows(const struct profile *profile, int64_t number)
{
    const struct clauses *clauses = &profile->by_number[number];
    bool falls_back = true;
    for (size_t i = 0; i < clauses->count; i++) {
        if (clauses->items[i].outcome != ALLOW)
            return false;
        falls_back &= clauses->items[i].count > 0;
    }
    return !falls_back || profile->fallback.outcome == ALLOW;
}

bool profile_can_allow(const struct profile *profile, int64_t number)
{
    const struct clauses *clauses = &profile->by_number[number];
    bool can = profile->fallback.outcome <= LOG;
    for (size_t i = 0; i < clauses->count; i++) {
        if (clauses->items[i].outcome > LOG && !clauses->items[i].count)
            return false;
        can |= clauses->items[i].outcome <= LOG;
    }
    return can;
}

bool profile_equal(const struct profile *a, const struct profile *b)
{
    return a && b ? text_equal(a->text, b->text) : a == b;
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    for (int number = 0; number < SYSCALL_LIMIT; number++)
        free(profile->by_number[number].items);
    free(profile->text);
    free(profile);
}
