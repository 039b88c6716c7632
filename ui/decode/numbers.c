#include "ui/decode/numbers.h"

#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>
#include <time.h>

#include "ui/decode/names.h"
#include "ui/decode/signals.h"

static void show_int(struct emitter *emitter, uint64_t value)
{
    emit_signed(emitter, (int32_t)value);
}

static void show_unsigned(struct emitter *emitter, uint64_t value)
{
    emit_unsigned(emitter, (uint32_t)value);
}

static void show_long(struct emitter *emitter, uint64_t value)
{
    emit_signed(emitter, (int64_t)value);
}

static void show_owner(struct emitter *emitter, uint64_t value)
{
    emit_signed(emitter, (int32_t)value == -1 ? -1 : (int64_t)(uint32_t)value);
}

static void show_mode(struct emitter *emitter, uint64_t value)
{
    emit_octal(emitter, (uint16_t)value);
}

static void show_file_mode(struct emitter *emitter, uint64_t value)
{
    enum group outer = emit_open(emitter, GROUP_FLAGS);
    names_add_flags(emitter, ARG_FILE_TYPE, (uint16_t)value & ~ACCESSPERMS);
    emit_octal(emitter, value & ACCESSPERMS);
    emit_close(emitter, outer);
}

static void show_device(struct emitter *emitter, uint64_t value)
{
    emit_prefix(emitter, "makedev(");
    enum group outer = emit_open(emitter, GROUP_ARGUMENTS);
    emit_hex(emitter, major(value));
    emit_hex(emitter, minor(value));
    emit_close(emitter, outer);
    put_decoration(emitter, ")");
}

static void show_limit(struct emitter *emitter, uint64_t value)
{
    bool is_round = !emitter->is_json && value > 1024 && value % 1024 == 0;
    if (value == UINT64_MAX)
        emit_name(emitter, "RLIM64_INFINITY");
    else
        emit_unsigned(emitter, is_round ? value / 1024 : value);
    if (is_round)
        put(emitter, "*1024");
}

/* The kernel gives user space 100 ticks a second, whatever its own rate. */
static void show_ticks(struct emitter *emitter, uint64_t value)
{
    emit_unsigned(emitter, value);
    if (!value || emitter->is_json)
        return;
    put(emitter, " /* ");
    put_unsigned(emitter, value / 100);
    put(emitter, ".");
    put_padded(emitter, value % 100, 10, 2);
    put(emitter, " s */");
}

void numbers_put_date(struct emitter *emitter, const char *before, const char *after,
                      int64_t seconds, uint64_t fraction, int width)
{
    struct tm date;
    char text[64];
    if (emitter->is_json || (!seconds && !fraction) || !localtime_r(&seconds, &date))
        return;
    put(emitter, before);
    put_bytes(emitter, text, strftime(text, sizeof text, "%FT%T", &date));
    if (fraction) {
        put(emitter, ".");
        put_padded(emitter, fraction, 10, width);
    }
    put_bytes(emitter, text, strftime(text, sizeof text, "%z", &date));
    put(emitter, after);
}

static void show_time(struct emitter *emitter, uint64_t value)
{
    show_long(emitter, value);
    numbers_put_date(emitter, " /* ", " */", (int64_t)value, 0, 0);
}

static void show_map_flags(struct emitter *emitter, uint64_t value)
{
    uint32_t page_shift = (uint32_t)value >> MAP_HUGE_SHIFT;
    enum group outer = emit_open(emitter, GROUP_FLAGS);
    names_add_flags(emitter, ARG_MAP_FLAGS, value & ((1 << MAP_HUGE_SHIFT) - 1));
    if (page_shift) {
        emit_word(emitter);
        put_unsigned(emitter, page_shift);
        put(emitter, "<<MAP_HUGE_SHIFT");
        emit_word_end(emitter);
    }
    emit_close(emitter, outer);
}

static void show_futex_operation(struct emitter *emitter, uint64_t value)
{
    static const char *const changes[8] = {"SET", "ADD", "OR", "ANDN", "XOR"};
    static const char *const comparisons[16] = {"EQ", "NE", "LT", "LE", "GT", "GE"};
    const char *change = changes[value >> 28 & 7], *comparison = comparisons[value >> 24 & 15];
    if (!change || !comparison) {
        emit_hex(emitter, (uint32_t)value);
        return;
    }
    emit_word(emitter);
    put(emitter, value >> 28 & FUTEX_OP_OPARG_SHIFT ? "FUTEX_OP_OPARG_SHIFT<<28|" : "");
    put(emitter, "FUTEX_OP_");
    put(emitter, change);
    put(emitter, "<<28|");
    put_hex(emitter, value >> 12 & 0xfff);
    put(emitter, "<<12|FUTEX_OP_CMP_");
    put(emitter, comparison);
    put(emitter, "<<24|");
    put_hex(emitter, value & 0xfff);
    emit_word_end(emitter);
}

static void begin_wait_status(struct emitter *emitter, const char *text, const char *key)
{
    if (emitter->is_json)
        emit_key(emitter, key);
    else
        emit_prefix(emitter, text);
}

static void show_wait_status(struct emitter *emitter, uint64_t value)
{
    int status = (int)value;
    enum group outer = emit_open(emitter, GROUP_STRUCTURE);
    if (WIFEXITED(status)) {
        begin_wait_status(emitter, "WIFEXITED(s) && WEXITSTATUS(s) == ", "exited");
        emit_signed(emitter, WEXITSTATUS(status));
    } else if (WIFSTOPPED(status)) {
        begin_wait_status(emitter, "WIFSTOPPED(s) && WSTOPSIG(s) == ", "stopped");
        signals_show_number(emitter, WSTOPSIG(status));
    } else if (WIFSIGNALED(status)) {
        begin_wait_status(emitter, "WIFSIGNALED(s) && WTERMSIG(s) == ", "killed");
        signals_show_number(emitter, WTERMSIG(status));
        put_decoration(emitter, WCOREDUMP(status) ? " && WCOREDUMP(s)" : "");
    } else {
        put(emitter, emitter->is_json ? "\"continued\":true" : "WIFCONTINUED(s)");
    }
    emit_close(emitter, outer);
}

static void (*const formats[ARG_KIND_LIMIT])(struct emitter *, uint64_t) = {
    [ARG_INT] = show_int,
    [ARG_PID] = show_int,
    [ARG_UNSIGNED] = show_unsigned,
    [ARG_LONG] = show_long,
    [ARG_SIZE] = emit_unsigned,
    [ARG_HEX] = emit_hex,
    [ARG_OWNER] = show_owner,
    [ARG_MODE] = show_mode,
    [ARG_FILE_MODE] = show_file_mode,
    [ARG_DEVICE] = show_device,
    [ARG_SIGNAL] = signals_show_number,
    [ARG_SIGSET] = signals_show_set,
    [ARG_LIMIT] = show_limit,
    [ARG_TICKS] = show_ticks,
    [ARG_TIME] = show_time,
    [ARG_MAP_FLAGS] = show_map_flags,
    [ARG_FUTEX_OPERATION] = show_futex_operation,
    [ARG_WAIT_STATUS] = show_wait_status,
};

/* These have names for a few values, and the rest are as ordinary. */
static bool is_hex_unless_named(enum syscall_arg kind)
{
    return kind == ARG_HANDLER || kind == ARG_FILESYSTEM || kind == ARG_FUTEX_BITSET;
}

void numbers_show(struct emitter *emitter, enum syscall_arg kind, uint64_t value)
{
    uint64_t named = kind == ARG_HANDLER || kind == ARG_CLONE_FLAGS ? value : (uint32_t)value;
    if (formats[kind])
        formats[kind](emitter, value);
    else if (!names_of_kinds[kind].items)
        emit_address(emitter, value);
    else if (is_hex_unless_named(kind) && !names_find(kind, named))
        emit_hex(emitter, named);
    else
        names_show(emitter, kind, named);
}

void numbers_show_member(struct emitter *emitter, const char *key, enum syscall_arg kind,
                         uint64_t value)
{
    emit_key(emitter, key);
    numbers_show(emitter, kind, value);
}
