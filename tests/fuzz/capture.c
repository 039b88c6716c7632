/* A libFuzzer target for all that the tracer reads from a program: a call's arguments, the memory
 * that they point to, the links on a path, and a #! line. The fuzzer is its own tracee. */
#include <sys/mman.h>
#include <sys/param.h>

#include "tests/fuzz/decode.h"
#include "tests/fuzz/fuzz.h"
#include "tracer/arguments.h"
#include "tracer/written.h"

enum {
    ARENA = 0x10000, /* so low that a few bytes make a pointer into it */
    ARENA_SIZE = 0x2000,
};

/* The input is repeated, so that a string or a list can run into the end. */
static void fill_arena(struct bytes input)
{
    static char *arena;
    if (!arena)
        arena = mmap((void *)ARENA, ARENA_SIZE, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    assert(arena == (void *)ARENA);
    for (size_t at = 0; at < ARENA_SIZE; at += input.size)
        memcpy(arena + at, input.data, MIN(input.size, ARENA_SIZE - at));
}

static int64_t take_argument(struct bytes *input)
{
    uint64_t choice = bytes_take_number(input, 1);
    return choice & 1 ? take_register(input) : ARENA + (int64_t)(choice / 2 * choice % ARENA_SIZE);
}

/* The file "f" holds the input, and the link "l" leads to it as a path. */
static void furnish(struct bytes input)
{
    auto_free char *target = bytes_copy(input);
    put_file("f", input);
    unlink("l");
    assert(symlink(target, "l") == 0 || errno == ENOENT || errno == ENAMETOOLONG);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct procfs procfs;
    static struct arguments arguments = {&procfs};
    static struct capture capture;
    static char written[ARENA_SIZE / 2];
    struct bytes input = {(const char *)data, size};
    struct task_ids ids = {getpid(), getpid(), 2, 2};
    struct syscall_entry entry = {bytes_take_number(&input, 2) % SYSCALL_LIMIT};
    arguments.string_limit = (size_t)1 << bytes_take_number(&input, 1) % 17;
    int64_t result = take_register(&input);
    for (int i = 0; i < SYSCALL_ARGS; i++)
        entry.args[i] = take_argument(&input);
    if (!input.size)
        return 0;
    enter_scratch();
    if (!procfs.root)
        procfs.root = directory_open(AT_FDCWD, ".");
    fill_arena(input);
    if (syscall_opens(entry.number) || syscall_executes(entry.number))
        furnish(input);

    struct record_syscall *call = &capture.record.syscall;
    capture.memory.size = 0;
    capture_entry(&capture, &procfs, &ids, &entry, true);
    arguments_copy_entry(&arguments, &capture, &ids);
    capture_result(&capture, &procfs, &ids, result);
    arguments_copy_exit(&arguments, &capture, &ids);
    assert(capture.used <= sizeof capture.storage && capture.memory.size <= RECORD_MEMORY_LIMIT);
    assert(written_copy(ids.tid, entry.number, entry.args, written, sizeof written) <=
           sizeof written);

    call->memory = buffer_bytes(&capture.memory);
    struct decode_style style = {TARGETS_ALL, false, arguments.string_limit};
    check_text(call, style);
    check_json(call, style);
    return 0;
}
