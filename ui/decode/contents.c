#include "ui/decode/contents.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/openat2.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/time.h>

#include "shm/shapes.h"
#include "ui/decode/addresses.h"
#include "ui/decode/layouts.h"
#include "ui/decode/names.h"
#include "ui/decode/numbers.h"
#include "ui/decode/signals.h"

enum {
    SA_HAS_RESTORER = 0x4000000,
};

static void load(void *object, size_t size, struct bytes bytes)
{
    memset(object, 0, size);
    if (bytes.size)
        memcpy(object, bytes.data, MIN(size, bytes.size));
}

static uint64_t load_number(struct bytes bytes)
{
    uint64_t number;
    load(&number, sizeof number, bytes);
    return number;
}

/* A member beyond the end is one that this call does not use, such as l_pid in setting a lock. */
static void show_members(struct emitter *emitter, const struct member *member, struct bytes bytes)
{
    enum group outer = emit_open(emitter, GROUP_STRUCTURE);
    for (; member->name && member->offset + member->size <= bytes.size; member++) {
        if (member->kind == ARG_NONE) {
            emit_omission(emitter);
            continue;
        }
        emit_key(emitter, member->name);
        contents_show(emitter, member->kind,
                      (struct bytes){bytes.data + member->offset, member->size});
    }
    emit_close(emitter, outer);
}

static void show_numbers(struct emitter *emitter, enum syscall_arg kind, size_t size,
                         struct bytes bytes)
{
    enum group outer = emit_open(emitter, GROUP_LIST);
    while (bytes.size)
        numbers_show(emitter, kind, load_number(bytes_take(&bytes, size)));
    emit_close(emitter, outer);
}

static void show_loads(struct emitter *emitter, struct bytes bytes)
{
    show_numbers(emitter, ARG_SIZE, sizeof(long), bytes);
}

static void show_filesystem_id(struct emitter *emitter, struct bytes bytes)
{
    enum group outer = emit_open(emitter, GROUP_STRUCTURE);
    emit_key(emitter, "val");
    show_numbers(emitter, ARG_HEX, sizeof(int), bytes);
    emit_close(emitter, outer);
}

static void show_text(struct emitter *emitter, struct bytes bytes)
{
    emit_string(emitter, bytes_take(&bytes, strnlen(bytes.data, bytes.size)), false, QUOTE_TEXT);
}

static void show_stat(struct emitter *emitter, struct bytes bytes)
{
    struct stat status;
    load(&status, sizeof status, bytes);
    enum group outer = emit_open(emitter, GROUP_STRUCTURE);
    numbers_show_member(emitter, "st_mode", ARG_FILE_MODE, status.st_mode);
    if (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode))
        numbers_show_member(emitter, "st_rdev", ARG_DEVICE, status.st_rdev);
    else
        numbers_show_member(emitter, "st_size", ARG_SIZE, status.st_size);
    emit_omission(emitter);
    emit_close(emitter, outer);
}

static void show_open_how(struct emitter *emitter, struct bytes bytes)
{
    struct open_how how;
    load(&how, sizeof how, bytes);
    enum group outer = emit_open(emitter, GROUP_STRUCTURE);
    numbers_show_member(emitter, "flags", ARG_OPEN_FLAGS, how.flags);
    if (how.mode || (how.flags & O_CREAT) || (how.flags & O_TMPFILE) == O_TMPFILE)
        numbers_show_member(emitter, "mode", ARG_MODE, how.mode);
    numbers_show_member(emitter, "resolve", ARG_RESOLVE_FLAGS, how.resolve);
    emit_close(emitter, outer);
}

static void show_sigaction(struct emitter *emitter, struct bytes bytes)
{
    struct kernel_sigaction action;
    load(&action, sizeof action, bytes);
    enum group outer = emit_open(emitter, GROUP_STRUCTURE);
    numbers_show_member(emitter, "sa_handler", ARG_HANDLER, action.sa_action);
    numbers_show_member(emitter, "sa_mask", ARG_SIGSET, action.sa_mask);
    /* The C library widens an int into this, so SA_RESETHAND sets the upper half. */
    emit_key(emitter, "sa_flags");
    names_show(emitter, ARG_ACTION_FLAGS, action.sa_flags);
    if (action.sa_flags & SA_HAS_RESTORER)
        numbers_show_member(emitter, "sa_restorer", ARG_POINTER, action.sa_restorer);
    emit_close(emitter, outer);
}

static void show_sigset(struct emitter *emitter, struct bytes bytes)
{
    signals_show_set(emitter, load_number(bytes));
}

static void show_signal_frame(struct emitter *emitter, struct bytes bytes)
{
    enum group outer = emit_open(emitter, GROUP_STRUCTURE);
    numbers_show_member(emitter, "mask", ARG_SIGSET, load_number(bytes));
    emit_close(emitter, outer);
}

static void show_cpu_set(struct emitter *emitter, struct bytes bytes)
{
    enum group outer = emit_open(emitter, GROUP_SET);
    for (size_t cpu = 0; cpu < bytes.size * NBBY; cpu++)
        if (isset((const uint8_t *)bytes.data, cpu))
            emit_unsigned(emitter, cpu);
    emit_close(emitter, outer);
}

static void show_capability_set(struct emitter *emitter, const char *key, uint64_t low,
                                uint64_t high)
{
    emit_key(emitter, key);
    enum group outer = emit_open(emitter, GROUP_FLAGS);
    for (uint64_t set = high << 32 | low; set; set &= set - 1) {
        emit_prefix(emitter, "1<<");
        names_show(emitter, ARG_CAPABILITY, __builtin_ctzll(set));
    }
    emit_close(emitter, outer);
}

static void show_capabilities(struct emitter *emitter, struct bytes bytes)
{
    struct __user_cap_data_struct halves[2];
    load(halves, sizeof halves, bytes);
    enum group outer = emit_open(emitter, GROUP_STRUCTURE);
    show_capability_set(emitter, "effective", halves[0].effective, halves[1].effective);
    show_capability_set(emitter, "permitted", halves[0].permitted, halves[1].permitted);
    show_capability_set(emitter, "inheritable", halves[0].inheritable, halves[1].inheritable);
    emit_close(emitter, outer);
}

static void show_file_timespec(struct emitter *emitter, struct bytes bytes)
{
    struct timespec time;
    load(&time, sizeof time, bytes);
    if (time.tv_nsec == UTIME_NOW || time.tv_nsec == UTIME_OMIT) {
        emit_name(emitter, time.tv_nsec == UTIME_NOW ? "UTIME_NOW" : "UTIME_OMIT");
        return;
    }
    contents_show(emitter, ARG_TIMESPEC, bytes);
    numbers_put_date(emitter, " /* ", " */", time.tv_sec, time.tv_nsec, 9);
}

static void show_file_timeval(struct emitter *emitter, struct bytes bytes)
{
    struct timeval time;
    load(&time, sizeof time, bytes);
    contents_show(emitter, ARG_TIMEVAL, bytes);
    numbers_put_date(emitter, " /* ", " */", time.tv_sec, time.tv_usec, 6);
}

static void (*const formats[ARG_KIND_LIMIT])(struct emitter *, struct bytes) = {
    [ARG_CAPABILITIES] = show_capabilities,
    [ARG_CPU_SET] = show_cpu_set,
    [ARG_FILESYSTEM_ID] = show_filesystem_id,
    [ARG_LOADS] = show_loads,
    [ARG_OPEN_HOW] = show_open_how,
    [ARG_SIGACTION] = show_sigaction,
    [ARG_SIGINFO] = signals_show_info,
    [ARG_SIGNAL_FRAME] = show_signal_frame,
    [ARG_SIGSET] = show_sigset,
    [ARG_SOCKADDR] = addresses_show,
    [ARG_STAT_OUT] = show_stat,
    [ARG_TEXT] = show_text,
    [ARG_TIMESPEC_PAIR] = show_file_timespec,
    [ARG_TIMEVAL_PAIR] = show_file_timeval,
};

bool contents_are_number(enum syscall_arg kind)
{
    return !formats[kind] && !layouts[kind];
}

void contents_show(struct emitter *emitter, enum syscall_arg kind, struct bytes bytes)
{
    if (formats[kind])
        formats[kind](emitter, bytes);
    else if (layouts[kind])
        show_members(emitter, layouts[kind], bytes);
    else
        numbers_show(emitter, kind, load_number(bytes));
}
