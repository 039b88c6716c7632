#include "policy/current.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "policy/ruling.h"
#include "tests/unit/unit.h"

enum {
    READERS = 3,
    GENERATIONS = 200,
};

struct reader {
    pthread_t thread;
    int faults;
};

static atomic_int readers_started;

/* The generation shows in a number, in a table and in memory of its own. */
static struct policy *policy_of(int generation)
{
    struct policy *policy = allocate(sizeof *policy);
    policy->timeout = generation;
    policy->blocked_syscalls.has[generation] = true;
    policy->state_directory = text_format("%d", generation);
    return policy;
}

static bool is_wholly(const struct policy *policy, int64_t generation)
{
    return policy->timeout == generation && ruling_by_lists(policy, generation) &&
           strtol(policy->state_directory, NULL, 10) == generation;
}

static void *read_until_the_last_generation(void *argument)
{
    struct reader *reader = argument;
    policy_reader_join();
    readers_started++;
    for (int64_t seen = 0; seen < GENERATIONS;) {
        const struct policy *policy = policy_read_begin();
        reader->faults += policy->timeout < seen;
        seen = policy->timeout;
        sched_yield(); /* the publisher's chance to free it too soon */
        reader->faults += !is_wholly(policy, seen);
        policy_read_end();
    }
    policy_reader_leave();
    return NULL;
}

TEST(a_reader_sees_what_was_published_last)
{
    policy_reader_join();
    policy_publish(policy_of(1));
    policy_publish(policy_of(2));
    assert_true(is_wholly(policy_read_begin(), 2));
    policy_read_end();
    policy_publish(NULL);
    assert_null(policy_read_begin());
    policy_read_end();
    policy_reader_leave();
}

TEST(readers_never_see_a_mixed_freed_or_older_policy)
{
    struct reader readers[READERS] = {0};
    policy_publish(policy_of(0));
    for (struct reader *reader = readers; reader < readers + READERS; reader++)
        assert_int_equal(
            pthread_create(&reader->thread, NULL, read_until_the_last_generation, reader), 0);
    while (readers_started < READERS)
        sched_yield();

    for (int generation = 1; generation <= GENERATIONS; generation++)
        policy_publish(policy_of(generation));
    for (struct reader *reader = readers; reader < readers + READERS; reader++) {
        pthread_join(reader->thread, NULL);
        assert_int_equal(reader->faults, 0);
    }
    policy_publish(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reader_sees_what_was_published_last),
        cmocka_unit_test(readers_never_see_a_mixed_freed_or_older_policy),
    };
    alarm(120); /* a lost wake-up must fail the tests, not hang them */
    return cmocka_run_group_tests_name("current", tests, NULL, NULL);
}
