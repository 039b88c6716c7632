#include "tests/fuzz/recording.h"

#include "base/clock.h"
#include "shm/recording.h"
#include "tests/unit/unit.h"

#define BYTES(literal) ((struct bytes)TEXT(literal))
#define END_RECORD "\x92\x07\x00"

/* What was read is packed again, end to end, so two readings compare as bytes. */
struct reading {
    struct buffer records;
    size_t count;
    int64_t time; /* of the last */
    bool is_whole;
    struct error error;
};

static void reading_free(struct reading *reading)
{
    buffer_free(&reading->records);
}

#define auto_reading CLEANUP(reading_free)

static struct reading read_file(struct bytes file)
{
    struct reading reading = {0};
    struct playback *playback = play_bytes(file, &reading.error);
    for (struct record record; playback && playback_next(playback, &record); reading.count++) {
        add_record(&reading.records, &record);
        reading.time = record.time;
    }
    reading.is_whole = playback && playback_close(playback, &reading.error) == 0;
    return reading;
}

static struct reading read_stream(struct bytes stream)
{
    auto_buffer struct buffer file = compressed(stream);
    return read_file(buffer_bytes(&file));
}

/* It lasts until the next call. */
static struct bytes noise(size_t size)
{
    static char bytes[RECORD_MEMORY_LIMIT];
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)random_below(256);
    return (struct bytes){bytes, size};
}

/* Records a random run. Returns the file, and adds to `records` what went into it. */
static struct buffer record_randomly(size_t count, size_t largest, struct buffer *records)
{
    struct error error;
    struct recording *recording;
    assert_int_equal(recording_create("run.rec", &recording, &error), 0);
    for (size_t i = 1; i <= count; i++) {
        struct record record = sample_run[random_below(COUNT_OF(sample_run))];
        if (i == count)
            record = (struct record){RECORD_END};
        else if (record.type == RECORD_SYSCALL || record.type == RECORD_END)
            record =
                (struct record){RECORD_SYSCALL, .syscall.memory = noise(random_below(largest))};
        record.time = (int64_t)random_below(1 << 30) * MICROSECOND;
        recording_add(recording, &record);
        add_record(records, &record);
    }
    assert_int_equal(recording_finish(recording, &error), 0);

    struct buffer file = {0};
    auto_close int fd = open("run.rec", O_RDONLY | O_CLOEXEC);
    size_t size = lseek(fd, 0, SEEK_END);
    file.size = pread(fd, buffer_reserve(&file, size), size, 0);
    return file;
}

static void assert_begins_with(const struct buffer *whole, const struct buffer *part)
{
    assert_true(part->size <= whole->size);
    assert_true(!part->size || memcmp(whole->data, part->data, part->size) == 0);
}

TEST(what_is_recorded_is_read_back)
{
    for (int round = 0; round < 10; round++) {
        auto_buffer struct buffer records = {0};
        auto_buffer struct buffer file =
            record_randomly(1 + random_below(100), round % 2 ? 50 : RECORD_MEMORY_LIMIT, &records);
        auto_reading struct reading reading = read_file(buffer_bytes(&file));
        assert_true(reading.is_whole);
        assert_int_equal(reading.records.size, records.size);
        assert_begins_with(&records, &reading.records);
    }
}

TEST(a_torn_file_gives_a_beginning_that_grows_with_it)
{
    auto_buffer struct buffer records = {0};
    auto_buffer struct buffer file = record_randomly(4000, 1000, &records);
    size_t most = 0;
    for (size_t size = 0; size < file.size;
         size +=
         size < 30 || file.size - size < 10 ? 1 : 1 + random_below((file.size - size) / 8)) {
        auto_reading struct reading reading = read_file((struct bytes){file.data, size});
        assert_false(reading.is_whole);
        assert_begins_with(&records, &reading.records);
        assert_true(reading.count >= most);
        most = reading.count;
        auto_free char *where = text_format("is cut off: it ends after record %zu,", most);
        if (most)
            assert_contains(reading.error.message, where);
    }
    assert_int_equal(most, 4000); /* only the checksum was missing */
}

TEST(a_stream_that_is_cut_anywhere_gives_each_whole_record)
{
    auto_buffer struct buffer stream = {0};
    buffer_add(&stream, BYTES(SAMPLE_HEADER));
    for (size_t i = 0; i < COUNT_OF(sample_run); i++) {
        size_t start = stream.size;
        add_record(&stream, &sample_run[i]);
        size_t cut = start + 1 + random_below(stream.size - start - 1);
        auto_reading struct reading reading = read_stream((struct bytes){stream.data, cut});
        assert_int_equal(reading.count, i);
        assert_false(reading.is_whole);
    }
}

TEST(a_changed_bit_is_noticed_or_changes_nothing)
{
    auto_buffer struct buffer records = {0};
    auto_buffer struct buffer file = record_randomly(100, 50, &records);
    for (int round = 0; round < 300; round++) {
        uint8_t *byte = (uint8_t *)file.data + random_below(file.size), bit = 1 << random_below(8);
        *byte ^= bit;
        auto_reading struct reading reading = read_file(buffer_bytes(&file));
        *byte ^= bit;
        if (reading.is_whole)
            assert_begins_with(&reading.records, &records);
        else
            assert_contains(reading.error.message, "/proc/self/fd/");
    }
}

TEST(damage_costs_only_the_blocks_from_there_on)
{
    auto_buffer struct buffer records = {0};
    auto_buffer struct buffer file = record_randomly(10000, 1000, &records);
    memset(file.data + file.size / 2, 0xff, file.size / 2);
    auto_reading struct reading reading = read_file(buffer_bytes(&file));
    assert_in_range(reading.count, 4000, 6000);
    assert_contains(reading.error.message, "is damaged");
}

TEST(each_fault_has_its_message)
{
    const struct {
        struct bytes stream;
        const char *message;
    } cases[] = {
        {TEXT(""), "is not a recording"},
        {TEXT("\x93\xb3shadow-os recording"), "is not a recording"},
        {TEXT("\x93\xb3shadow-os recording\x00\xa6x86_64" END_RECORD), "is not a recording"},
        {TEXT("\x93\xb3shadow-os recording\x03\xa6x86_64" END_RECORD), "format 3, from a newer"},
        {TEXT("\x93\xb3shadow-os recording\x02\xa7riscv64" END_RECORD), "not recorded on x86_64"},
        {TEXT(SAMPLE_HEADER), "cut short: it ends after record 0"},
        {TEXT(SAMPLE_HEADER "\x92\x08\xce\x00\x16\xe3\x60"), "after record 1, 1.500 s into"},
        {TEXT(SAMPLE_HEADER END_RECORD "\xc1"), "is damaged: it ends after record 1"},
        {TEXT(SAMPLE_HEADER "\x93\x12\x00\xc6\xff\xff\xff\xff" END_RECORD), "is damaged"},
        {TEXT(SAMPLE_HEADER "\x92\x07\xd3\x7f\xff\xff\xff\xff\xff\xff\xff"), "is damaged"},
        {TEXT(SAMPLE_HEADER "\x92\x07\xd3\x80\0\0\0\0\0\0\0"), "is damaged"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        auto_reading struct reading reading = read_stream(cases[i].stream);
        assert_false(reading.is_whole);
        assert_contains(reading.error.message, cases[i].message);
    }
}

TEST(a_record_of_any_claimed_size_is_not_held_in_memory)
{
    auto_buffer struct buffer stream = {0};
    buffer_add(&stream, BYTES(SAMPLE_HEADER "\x93\x12\x00\xc6\x7f\xff\xff\xff"));
    while (stream.size < 4 * RING_RECORD_LIMIT)
        buffer_add(&stream, noise(1000));
    auto_reading struct reading reading = read_stream(buffer_bytes(&stream));
    assert_contains(reading.error.message, "is damaged: it ends after record 0");
}

TEST(format_1_has_times_of_its_own_and_format_2_has_differences)
{
#define TWO_RECORDS "\xa6x86_64\x92\x08\xcd\x07\xd0\x92\x07\xcd\x13\x88" /* at 2000 and 5000 */
    auto_reading struct reading first =
        read_stream(BYTES("\x93\xb3shadow-os recording\x01" TWO_RECORDS));
    auto_reading struct reading second =
        read_stream(BYTES("\x93\xb3shadow-os recording\x02" TWO_RECORDS));
    assert_true(first.is_whole && second.is_whole);
    assert_int_equal(first.time, 5000);
    assert_int_equal(second.time, 7000 * MICROSECOND);
}

TEST(unknown_types_and_fields_are_passed_over)
{
    auto_reading struct reading reading = read_stream(
        BYTES(SAMPLE_HEADER "\x94\x7f\x05\x01\xc4\x01x\x95\x08\x01\x02\x03\xc4\x01y" END_RECORD));
    assert_true(reading.is_whole);
    assert_int_equal(reading.count, 3);
    assert_int_equal(reading.time, 6 * MICROSECOND);
}

TEST(hostile_fields_get_a_report_like_any_others)
{
    int judged = 0;
    for (int round = 0; round < 200; round++) {
        auto_buffer struct buffer stream = {0};
        add_damaged_run(&stream, noise(round * 2));
        int verdict = check_stream(buffer_bytes(&stream));
        if (round == 0)
            assert_int_equal(verdict, VERDICT_DANGEROUS);
        judged += verdict >= 0;
    }
    assert_true(judged > 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(what_is_recorded_is_read_back),
        scratch_test(a_torn_file_gives_a_beginning_that_grows_with_it),
        cmocka_unit_test(a_stream_that_is_cut_anywhere_gives_each_whole_record),
        scratch_test(a_changed_bit_is_noticed_or_changes_nothing),
        scratch_test(damage_costs_only_the_blocks_from_there_on),
        cmocka_unit_test(each_fault_has_its_message),
        cmocka_unit_test(a_record_of_any_claimed_size_is_not_held_in_memory),
        cmocka_unit_test(format_1_has_times_of_its_own_and_format_2_has_differences),
        cmocka_unit_test(unknown_types_and_fields_are_passed_over),
        cmocka_unit_test(hostile_fields_get_a_report_like_any_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
