#include "ui/decode/signals.h"

#include <signal.h>
#include <sys/param.h>

#include "base/memory.h"
#include "ui/decode/numbers.h"

enum {
    FIRST_REAL_TIME = 32, /* the kernel's; the C library keeps the first few for itself */
    LAST_SIGNAL = 64,
    CODE_LIMIT = 10,
};

static const char *const names[FIRST_REAL_TIME + 1] = {
    NULL,   "HUP",  "INT",  "QUIT", "ILL",    "TRAP",   "ABRT",  "BUS",  "FPE",  "KILL", "USR1",
    "SEGV", "USR2", "PIPE", "ALRM", "TERM",   "STKFLT", "CHLD",  "CONT", "STOP", "TSTP", "TTIN",
    "TTOU", "URG",  "XCPU", "XFSZ", "VTALRM", "PROF",   "WINCH", "IO",   "PWR",  "SYS",  "RTMIN",
};

/* From 0 downwards. */
static const char *const sender_codes[] = {"SI_USER",    "SI_QUEUE", "SI_TIMER", "SI_MESGQ",
                                           "SI_ASYNCIO", "SI_SIGIO", "SI_TKILL"};

/* From 1 upwards. */
static const char *const kernel_codes[FIRST_REAL_TIME][CODE_LIMIT] = {
    [SIGILL] = {"ILL_ILLOPC", "ILL_ILLOPN", "ILL_ILLADR", "ILL_ILLTRP", "ILL_PRVOPC", "ILL_PRVREG",
                "ILL_COPROC", "ILL_BADSTK"},
    [SIGTRAP] = {"TRAP_BRKPT", "TRAP_TRACE", "TRAP_BRANCH", "TRAP_HWBKPT"},
    [SIGBUS] = {"BUS_ADRALN", "BUS_ADRERR", "BUS_OBJERR", "BUS_MCEERR_AR", "BUS_MCEERR_AO"},
    [SIGFPE] = {"FPE_INTDIV", "FPE_INTOVF", "FPE_FLTDIV", "FPE_FLTOVF", "FPE_FLTUND", "FPE_FLTRES",
                "FPE_FLTINV", "FPE_FLTSUB"},
    [SIGSEGV] = {"SEGV_MAPERR", "SEGV_ACCERR", "SEGV_BNDERR", "SEGV_PKUERR"},
    [SIGCHLD] = {"CLD_EXITED", "CLD_KILLED", "CLD_DUMPED", "CLD_TRAPPED", "CLD_STOPPED",
                 "CLD_CONTINUED"},
    [SIGIO] = {"POLL_IN", "POLL_OUT", "POLL_MSG", "POLL_ERR", "POLL_PRI", "POLL_HUP"},
    [SIGSYS] = {"SYS_SECCOMP", "SYS_USER_DISPATCH"},
};

static void emit_signal(struct emitter *emitter, const char *prefix, int number)
{
    emit_word(emitter);
    put(emitter, prefix);
    put(emitter, number > FIRST_REAL_TIME ? "RT_" : names[number]);
    if (number > FIRST_REAL_TIME)
        put_signed(emitter, number - FIRST_REAL_TIME);
    emit_word_end(emitter);
}

void signals_show_number(struct emitter *emitter, uint64_t number)
{
    if ((int)number > 0 && (int)number <= LAST_SIGNAL)
        emit_signal(emitter, "SIG", (int)number);
    else
        emit_signed(emitter, (int)number);
}

void signals_show_set(struct emitter *emitter, uint64_t set)
{
    if (!emitter->is_json && __builtin_popcountll(set) >= LAST_SIGNAL * 2 / 3) {
        emit_prefix(emitter, "~");
        set = ~set;
    }
    enum group outer = emit_open(emitter, GROUP_SET);
    for (; set; set &= set - 1)
        emit_signal(emitter, emitter->is_json ? "SIG" : "", __builtin_ctzll(set) + 1);
    emit_close(emitter, outer);
}

static const char *name_code(int number, int code)
{
    if (code == SI_KERNEL)
        return "SI_KERNEL";
    if (code <= 0)
        return code > -(int)COUNT_OF(sender_codes) ? sender_codes[-code] : NULL;
    bool is_listed = number > 0 && number < FIRST_REAL_TIME && code <= CODE_LIMIT;
    return is_listed ? kernel_codes[number][code - 1] : NULL;
}

static void show_sender(struct emitter *emitter, const siginfo_t *info)
{
    numbers_show_member(emitter, "si_pid", ARG_PID, info->si_pid);
    numbers_show_member(emitter, "si_uid", ARG_OWNER, info->si_uid);
}

static void show_from_program(struct emitter *emitter, const siginfo_t *info)
{
    if (info->si_code == SI_TIMER) {
        numbers_show_member(emitter, "si_timerid", ARG_HEX, (uint32_t)info->si_timerid);
        numbers_show_member(emitter, "si_overrun", ARG_INT, info->si_overrun);
    } else {
        show_sender(emitter, info);
    }
    if (info->si_code == SI_TIMER ||
        (info->si_code != SI_USER && info->si_code != SI_TKILL && info->si_ptr)) {
        numbers_show_member(emitter, "si_int", ARG_INT, info->si_int);
        numbers_show_member(emitter, "si_ptr", ARG_POINTER, (uint64_t)info->si_ptr);
    }
}

static void show_from_kernel(struct emitter *emitter, const siginfo_t *info)
{
    switch (info->si_signo) {
    case SIGCHLD:
        show_sender(emitter, info);
        numbers_show_member(emitter, "si_status",
                            info->si_code == CLD_EXITED ? ARG_INT : ARG_SIGNAL, info->si_status);
        numbers_show_member(emitter, "si_utime", ARG_TICKS, info->si_utime);
        numbers_show_member(emitter, "si_stime", ARG_TICKS, info->si_stime);
        break;
    case SIGILL:
    case SIGTRAP:
    case SIGBUS:
    case SIGFPE:
    case SIGSEGV:
        numbers_show_member(emitter, "si_addr", ARG_POINTER, (uint64_t)info->si_addr);
        break;
    case SIGIO:
        numbers_show_member(emitter, "si_band", ARG_LONG, info->si_band);
        numbers_show_member(emitter, "si_fd", ARG_INT, info->si_fd);
        break;
    case SIGSYS:
        numbers_show_member(emitter, "si_call_addr", ARG_POINTER, (uint64_t)info->si_call_addr);
        numbers_show_member(emitter, "si_syscall", ARG_INT, info->si_syscall);
        numbers_show_member(emitter, "si_arch", ARG_HEX, info->si_arch);
        break;
    }
}

static void show_members(struct emitter *emitter, const siginfo_t *info)
{
    const char *code = name_code(info->si_signo, info->si_code);
    numbers_show_member(emitter, "si_signo", ARG_SIGNAL, info->si_signo);
    emit_key(emitter, "si_code");
    if (code)
        emit_name(emitter, code);
    else
        emit_hex(emitter, (uint32_t)info->si_code);
    if (info->si_errno)
        numbers_show_member(emitter, "si_errno", ARG_INT, info->si_errno);
    if (info->si_code <= 0)
        show_from_program(emitter, info);
    else
        show_from_kernel(emitter, info);
}

void signals_show_info(struct emitter *emitter, struct bytes start)
{
    siginfo_t info = {0};
    if (start.size)
        memcpy(&info, start.data, MIN(start.size, sizeof info));
    enum group outer = emit_open(emitter, GROUP_STRUCTURE);
    if (info.si_signo)
        show_members(emitter, &info);
    emit_close(emitter, outer);
}
