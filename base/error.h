/* Errors gain context on the way up and are reported once, by the process that gives up. Every
 * function that fills one in returns a negative number, so that it can end a `return`. */
#pragma once

#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

/* The exit statuses that are ours and not the program's. */
enum {
    STATUS_TIMEOUT = 124,
    STATUS_FAILED = 125,
    STATUS_NOT_EXECUTABLE = 126,
    STATUS_NOT_FOUND = 127,
    STATUS_SIGNAL_BASE = 128,
    STATUS_POLICY = 159,
};

struct error {
    char message[2048];
};

void error_describe(struct error *error, int number, const char *format, ...) PRINTF_LIKE(3);
void error_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* These are macros so that the compiler and the linter can see that they fail. */
#define error_set(error, ...) (error_describe(error, 0, __VA_ARGS__), -1)
#define error_errno(error, ...) (error_describe(error, errno, __VA_ARGS__), -1)
#define error_code(error, code, ...) (error_describe(error, -(code), __VA_ARGS__), -1)
#define error_wrap(error, ...) (error_prefix(error, __VA_ARGS__), -1)

/* Writes one line to stderr behind the product's name, made safe for a terminal. */
void say(const char *format, ...) PRINTF_LIKE(1);

/* Returns `status`, or STATUS_FAILED if what was printed to stdout did not get there. */
int error_finish_output(int status);

/* Says the error and returns STATUS_FAILED. */
int error_report(const struct error *error);
