#include "ui/trace/printer.h"

#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <termios.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"

enum {
    RESULT_COLUMN = 40,
    BATCH = 256 << 10,
};

int printer_open(struct printer *printer, const struct options *options, int fd,
                 struct error *error)
{
    *printer = (struct printer){options, .fd = fd};
    if (tracing_read(&printer->tracing, options, error) < 0)
        return -1;
    if (options->output && strchr("|!", options->output[0]))
        return error_set(error,
                         "-o takes a file, and starts no command; use -o - or -o >(COMMAND)");
    if (options->output && !text_equal(options->output, "-") &&
        (printer->fd = file_create_private(options->output)) < 0)
        return error_code(error, printer->fd, "cannot write the trace %s", options->output);
    if (options->output && text_equal(options->output, "-"))
        printer->fd = STDOUT_FILENO;
    const char *path, *no_colour = getenv("NO_COLOR");
    for (size_t i = 0; (path = options_find(options, "path", i)); i++) {
        strings_take(&printer->paths, must(path_absolute(path)));
        path_add_real(&printer->paths, path);
    }
    printer->clock_detail = (int)options_count(options, "timestamps");
    printer->is_terminal = isatty(printer->fd);
    printer->style = (struct decode_style){options->no_targets    ? TARGETS_NONE
                                           : options->all_targets ? TARGETS_ALL
                                                                  : TARGETS_OF_ARGUMENTS,
                                           printer->is_terminal && !options->json &&
                                               !(no_colour && no_colour[0]),
                                           printer->tracing.string_limit};
    return 0;
}

static void write_out(struct printer *printer, struct bytes bytes)
{
    while (bytes.size && !printer->failure) {
        ssize_t written = write(printer->fd, bytes.data, bytes.size);
        if (written >= 0)
            bytes_take(&bytes, written);
        else if (errno == EAGAIN) /* the program shares it, and may have made it so */
            poll(&(struct pollfd){printer->fd, POLLOUT}, 1, -1);
        else if (errno != EINTR)
            printer->failure = -errno;
    }
}

/* While the program has the terminal, that is raw, and does not return the carriage by itself. */
void printer_flush(struct printer *printer)
{
    struct termios modes;
    struct bytes rest = buffer_bytes(&printer->out);
    bool is_raw = rest.size && printer->is_terminal && tcgetattr(printer->fd, &modes) == 0 &&
                  !(modes.c_oflag & OPOST);
    auto_buffer struct buffer cooked = {0};
    for (const char *end; is_raw && (end = memchr(rest.data, '\n', rest.size));
         bytes_take(&rest, 1)) {
        buffer_add(&cooked, bytes_take(&rest, end - rest.data));
        buffer_add(&cooked, bytes_of("\r\n"));
    }
    write_out(printer, buffer_bytes(&cooked));
    write_out(printer, rest);
    printer->out.size = 0;
}

static void put(struct printer *printer, const char *text)
{
    buffer_add(&printer->out, bytes_of(text));
}

static void pad(struct printer *printer, size_t column, size_t wanted)
{
    size_t spaces = column < wanted ? wanted - column : 0;
    memset(buffer_reserve(&printer->out, spaces), ' ', spaces);
    printer->out.size += spaces;
}

/* Returns how many digits. */
static size_t put_number(struct printer *printer, uint64_t number, size_t width, char filler)
{
    char digits[24], *end = digits + sizeof digits, *at = end;
    do
        *--at = (char)('0' + number % 10);
    while (number /= 10);
    while ((size_t)(end - at) < width)
        *--at = filler;
    buffer_add(&printer->out, (struct bytes){at, end - at});
    return end - at;
}

static void put_seconds(struct printer *printer, uint64_t microseconds)
{
    put_number(printer, microseconds / 1000000, 0, ' ');
    put(printer, ".");
    put_number(printer, microseconds % 1000000, 6, '0');
}

static uint64_t wall_microseconds(const struct printer *printer, const struct record *record)
{
    return ((uint64_t)printer->origin + record->time) / MICROSECOND;
}

static void put_clock(struct printer *printer, uint64_t microseconds)
{
    static time_t known_second = -1;
    static char text[16];
    time_t second = (time_t)(microseconds / 1000000);
    if (second != known_second)
        strftime(text, sizeof text, "%T", localtime_r(&second, &(struct tm){0}));
    known_second = second;
    if (printer->clock_detail > 2)
        put_seconds(printer, microseconds);
    else
        put(printer, text);
    if (printer->clock_detail == 2) {
        put(printer, ".");
        put_number(printer, microseconds % 1000000, 6, '0');
    }
    put(printer, " ");
}

static void break_line(struct printer *printer, const char *remark)
{
    if (printer->open_line)
        put(printer, remark);
    printer->open_line = 0;
}

static void begin_line(struct printer *printer, const struct record *record, int64_t tid)
{
    break_line(printer, " <unfinished ...>\n");
    size_t start = printer->out.size;
    if (printer->options->output) {
        pad(printer, put_number(printer, tid, 0, ' '), 5);
        put(printer, " ");
    } else if (printer->threads > 1) {
        put(printer, "[pid ");
        put_number(printer, tid, 5, ' ');
        put(printer, "] ");
    }
    if (printer->clock_detail)
        put_clock(printer, wall_microseconds(printer, record));
    printer->column = printer->out.size - start;
}

static struct map_entry *find_blocked(struct printer *printer, int64_t tid, bool adds)
{
    auto_free char *key = adds || printer->blocked.count ? text_format("%" PRId64, tid) : NULL;
    return !key ? NULL : adds ? map_add(&printer->blocked, key) : map_find(&printer->blocked, key);
}

static void print_entry(struct printer *printer, const struct record *record)
{
    begin_line(printer, record, record->syscall.tid);
    printer->column += decode_call(&printer->out, &record->syscall, PART_ENTRY, &printer->style);
    printer->open_line = record->syscall.tid;
    find_blocked(printer, record->syscall.tid, true);
}

static void print_call(struct printer *printer, const struct record *record)
{
    const struct record_syscall *call = &record->syscall;
    const struct map_entry *blocked = find_blocked(printer, call->tid, false);
    if (!blocked || printer->open_line != call->tid)
        begin_line(printer, record, call->tid);
    if (blocked && !printer->open_line) {
        auto_free char *remark = text_format("<... %s resumed>", syscall_name(call->number).text);
        put(printer, remark);
        printer->column += strlen(remark);
    }
    printer->column +=
        decode_call(&printer->out, call, blocked ? PART_REST : PART_WHOLE, &printer->style);
    printer->open_line = 0;
    if (blocked)
        map_remove(&printer->blocked, blocked->key);
    pad(printer, printer->column, RESULT_COLUMN - 1);
    put(printer, " = ");
    decode_result(&printer->out, call, &printer->style);
    if (printer->options->durations && !(call->flags & SYSCALL_UNFINISHED)) {
        put(printer, " <");
        put_seconds(printer, call->duration);
        put(printer, ">");
    }
    put(printer, "\n");
}

static void print_object(struct printer *printer, const struct record *record)
{
    put(printer, "{\"time\":");
    put_seconds(printer, wall_microseconds(printer, record));
    put(printer, ",\"duration\":");
    put_seconds(printer, record->syscall.duration);
    put(printer, ",\"pid\":");
    put_number(printer, record->syscall.pid, 0, ' ');
    put(printer, ",\"tid\":");
    put_number(printer, record->syscall.tid, 0, ' ');
    put(printer, ",");
    decode_call_as_json(&printer->out, &record->syscall, &printer->style);
    put(printer, "}\n");
}

static bool is_wanted(const struct printer *printer, const struct record_syscall *call)
{
    return tracing_chooses(&printer->tracing, call->flags & SYSCALL_FOREIGN ? -1 : call->number) &&
           (!printer->options->failed || record_has_failed(call)) &&
           (!printer->paths.count || decode_touches(call, &printer->paths));
}

static void print_event(struct printer *printer, const struct record *record)
{
    if (record->type == RECORD_ENTRY && is_wanted(printer, &record->syscall)) {
        print_entry(printer, record);
    } else if (record->type == RECORD_SIGNAL) {
        begin_line(printer, record, record->signal.tid);
        decode_signal(&printer->out, &record->signal, &printer->style);
        put(printer, "\n");
    } else if (record->type == RECORD_THREAD && record->thread.has_ended) {
        begin_line(printer, record, record->thread.tid);
        decode_exit(&printer->out, (int)record->thread.status, &printer->style);
        put(printer, "\n");
    }
}

void printer_take(struct printer *printer, const struct record *record)
{
    const struct options *options = printer->options;
    if (record->type == RECORD_START)
        printer->origin = record->start.wall_time;
    if (record->type != RECORD_SYSCALL) {
        if (!options->json && !options->counts)
            print_event(printer, record);
        if (record->type == RECORD_THREAD)
            printer->threads += record->thread.has_ended ? -(printer->threads > 0) : 1;
    } else if (is_wanted(printer, &record->syscall)) {
        if (options->counts)
            counts_add(&printer->counts, &record->syscall);
        else
            (options->json ? print_object : print_call)(printer, record);
    }
    if (printer->out.size >= BATCH)
        printer_flush(printer);
}

void printer_conclude(struct printer *printer)
{
    break_line(printer, " <detached ...>\n");
    if (printer->options->counts)
        counts_print(&printer->counts, printer->options->json, &printer->out);
    printer_flush(printer);
}

int printer_close(struct printer *printer, struct error *error)
{
    buffer_free(&printer->out);
    strings_free(&printer->paths);
    map_free(&printer->blocked);
    if (printer->fd > STDERR_FILENO && close(printer->fd) < 0 && !printer->failure)
        printer->failure = -errno;
    return printer->failure ? error_code(error, printer->failure, "cannot write the trace") : 0;
}
