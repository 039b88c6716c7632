#include "tracer/sandbox/terminal.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include "base/cleanup.h"
#include "base/clock.h"
#include "tracer/messages.h"

/* A terminal that is not our controlling one has no foreground to ask about. */
static bool is_foreground(const struct terminal *terminal)
{
    pid_t group = tcgetpgrp(terminal->output);
    return group < 0 || group == getpgrp();
}

void terminal_plan(struct terminal *terminal, int input, int output)
{
    struct stat standard_output;
    bool feeds_another = fstat(STDOUT_FILENO, &standard_output) == 0 &&
                         (S_ISFIFO(standard_output.st_mode) || S_ISSOCK(standard_output.st_mode));
    *terminal = (struct terminal){input, output, -1, input == STDIN_FILENO && !feeds_another};
    terminal->started_in_foreground =
        output >= 0 && tcgetattr(output, &terminal->callers_modes) == 0 && is_foreground(terminal);
}

bool terminal_is_due(const struct terminal *terminal)
{
    return terminal->take_at_once && is_foreground(terminal);
}

static void copy_size(int from, int to)
{
    struct winsize size;
    if (ioctl(from, TIOCGWINSZ, &size) == 0)
        ioctl(to, TIOCSWINSZ, &size);
}

int terminal_create(const struct terminal *terminal, int channel, struct error *error)
{
    int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
    auto_close int master = open("/dev/ptmx", flags);
    auto_close int slave =
        master < 0 || unlockpt(master) < 0 ? -1 : ioctl(master, TIOCGPTPEER, flags);
    if (slave < 0 || ioctl(slave, TIOCSCTTY, 0) < 0 ||
        channel_send(channel, MESSAGE_TERMINAL, 0, master) < 0)
        return error_errno(error, "cannot make a terminal for the program");
    /* Otherwise the modes are those of the shell's line editor, and the defaults are better. */
    if (terminal->started_in_foreground)
        tcsetattr(slave, TCSANOW, &terminal->callers_modes);
    copy_size(terminal->output, slave);
    return take_fd(&slave);
}

/* Unless we have turned that off, the caller's terminal adds a carriage return of its own. */
static size_t drop_second_return(void *context, char *block, size_t size)
{
    const struct terminal *terminal = context;
    const struct termios *modes = terminal->taken ? &terminal->raw_modes : &terminal->callers_modes;
    if (~modes->c_oflag & (OPOST | ONLCR))
        return size;
    size_t kept = 0;
    for (size_t i = 0; i < size; i++)
        if (block[i] != '\r' || i + 1 == size || block[i + 1] != '\n')
            block[kept++] = block[i];
    return kept;
}

static size_t notice_keys(void *context, char *block, size_t size)
{
    struct terminal *terminal = context;
    if (memchr(block, terminal->callers_modes.c_cc[VSUSP], size))
        terminal->suspend_typed_at = clock_now();
    if (memchr(block, terminal->callers_modes.c_cc[VINTR], size))
        terminal->interrupt_typed_at = clock_now();
    return size;
}

bool terminal_pass_key_on(const struct terminal *terminal, int signal)
{
    int64_t typed_at = signal == SIGINT ? terminal->interrupt_typed_at : terminal->suspend_typed_at;
    if (!typed_at || clock_now() - typed_at > SECOND)
        return false;
    if (tcgetpgrp(terminal->output) == getpgrp())
        kill(0, signal);
    return true;
}

int terminal_start(struct terminal *terminal, struct error *error)
{
    if (!terminal_exists(terminal))
        return 0;
    terminal->to_caller =
        (struct relay){terminal->master,   terminal->output, NULL,
                       drop_second_return, terminal,         .outlasts_writes = true};
    int result = relay_start(&terminal->to_caller);
    return result < 0 ? error_code(error, result, "cannot relay the terminal") : 0;
}

/* What was typed ahead has been echoed once already, and in it an end of file is not a byte: going
 * raw would turn it into a NUL. So whole lines go over while the terminal is still as it was. */
static void pass_typed_ahead(const struct terminal *terminal)
{
    enum {
        LINE_LIMIT = 64
    };
    char line[4096];
    struct pollfd typed = {terminal->input, POLLIN};
    for (int i = 0; i < LINE_LIMIT && (terminal->callers_modes.c_lflag & ICANON) &&
                    poll(&typed, 1, 0) == 1 && typed.revents == POLLIN;
         i++) {
        ssize_t size = read(terminal->input, line, sizeof line - 1);
        if (size >= 0 && (size == 0 || line[size - 1] != '\n'))
            line[size++] = (char)terminal->callers_modes.c_cc[VEOF];
        if (size < 0 || write(terminal->master, line, size) < 0 || size > 1024)
            return;
    }
}

bool terminal_take(struct terminal *terminal)
{
    if (terminal->taken)
        return true;
    if (terminal->master < 0 || !is_foreground(terminal) ||
        tcgetattr(terminal->output, &terminal->callers_modes) < 0)
        return false;
    pass_typed_ahead(terminal);
    terminal->raw_modes = terminal->callers_modes;
    cfmakeraw(&terminal->raw_modes);
    if (!terminal->take_at_once) /* the rest of the pipeline writes to it too */
        terminal->raw_modes.c_oflag = terminal->callers_modes.c_oflag;
    if (terminal->input < 0)
        return true;
    tcsetattr(terminal->output, TCSANOW, &terminal->raw_modes);
    terminal->taken = true;
    terminal_copy_size(terminal);
    terminal->to_program =
        (struct relay){terminal->input, terminal->master, NULL, notice_keys, terminal};
    relay_start(&terminal->to_program);
    return true;
}

static void await_output(const struct terminal *terminal)
{
    enum {
        PATIENCE_MS = 200,
        QUIET_MS = 2
    };
    for (int waited = 0, quiet = 0; waited < PATIENCE_MS && quiet < QUIET_MS; waited++) {
        bool pending = poll(&(struct pollfd){terminal->master, POLLIN}, 1, 0) > 0;
        quiet = pending || terminal->to_caller.busy ? 0 : quiet + 1;
        usleep(1000);
    }
}

void terminal_release(struct terminal *terminal)
{
    if (!terminal->taken)
        return;
    relay_cancel(&terminal->to_program);
    if (terminal->to_caller.running)
        await_output(terminal);
    /* If it was raw before us, another program made it so, and may have restored it since. */
    if (terminal->raw_modes.c_lflag != terminal->callers_modes.c_lflag ||
        terminal->raw_modes.c_iflag != terminal->callers_modes.c_iflag ||
        terminal->raw_modes.c_oflag != terminal->callers_modes.c_oflag)
        if (is_foreground(terminal))
            tcsetattr(terminal->output, TCSANOW, &terminal->callers_modes);
    terminal->taken = false;
}

void terminal_copy_size(const struct terminal *terminal)
{
    if (terminal->master >= 0)
        copy_size(terminal->output, terminal->master);
}

void terminal_finish(struct terminal *terminal)
{
    relay_cancel(&terminal->to_program);
    relay_finish(&terminal->to_caller);
    terminal_release(terminal);
    close_fd(&terminal->master);
}

void terminal_hang_up(struct terminal *terminal)
{
    relay_cancel(&terminal->to_program);
    relay_cancel(&terminal->to_caller);
    terminal->taken = false;
    close_fd(&terminal->master);
}
