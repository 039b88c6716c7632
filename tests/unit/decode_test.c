#include "tests/unit/unit.h"

#include <netinet/in.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "shm/shapes.h"
#include "tests/fuzz/decode.h"
#include "tracer/arguments.h"

#define BYTES(text) ((struct bytes){text, sizeof(text) - 1})

static const struct decode_style usual = {TARGETS_ALL, false, 32};

static char *line_of(const struct record_syscall *call, const struct decode_style *style)
{
    struct buffer out = {0};
    decode_call(&out, call, PART_WHOLE, style);
    buffer_add(&out, bytes_of(" = "));
    decode_result(&out, call, style);
    return out.data;
}

#define assert_line(expected, ...)                                                                 \
    assert_new_string(line_of(&(struct record_syscall){.number = __VA_ARGS__}, &usual), expected)

/* Traces calls of this very process, with no ptrace. */
struct self {
    struct procfs procfs;
    struct arguments arguments;
    struct capture capture;
};

static int open_self(void **state)
{
    struct self *self = *state = allocate(sizeof *self);
    procfs_open(&self->procfs, getpid());
    self->arguments = (struct arguments){&self->procfs, usual.string_limit, true};
    return 0;
}

static int close_self(void **state)
{
    auto_free struct self *self = *state;
    procfs_close(&self->procfs);
    buffer_free(&self->capture.memory);
    return 0;
}

static const struct record_syscall *trace(struct self *self, struct syscall_entry entry)
{
    struct task_ids ids = {getpid(), getpid(), getpid(), getpid()};
    self->capture.memory.size = 0;
    capture_entry(&self->capture, &self->procfs, &ids, &entry, true);
    arguments_copy_entry(&self->arguments, &self->capture, &ids);
    long result = syscall(entry.number, entry.args[0], entry.args[1], entry.args[2], entry.args[3]);
    capture_result(&self->capture, &self->procfs, &ids, result < 0 ? -errno : result);
    arguments_copy_exit(&self->arguments, &self->capture, &ids);
    self->capture.record.syscall.memory = buffer_bytes(&self->capture.memory);
    return &self->capture.record.syscall;
}

#define TRACE(number, ...) trace(*state, (struct syscall_entry){number, {__VA_ARGS__}})

static void assert_leads_to(void **state, int fd, const char *part)
{
    auto_free char *line = line_of(TRACE(SYS_fcntl, fd, F_GETFD), &usual);
    assert_contains(line, part);
}

TEST(a_record_without_memory_shows_what_it_has)
{
    struct sockaddr_in address = {AF_INET, htons(80), {htonl(INADDR_LOOPBACK)}};
    struct bytes data = {(const char *)&address, sizeof address};
    assert_line("openat(AT_FDCWD, \"/real\", O_RDONLY) = 3</real>", SYS_openat, {AT_FDCWD, 8}, 3,
                .opened = BYTES("/real"));
    assert_line("unlinkat(4</base>, \"name\", 0) = 0", SYS_unlinkat, {4, 8},
                .paths = {{BYTES("name"), BYTES("/base")}});
    assert_line("sendmsg(3, {msg_name={sa_family=AF_INET, sin_port=htons(80), "
                "sin_addr=inet_addr(\"127.0.0.1\")}, ...}, 0) = 0",
                SYS_sendmsg, {3, 8}, .data = data);
    assert_line("read(3, 0x1000, 9) = 9", SYS_read, {3, 4096, 9}, 9);
}

TEST(results_that_are_no_plain_success)
{
    assert_line("pause() = ?", SYS_pause, .flags = SYSCALL_UNFINISHED);
    assert_line("pause() = ? ERESTARTSYS (To be restarted if SA_RESTART is set)", SYS_pause,
                .result = -ERESTARTSYS);
    assert_line("pause() = -1 (errno 600)", SYS_pause, .result = -600);
    assert_line("brk(NULL) = 0xfffffffffffff000", SYS_brk, .result = -4096);
    assert_line("syscall_0x1(0x1, 0, 0, 0, 0, 0) = 0", 1, {1}, .flags = SYSCALL_FOREIGN);
}

TEST(a_call_that_blocks_is_shown_up_to_its_first_output)
{
    auto_buffer struct buffer out = {0};
    decode_call(&out, &(struct record_syscall){.number = SYS_read, {3, 8, 9}}, PART_ENTRY, &usual);
    assert_string_equal(out.data, "read(3");
}

TEST(a_path_is_touched_by_name_or_by_descriptor)
{
    struct strings paths = {WORDS("/dev/null"), 1};
    struct record_syscall call = {.paths = {{BYTES("../dev/./null"), BYTES("/etc")}}};
    assert_true(decode_touches(&call, &paths));
    call.paths[0].base = BYTES("/etc/ssl");
    assert_false(decode_touches(&call, &paths));
    auto_close int fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
    assert_true(decode_touches(TRACE(SYS_fsync, fd), &paths));
}

TEST(a_remembered_target_follows_its_descriptor)
{
    char path[] = "/tmp/shadow-os-unit.XXXXXX";
    auto_close int file = mkstemp(path);
    int fd = (int)TRACE(SYS_open, (int64_t) "/dev/null", O_RDONLY)->result;
    assert_leads_to(state, fd, "</dev/null>");
    TRACE(SYS_dup2, file, fd);
    assert_leads_to(state, fd, strrchr(path, '/'));
    TRACE(SYS_unlink, (int64_t)path);
    assert_leads_to(state, fd, ">(deleted)");
    TRACE(SYS_close, fd);
    auto_free char *bare = text_format("(%d, ", fd);
    assert_leads_to(state, fd, bare);
}

TEST(the_copies_stay_within_their_limit)
{
    static char large[1 << 16];
    struct self *self = *state;
    struct iovec parts[8];
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        parts[i] = (struct iovec){memset(large, 'x', sizeof large), sizeof large};
    self->arguments.string_limit = sizeof large;
    const struct record_syscall *call = TRACE(SYS_writev, -1, (int64_t)parts, COUNT_OF(parts));
    assert_int_equal(call->memory.size, RECORD_MEMORY_LIMIT);
    auto_free char *line = line_of(call, &(struct decode_style){.string_limit = sizeof large});
    assert_contains(line, "x\"..., iov_len=65536}, {iov_base=0x");
    assert_new_string(line_of(call, &(struct decode_style){.string_limit = 1}),
                      "writev(-1, [{iov_base=\"x\"..., iov_len=65536}, ...], 8) = -1 EBADF (Bad "
                      "file descriptor)");
}

TEST(json_strings_are_escaped_as_in_reports)
{
    static const char *const pieces[] = {"\\",
                                         "x",
                                         "4",
                                         "\"",
                                         "\n",
                                         "\1",
                                         "\177",
                                         "\xc3",
                                         "\xa9",
                                         "\xed\xa0\x80",
                                         "\xf0\x9f\x98\x80",
                                         "\xc0\x80",
                                         "\xf4\x90\x80\x80"};
    for (int round = 0; round < 5000; round++) {
        char path[24];
        random_text(path, sizeof path, pieces, COUNT_OF(pieces));
        struct record_syscall call = {.number = SYS_chdir, {8}, .paths = {{bytes_of(path)}}};
        auto_buffer struct buffer out = {0};
        buffer_add(&out, bytes_of("{"));
        decode_call_as_json(&out, &call, &usual);
        buffer_add(&out, bytes_of("}"));
        auto_json json_t *object = json_loads(out.data, 0, NULL), *expected = json_from_bytes(path);
        assert_true(json_equal(json_array_get(json_object_get(object, "args"), 0), expected));
    }
}

TEST(a_count_comes_from_an_argument_that_is_there)
{
    for (int number = 0; number < SYSCALL_LIMIT; number++) {
        const uint8_t *kinds = syscall_table[number].args;
        for (int i = 0; i < SYSCALL_ARGS; i++) {
            enum shape_count count = shapes[kinds[i]].count;
            if (count == COUNT_NEXT || count == COUNT_RESULT_WITHIN_NEXT ||
                count == COUNT_BEHIND_NEXT)
                assert_true(i + 1 < SYSCALL_ARGS && kinds[i + 1] != ARG_NONE);
            if (count == COUNT_PREVIOUS || count == COUNT_RESULT_WITHIN_PREVIOUS)
                assert_true(i > 0);
        }
    }
}

TEST(any_record_gives_printable_text_and_sound_json)
{
    for (int round = 0; round < 30000; round++) {
        char input[2048];
        size_t size = random_below(sizeof input), range = round % 2 ? 256 : 20;
        for (size_t i = 0; i < size; i++)
            input[i] = (char)random_below(i < 3 ? 256 : range);
        check_decoding((struct bytes){input, size});
    }
}

#define self_test(name) cmocka_unit_test_setup_teardown(name, open_self, close_self)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_record_without_memory_shows_what_it_has),
        cmocka_unit_test(results_that_are_no_plain_success),
        cmocka_unit_test(a_call_that_blocks_is_shown_up_to_its_first_output),
        self_test(a_path_is_touched_by_name_or_by_descriptor),
        self_test(a_remembered_target_follows_its_descriptor),
        self_test(the_copies_stay_within_their_limit),
        cmocka_unit_test(json_strings_are_escaped_as_in_reports),
        cmocka_unit_test(a_count_comes_from_an_argument_that_is_there),
        cmocka_unit_test(any_record_gives_printable_text_and_sound_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
