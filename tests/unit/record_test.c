#include "shm/record.h"

#include "tests/unit/unit.h"

#define BYTES(literal) ((struct bytes){literal, sizeof(literal) - 1})

/* The first fields of an exit record, at time 9. */
#define EXIT_AT_9 "\x06\x09"

enum {
    PACKED_LIMIT = 512
};

/* Every field has a value of its own, so that one that is lost or swapped shows. */
static const struct record samples[] = {
    {RECORD_START, 1, .start = {{"sh\0-c\0", 6}, {"/a", 2}, {"/home", 5}, INT64_MAX, 2, 3, 4, 1}},
    {RECORD_PLACE, 2,
     .place = {PLACE_EMPTY, {"/efi", 4}, {"vfat", 4}, {"ssh", 3}, {"m\0", 2}, {"a.test", 6}}},
    {RECORD_SPAWN, 3, .spawn = {127, 128, 65536}},
    {RECORD_EXEC, 4,
     .exec = {2,
              {"/\xff", 2},
              {"a\0\0", 3},
              1,
              3,
              {"/s", 2},
              {"/d", 2},
              {"/i", 2},
              {"/o", 2},
              {"p", 1}}},
    {RECORD_SYSCALL, INT64_MAX,
     .syscall = {.pid = 2,
                 .tid = 3,
                 .number = 257,
                 .args = {-100, INT64_MIN, -1, -33, 1L << 32, 6},
                 .result = -ENOENT,
                 .flags = SYSCALL_REFUSED,
                 .rule = {"rule", 4},
                 .paths = {{{"a", 1}, {"/b", 2}}, {{"c", 1}, {"/d", 2}}},
                 .opened = {"/b/a", 4},
                 .data = {"\0\1\2", 3},
                 .transport = 17,
                 .local_port = 40000}},
    {RECORD_EXIT, 6, .exit = {2, 9, 1}},
    {RECORD_END, 7, .end = {END_TIMEOUT, 124, 5, 6}},
    {RECORD_SAMPLE, 8, .sample = {1 << 20, 150}},
    {RECORD_CHANGE, 9, .change = {{"/x", 2}, 0100644, 0100755, 12, 3, {"/y", 2}, -4, 5}},
    {RECORD_RELOAD, 10, .reload = {1, {"vfs.deny", 8}, {"vfs.read", 8}, {"reloaded", 8}}},
    {RECORD_LIMIT, 11, .limit = {{"monitor.max_cpu_s", 17}, {"2 s", 3}}},
    {RECORD_FLOW, 12,
     .flow = {.id = 1,
              .began = 11,
              .transport = 6,
              .local_port = 40000,
              .address = {"192.0.2.7", 9},
              .port = 443,
              .host = {"a.test", 6},
              .protocol = 4,
              .action = FLOW_SINKHOLED,
              .flags = FLOW_ENDED | FLOW_LOGGED,
              .sent = 1L << 33,
              .received = 7,
              .request = {"GET /", 5},
              .server_name = {"b.test", 6},
              .wanted = {"c.test:443", 10}}},
    {RECORD_PAYLOAD, 13, .payload = {4, 2, 3, {"\0\xff", 2}, 1, {"/t", 2}}},
    {RECORD_SIGHTING, 14,
     .sighting = {SIGHTING_YARA,
                  ORIGIN_SENT,
                  3,
                  4,
                  {"/a", 2},
                  {"b", 1},
                  {"c", 1},
                  {"low", 3},
                  {"T1005", 5}}},
    {RECORD_ENTRY, 15, .syscall = {.pid = 2, .tid = 3, .duration = 4, .memory = {"\1\0", 2}}},
    {RECORD_SIGNAL, 16, .signal = {2, 15, {"\x0f\0", 2}}},
    {RECORD_THREAD, 17, .thread = {2, 1, 9}},
    {RECORD_POLICY, 18, .policy = {{"{}", 2}}},
    {RECORD_KEPT, 19, .kept = {{"name", 4}, {"/upper", 6}}},
    {RECORD_QUESTION, 20, .question = {2, 3, {"mkdir", 5}, {"rule", 4}}},
    {RECORD_ROW, 21, .row = {1, 2, 3, {"key", 3}, {"a\0b\0", 4}, {"detail", 6}}},
    {RECORD_STATUS, 22, .status = {40, 2, {"sh", 2}, {"/d", 2}, 1, 5, 6}},
};

/* Unpacks from an allocation of just that size, where the sanitizer sees a read past the end. */
static ssize_t unpack_exactly(const char *packed, size_t size)
{
    auto_free char *copy = memcpy(allocate(size ? size : 1), packed, size);
    return record_unpack(copy, size, &(struct record){0});
}

static ssize_t unpack(struct bytes packed, struct record *record)
{
    return record_unpack(packed.data, packed.size, record);
}

/* A record is all 64-bit words. Each is equal, or is a pointer into `packed` with its size next. */
static void assert_same_record(const struct record *actual, const struct record *expected,
                               const char *packed)
{
    assert_int_equal(actual->type, expected->type);
    for (size_t at = offsetof(struct record, time); at < sizeof *actual; at += sizeof(int64_t)) {
        const char *got = (const char *)actual + at, *wanted = (const char *)expected + at;
        uintptr_t word;
        memcpy(&word, got, sizeof word);
        if (word - (uintptr_t)packed < PACKED_LIMIT) {
            const struct bytes *a = (const void *)got, *b = (const void *)wanted;
            assert_memory_equal(a->data, b->data, b->size);
        } else {
            assert_memory_equal(got, wanted, sizeof word);
        }
    }
}

TEST(every_type_survives_a_round_trip)
{
    assert_int_equal(COUNT_OF(samples), RECORD_TYPE_LIMIT - 1);
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        char packed[PACKED_LIMIT];
        struct record record;
        size_t length = record_pack(&samples[i], packed);
        assert_in_range(length, 1, record_bound(&samples[i]));
        assert_int_equal(record_unpack(packed, length, &record), length);
        assert_same_record(&record, &samples[i], packed);
    }
}

TEST(the_encoding_does_not_change)
{
    char packed[PACKED_LIMIT];
    struct record record = {RECORD_EXEC, 5, .exec = {2, BYTES("/x"), {0}, -1}};
    struct bytes expected = BYTES("\x9c\x04\x05\x02\xc4\x02/x\xc4\x00\xff"
                                  "\x00\xc4\x00\xc4\x00\xc4\x00\xc4\x00\xc4\x00");
    assert_int_equal(record_pack(&record, packed), expected.size);
    assert_memory_equal(packed, expected.data, expected.size);
}

TEST(the_longest_command_line_passes_through_the_smallest_ring)
{
    static char argv[RECORD_ARGV_LIMIT];
    struct record record = {RECORD_EXEC,
                            .exec.argv = {memset(argv, 'a', sizeof argv), sizeof argv}};
    struct ring ring;
    struct error error;
    size_t length;
    assert_int_equal(ring_create(&ring, RING_SMALLEST, &error), 0);
    assert_int_equal(record_send(&ring, &record), 0);
    const void *packed = ring_next(&ring, &length);
    assert_int_equal(record_unpack(packed, length, &record), length);
    assert_int_equal(record.exec.argv.size, sizeof argv);
    assert_memory_equal(record.exec.argv.data, argv, sizeof argv);
    ring_destroy(&ring);
}

TEST(every_truncation_is_refused)
{
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        char packed[PACKED_LIMIT];
        for (size_t length = record_pack(&samples[i], packed); length--;)
            assert_int_equal(unpack_exactly(packed, length), -1);
    }
}

TEST(damaged_and_random_bytes_are_never_read_past_their_end)
{
    for (int round = 0; round < 50000; round++) {
        char packed[PACKED_LIMIT];
        size_t length = record_pack(&samples[random_below(COUNT_OF(samples))], packed);
        for (size_t damage = round % 2 ? 2 : 4 * length; damage; damage--)
            packed[random_below(length)] = (char)random_below(256);
        ssize_t taken = unpack_exactly(packed, length);
        if (taken != -1)
            assert_in_range(taken, 3, length);
    }
}

TEST(huge_counts_and_wrong_shapes_are_refused)
{
    const struct bytes malformed[] = {
        BYTES("\xdd\xff\xff\xff\xff"),                 /* 4 billion items */
        BYTES("\xdc\xff\xff" EXIT_AT_9),               /* 65,535 items */
        BYTES("\x93\x7f\x09\xdd\x0f\xff\xff\xff"),     /* a huge array inside */
        BYTES("\x93\x7f\x09\xdf\x0f\xff\xff\xff"),     /* a huge map inside */
        BYTES("\x93\x01\x09\xc6\xff\xff\xff\xff"),     /* 4 GB of bytes */
        BYTES("\x93\x7f\x09\xc9\xff\xff\xff\xff\x01"), /* 4 GB of an extension */
        BYTES("\x91\x06"),                             /* no time */
        BYTES("\x93" EXIT_AT_9 "\xc4\x01x"),           /* bytes for a pid */
        BYTES("\x93\x01\x09\x07"),                     /* a number for a command */
        BYTES("\x82\x06\x09\x01\x02"),                 /* a map */
    };
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        if (unpack_exactly(malformed[i].data, malformed[i].size) != -1)
            fail_msg("case %zu was accepted", i);
}

TEST(an_unknown_type_is_skipped_whole)
{
    struct record record;
    assert_int_equal(unpack(BYTES("\x94\x7f\x09\xc4\x01x\xc0next"), &record), 7);
    assert_int_equal(record.type, 0);
    assert_int_equal(unpack(BYTES("\x92\xff\x09"), &record), 3);
    assert_int_equal(record.type, 0);
}

TEST(fields_from_a_later_release_are_skipped)
{
    struct record record;
    assert_int_equal(unpack(BYTES("\x97" EXIT_AT_9 "\x02\x03\x01\xa1x\xc3next"), &record), 9);
    assert_int_equal(record.type, RECORD_EXIT);
    assert_int_equal(record.exit.ended_by_us, 1);
}

TEST(fields_that_an_earlier_release_lacked_are_zero)
{
    struct record record = {.exit = {7, 7, 7}};
    assert_int_equal(unpack(BYTES("\x93" EXIT_AT_9 "\x02"), &record), 4);
    assert_int_equal(record.exit.pid, 2);
    assert_int_equal(record.exit.status, 0);
}

TEST(bytes_become_strings)
{
    auto_strings struct strings list = {0};
    bytes_split(BYTES("sh\0\0cut sho"), &list);
    assert_strings(&list, "sh||cut sho");
    assert_new_string(bytes_copy((struct bytes){"abc", 2}), "ab");
    assert_new_string(bytes_copy(bytes_of(NULL)), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_survives_a_round_trip),
        cmocka_unit_test(the_encoding_does_not_change),
        cmocka_unit_test(the_longest_command_line_passes_through_the_smallest_ring),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(damaged_and_random_bytes_are_never_read_past_their_end),
        cmocka_unit_test(huge_counts_and_wrong_shapes_are_refused),
        cmocka_unit_test(an_unknown_type_is_skipped_whole),
        cmocka_unit_test(fields_from_a_later_release_are_skipped),
        cmocka_unit_test(fields_that_an_earlier_release_lacked_are_zero),
        cmocka_unit_test(bytes_become_strings),
    };
    return cmocka_run_group_tests_name("record", tests, NULL, NULL);
}
