#include "shm/ring.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "tests/unit/unit.h"

enum {
    PRODUCERS = 4,
    MESSAGES = 10000, /* from each producer: several laps of the smallest ring */
    LONGEST_FILL = 500,
    SLOT_OVERHEAD = 20, /* at most: a header, padding, and what produce() leaves unused */
};

struct message {
    int producer;
    int number;
    char fill[];
};

struct producer {
    pthread_t thread;
    int id;
    atomic_int sent;
    int failure;
};

static struct ring ring;

static int create_ring(void **state __attribute__((unused)))
{
    struct error error;
    return ring_create(&ring, RING_SMALLEST, &error);
}

static int destroy_ring(void **state __attribute__((unused)))
{
    ring_destroy(&ring);
    return 0;
}

/* Sizes vary, so that records meet the end of the ring at every offset. */
static size_t fill_size(int number)
{
    return (size_t)number * 37 % LONGEST_FILL;
}

static void *produce(void *argument)
{
    struct producer *producer = argument;
    for (int number = 0; number < MESSAGES; number++, producer->sent++) {
        size_t length = sizeof(struct message) + fill_size(number);
        struct message *message = ring_reserve(&ring, length + number % 3);
        if (!message) {
            producer->failure = errno;
            break;
        }
        *message = (struct message){producer->id, number};
        memset(message->fill, number, fill_size(number));
        ring_publish(message, length);
    }
    return NULL;
}

static void start(struct producer *producer)
{
    assert_int_equal(pthread_create(&producer->thread, NULL, produce, producer), 0);
}

/* Each producer's messages must come whole, once, and in order. */
static void consume_from(int producers)
{
    int expected[PRODUCERS] = {0};
    char fill[LONGEST_FILL];
    for (int i = 0; i < producers * MESSAGES; i++) {
        const struct message *message;
        size_t length;
        while (!(message = ring_next(&ring, &length)))
            assert_true(ring_wait(&ring, 10 * MILLISECOND));
        assert_in_range(message->producer, 0, producers - 1);
        assert_int_equal(message->number, expected[message->producer]++);
        assert_int_equal(length, sizeof *message + fill_size(message->number));
        memset(fill, message->number, sizeof fill);
        assert_memory_equal(message->fill, fill, fill_size(message->number));
    }
    assert_null(ring_next(&ring, &(size_t){0}));
}

/* Returns when the producer has sent nearly all that the ring can hold unread. */
static void wait_until_full(const struct producer *producer)
{
    size_t used = 0;
    for (int number = 0; used + 2 * LONGEST_FILL < RING_SMALLEST; number++) {
        while (producer->sent <= number)
            sched_yield();
        used += SLOT_OVERHEAD + sizeof(struct message) + fill_size(number);
    }
}

static char *reserve_text(const char *text)
{
    char *record = ring_reserve(&ring, strlen(text) + 1);
    assert_non_null(record);
    return memcpy(record, text, strlen(text) + 1);
}

static void publish_text(char *record)
{
    ring_publish(record, strlen(record) + 1);
}

static void assert_next(const char *text)
{
    size_t length;
    const char *record = ring_next(&ring, &length);
    assert_non_null(record);
    assert_int_equal(length, strlen(text) + 1);
    assert_string_equal(record, text);
}

TEST(records_come_in_the_order_of_reservation)
{
    char *first = reserve_text("first");
    publish_text(reserve_text("second"));
    assert_null(ring_next(&ring, &(size_t){0}));
    publish_text(first);
    assert_next("first");
    assert_next("second");
}

TEST(several_producers_lose_nothing)
{
    struct producer producers[PRODUCERS];
    for (int id = 0; id < PRODUCERS; id++) {
        producers[id] = (struct producer){.id = id};
        start(&producers[id]);
    }
    consume_from(PRODUCERS);
    for (int id = 0; id < PRODUCERS; id++)
        pthread_join(producers[id].thread, NULL);
}

TEST(a_stalled_consumer_holds_the_producer_back)
{
    struct producer producer = {0};
    start(&producer);
    wait_until_full(&producer);
    assert_true(producer.sent < MESSAGES);
    consume_from(1);
    pthread_join(producer.thread, NULL);
}

TEST(closing_frees_a_waiting_producer)
{
    struct producer producer = {0};
    start(&producer);
    wait_until_full(&producer);
    ring_close(&ring);
    pthread_join(producer.thread, NULL);
    assert_int_equal(producer.failure, EPIPE);
}

TEST(a_closed_ring_is_read_to_its_end)
{
    assert_true(ring_wait(&ring, 0));
    publish_text(reserve_text("last"));
    ring_close(&ring);
    assert_true(ring_wait(&ring, SECOND));
    assert_next("last");
    assert_false(ring_wait(&ring, SECOND));
}

TEST(a_dead_producers_reservation_does_not_outlast_the_close)
{
    reserve_text("never published");
    ring_close(&ring);
    assert_false(ring_wait(&ring, SECOND));
}

TEST(the_largest_records_wrap_and_leave_no_ghosts)
{
    static char contents[RING_RECORD_LIMIT];
    for (int lap = 1; lap <= 8; lap++) {
        memset(contents, lap, sizeof contents);
        void *slot = ring_reserve(&ring, sizeof contents);
        assert_non_null(slot);
        ring_publish(memcpy(slot, contents, sizeof contents), sizeof contents);

        size_t length;
        const void *record = ring_next(&ring, &length);
        assert_int_equal(length, sizeof contents);
        assert_memory_equal(record, contents, sizeof contents);
        assert_null(ring_next(&ring, &length));
    }
}

TEST(a_record_over_the_limit_is_refused)
{
    assert_null(ring_reserve(&ring, RING_RECORD_LIMIT + 1));
    assert_int_equal(errno, EMSGSIZE);
}

TEST(another_process_produces_through_the_descriptor)
{
    pid_t child = fork();
    if (child == 0) {
        struct error error;
        struct producer producer = {0};
        if (ring_attach(&ring, dup(ring.fd), &error) == 0)
            produce(&producer);
        if (producer.sent < MESSAGES)
            ring_close(&ring);
        _exit(0);
    }
    consume_from(1);
    assert_int_equal(waitpid(child, NULL, 0), child);
}

TEST(only_a_ring_can_be_attached)
{
    struct ring other;
    struct error error;
    assert_true(ring_attach(&other, memfd_create("empty", MFD_CLOEXEC), &error) < 0);
    assert_contains(error.message, "is not an event ring");
    ring_destroy(&other);
}

static bool has_object(const struct ring *named)
{
    auto_close int fd = shm_open(named->name, O_RDONLY, 0);
    return fd >= 0;
}

TEST(the_object_is_private_and_goes_with_the_ring)
{
    struct stat status;
    assert_int_equal(fstat(ring.fd, &status), 0);
    assert_int_equal(status.st_mode & ALLPERMS, 0600);
    assert_true(has_object(&ring));
    ring_destroy(&ring);
    assert_false(has_object(&ring));
}

/* Returns a stopped process that has made the ring. */
static pid_t create_in_child(struct ring *shared)
{
    pid_t child = fork();
    if (child == 0)
        _exit(ring_create(shared, RING_SMALLEST, &(struct error){0}) < 0 || raise(SIGSTOP));
    int status;
    assert_int_equal(waitpid(child, &status, WUNTRACED), child);
    assert_true(WIFSTOPPED(status));
    return child;
}

static void crash(pid_t child)
{
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
}

TEST(the_first_ring_of_a_process_removes_abandoned_ones_and_spares_the_live)
{
    struct ring *live =
        mmap(NULL, 2 * sizeof *live, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    struct ring *abandoned = live + 1, fresh;
    pid_t owner = create_in_child(live);
    crash(create_in_child(abandoned));

    int result = ring_create(&fresh, RING_SMALLEST, &(struct error){0});
    bool is_spared = has_object(live);
    crash(owner);
    shm_unlink(live->name);
    assert_int_equal(result, 0);
    assert_true(is_spared);
    assert_false(has_object(abandoned));
    ring_destroy(&fresh);
}

#define ring_test(name) cmocka_unit_test_setup_teardown(name, create_ring, destroy_ring)

int main(void)
{
    const struct CMUnitTest tests[] = {
        /* This one has to come first. */
        cmocka_unit_test(the_first_ring_of_a_process_removes_abandoned_ones_and_spares_the_live),
        ring_test(records_come_in_the_order_of_reservation),
        ring_test(several_producers_lose_nothing),
        ring_test(a_stalled_consumer_holds_the_producer_back),
        ring_test(closing_frees_a_waiting_producer),
        ring_test(a_closed_ring_is_read_to_its_end),
        ring_test(a_dead_producers_reservation_does_not_outlast_the_close),
        ring_test(the_largest_records_wrap_and_leave_no_ghosts),
        ring_test(a_record_over_the_limit_is_refused),
        ring_test(another_process_produces_through_the_descriptor),
        ring_test(only_a_ring_can_be_attached),
        ring_test(the_object_is_private_and_goes_with_the_ring),
    };
    alarm(120); /* a lost wake-up must fail the tests, not hang them */
    return cmocka_run_group_tests_name("ring", tests, NULL, NULL);
}
