#include "base/error.h"

#include <bsd/string.h>
#include <stdarg.h>
#include <termios.h>

#include "base/cleanup.h"
#include "base/escape.h"
#include "base/memory.h"

void error_describe(struct error *error, int number, const char *format, ...)
{
    enum {
        CAUSE_ROOM = 64, /* which a long path must not take */
    };
    int saved = errno;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message - CAUSE_ROOM, format, arguments);
    va_end(arguments);
    if (number) {
        strlcat(error->message, ": ", sizeof error->message);
        strlcat(error->message, strerror(number), sizeof error->message);
    }
    errno = saved;
}

void error_prefix(struct error *error, const char *format, ...)
{
    struct error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    strlcat(error->message, ": ", sizeof error->message);
    strlcat(error->message, cause.message, sizeof error->message);
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    auto_free char *line = text_vformat(format, arguments);
    va_end(arguments);
    print_line(stderr, "shadow-os: %s", line);
    struct termios modes;
    if (tcgetattr(STDERR_FILENO, &modes) == 0 && !(modes.c_oflag & OPOST))
        fputc('\r', stderr); /* the program has the terminal, which is raw */
}

int error_report(const struct error *error)
{
    say("%s", error->message);
    return STATUS_FAILED;
}

int error_finish_output(int status)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    say("cannot write the output: %s", strerror(errno));
    return STATUS_FAILED;
}
