/* ordeal NAME COUNT SEED: makes rounds of calls under some hardship, and fails if a call is lost or
 * doubled, or if it changes a register or the signal mask. A round is one mkdir, one rmdir and one
 * chdir, which libc never makes by itself. Each process that survives prints "N rounds". */
#include <err.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"

enum {
    CHILDREN = 3,
    FEW_ROUNDS = 5,
    LONGEST_DELAY_US = 400,
    MODE = 0700,
};

static long count, seed;
static unsigned short random_state[3];
static _Atomic long rounds;
static sigset_t mask;

/* Between a parent and its children. */
static struct {
    _Atomic long progress;
    _Atomic bool is_over;
} * shared;

/* Every register that the kernel preserves and the compiler can spare holds a value of its own. */
static long checked_call(long number, const char *path)
{
    long mark = 0x5a5a000000000000 + (rounds << 8), result = number, rsi = MODE, rdx = mark + 1;
    const char *rdi = path;
    double vector = (double)mark;
    register long r8 __asm__("r8") = mark + 2, r9 __asm__("r9") = mark + 3;
    register long r10 __asm__("r10") = mark + 4, r12 __asm__("r12") = mark + 5;
    register long r13 __asm__("r13") = mark + 6, rbx __asm__("rbx") = mark + 7;
    __asm__ volatile("syscall"
                     : "+a"(result), "+D"(rdi), "+S"(rsi), "+d"(rdx), "+r"(r8), "+r"(r9), "+r"(r10),
                       "+r"(r12), "+r"(r13), "+r"(rbx), "+x"(vector)
                     :
                     : "rcx", "r11", "memory");
    if (rdi != path || rsi != MODE || rdx != mark + 1 || r8 != mark + 2 || r9 != mark + 3 ||
        r10 != mark + 4 || r12 != mark + 5 || r13 != mark + 6 || rbx != mark + 7 ||
        vector != (double)mark)
        errx(1, "call %ld changed a register", number);
    return result;
}

static void expect_call(long number, const char *path, long expected)
{
    long result = checked_call(number, path);
    if (result != expected)
        errx(1, "call %ld on %s gave %ld, not %ld", number, path, result, expected);
}

static void check_mask(void)
{
    sigset_t now;
    pthread_sigmask(SIG_BLOCK, NULL, &now);
    for (int signal = 1; signal <= SIGRTMAX; signal++)
        if (sigismember(&now, signal) != sigismember(&mask, signal))
            errx(1, "the mask changed for signal %d", signal);
}

static void block(int signal)
{
    sigaddset(&mask, signal);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

/* Without SA_RESTART, so that a call which is interrupted for no reason shows it. */
static void handle(int signal, void (*handler)(int, siginfo_t *, void *))
{
    sigaction(signal, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO}, NULL);
}

static void make_rounds(long how_many)
{
    char name[32];
    snprintf(name, sizeof name, "made-by-%d", gettid());
    for (long i = 0; i < how_many; i++, rounds++) {
        expect_call(SYS_mkdir, name, 0);
        expect_call(SYS_rmdir, name, 0);
        expect_call(SYS_chdir, name, -ENOENT);
        check_mask();
    }
}

static void print_rounds(void)
{
    dprintf(STDOUT_FILENO, "%ld rounds\n", (long)rounds);
}

static long random_below(long limit)
{
    return nrand48(random_state) % limit;
}

static void delay(void)
{
    usleep(random_below(LONGEST_DELAY_US));
}

static pid_t start(void (*work)(void))
{
    pid_t child = fork();
    if (child < 0)
        err(1, "fork");
    if (child > 0)
        return child;
    rounds = 0;
    work();
    print_rounds();
    _exit(0);
}

static void await_status(pid_t child, int options, int expected)
{
    int status;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, options)) < 0)
        err(1, "waitpid");
    if (status != expected)
        errx(1, "a child has status %#x, not %#x", status, expected);
}

static void await_progress(void)
{
    for (long before = shared->progress; shared->progress == before;)
        usleep(50);
}

static void execute(const char *name, long new_count)
{
    char text[32];
    snprintf(text, sizeof text, "%ld", new_count);
    execl("/proc/self/exe", "ordeal", name, text, "0", NULL);
    err(1, "exec");
}

static void alone(void)
{
    make_rounds(count);
}

static void crowd(void)
{
    for (int i = 0; i < CHILDREN; i++)
        start(alone);
    for (int i = 0; i < CHILDREN; i++)
        await_status(-1, 0, 0);
}

static _Atomic long received, misdelivered;

static void on_queued(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)context;
    misdelivered += info->si_code != SI_QUEUE || info->si_value.sival_int != received++;
    /* A hand-over inside a handler has another mask to keep. */
    misdelivered += checked_call(SYS_unlink, "missing") != -ENOENT;
}

static void on_other(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info, (void)context;
}

static void send_signals(void)
{
    static const int others[] = {SIGUSR1, SIGUSR2, SIGWINCH, SIGCONT, SIGTRAP};
    pid_t parent = getppid();
    for (int i = 0; i < count; i++) {
        if (sigqueue(parent, SIGRTMIN, (union sigval){.sival_int = i}) < 0)
            err(1, "sigqueue");
        kill(parent, others[random_below(COUNT_OF(others))]);
        delay();
    }
    shared->is_over = true;
}

/* Real-time signals are queued, so each must come once and in order. SIGUSR2 would be fatal. */
static void signals(void)
{
    sigset_t pending;
    block(SIGUSR2);
    raise(SIGUSR2);
    handle(SIGRTMIN, on_queued);
    handle(SIGUSR1, on_other);
    handle(SIGTRAP, on_other);
    pid_t sender = start(send_signals);
    while (!shared->is_over)
        make_rounds(1);
    await_status(sender, 0, 0);
    if (received != count || misdelivered)
        errx(1, "%ld of %ld signals came, %ld wrongly", (long)received, count, (long)misdelivered);
    if (sigpending(&pending) < 0 || !sigismember(&pending, SIGUSR2))
        errx(1, "a blocked signal is no longer pending");
}

static void expect_interruption(const char *name, int result)
{
    if (result != -1 || errno != EINTR)
        err(1, "%s gave %d", name, result);
    check_mask();
}

/* The kernel swaps the mask during these calls, and a hand-over itself parks a task in pause. */
static void waits(void)
{
    sigset_t none;
    sigemptyset(&none);
    block(SIGRTMIN);
    handle(SIGRTMIN, on_queued);
    handle(SIGALRM, on_other);
    for (int i = 0; i < count; i++) {
        sigqueue(getpid(), SIGRTMIN, (union sigval){.sival_int = i});
        make_rounds(1);
        if (received != i)
            errx(1, "a blocked signal was delivered");
        expect_interruption("a wait", i % 2 ? sigsuspend(&none) : ppoll(NULL, 0, NULL, &none));
        if (received != i + 1 || misdelivered)
            errx(1, "a wait ended without its signal");
    }
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 5000}, {0, 5000}}, NULL);
    for (int i = 0; i < FEW_ROUNDS; i++)
        expect_interruption("pause", pause());
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}

/* No rounds, since nobody could say how far the last one got. */
static void await_death(void)
{
    for (;; shared->progress++)
        expect_call(SYS_unlink, "missing", -ENOENT);
}

static void kills(void)
{
    for (long i = 0; i < count; i++) {
        pid_t victim = start(await_death);
        if (random_below(4))
            await_progress();
        make_rounds(random_below(2));
        delay();
        kill(victim, SIGKILL);
        await_status(victim, 0, SIGKILL);
    }
}

/* A sleep that is stopped goes on through restart_syscall, which a hand-over must not spoil. */
static void work_and_sleep(void)
{
    for (; !shared->is_over; shared->progress++) {
        make_rounds(2);
        if (usleep(20) < 0)
            err(1, "usleep");
    }
}

static void stops(void)
{
    pid_t worker = start(work_and_sleep);
    for (long i = 0; i < count; i++) {
        for (long burst = random_below(4); burst > 0; burst--) {
            kill(worker, SIGSTOP);
            kill(worker, SIGCONT);
        }
        await_progress();
        delay();
        kill(worker, SIGSTOP);
        await_status(worker, WUNTRACED, W_STOPCODE(SIGSTOP));
        long progress = shared->progress;
        make_rounds(FEW_ROUNDS);
        if (shared->progress != progress)
            errx(1, "a stopped process went on");
        kill(worker, SIGCONT);
    }
    shared->is_over = true;
    await_status(worker, 0, 0);
}

/* The child's rounds count as the parent's, whose memory it borrows. */
static void vfork_once(bool executes)
{
    /* NOLINTBEGIN(clang-analyzer-*fork) */
    pid_t child = vfork();
    if (child == 0) {
        make_rounds(FEW_ROUNDS);
        if (executes)
            execute("alone", FEW_ROUNDS);
        _exit(0);
    }
    /* NOLINTEND(clang-analyzer-*fork) */
    make_rounds(1);
    await_status(child, 0, 0);
}

static void vforks(void)
{
    for (long i = 0; i < count; i++)
        vfork_once(random_below(2));
}

static void *execute_next(void *unused)
{
    make_rounds(FEW_ROUNDS);
    print_rounds();
    execute("execs", count - 1);
    return unused;
}

/* Each image starts with one thread, and so can be handed over until it makes the second. */
static void execs(void)
{
    pthread_t thread;
    make_rounds(FEW_ROUNDS);
    if (count == 0)
        return;
    if (pthread_create(&thread, NULL, execute_next, NULL) != 0)
        errx(1, "pthread_create");
    await_death();
}

static void *make_few_rounds(void *unused)
{
    make_rounds(FEW_ROUNDS);
    return unused;
}

static void beside_a_thread(void)
{
    pthread_t thread;
    make_rounds(FEW_ROUNDS);
    if (pthread_create(&thread, NULL, make_few_rounds, NULL) != 0)
        errx(1, "pthread_create");
    make_rounds(FEW_ROUNDS);
    pthread_join(thread, NULL);
    make_rounds(FEW_ROUNDS);
}

/* A new process each time, since the tracer is slow to try again with one that had threads. */
static void threads(void)
{
    for (long i = 0; i < count; i++)
        await_status(start(beside_a_thread), 0, 0);
}

static void here_and_in_heirs(void)
{
    alone();
    crowd();
    vfork_once(true);
}

/* The filter makes a hand-over fatal. Children inherit it, and it outlasts an exec. */
static void filtered(void)
{
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_pause, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {COUNT_OF(code), code};
    alone();
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 ||
        (seed % 2 ? prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)
                  : syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &filter)) < 0)
        err(1, "cannot add a filter");
    here_and_in_heirs();
}

static void undumpable(void)
{
    alone();
    if (prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) < 0)
        err(1, "prctl");
    here_and_in_heirs();
}

static void until_input_ends(void)
{
    while (poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, 0) == 0) {
        make_rounds(1);
        shared->progress++;
    }
}

static void announce_children(long children, void (*work)(void))
{
    for (long i = 0; i < children; i++)
        start(work);
    await_progress();
    dprintf(STDOUT_FILENO, "ready\n");
    for (long i = 0; i < children; i++)
        await_status(-1, 0, 0);
}

static void busy(void)
{
    announce_children(count, until_input_ends);
}

/* Once symlink has been refused, it stays so, whichever lane is asked. */
static void until_forbidden(void)
{
    while (symlink("", "") < 0 && errno == ENOENT) {
        make_rounds(1);
        shared->progress++;
    }
    for (long i = 1; i < count; i++) {
        make_rounds(1);
        if (symlink("", "") == 0 || errno != EPERM)
            err(1, "symlink is allowed again");
    }
}

static void forbidden(void)
{
    announce_children(CHILDREN, until_forbidden);
}

static const struct {
    const char *name;
    void (*run)(void);
} ordeals[] = {
    {"alone", alone},           {"crowd", crowd}, {"signals", signals},     {"waits", waits},
    {"kills", kills},           {"stops", stops}, {"vforks", vforks},       {"execs", execs},
    {"threads", threads},       {"busy", busy},   {"forbidden", forbidden}, {"filtered", filtered},
    {"undumpable", undumpable},
};

int main(int argc, char **argv)
{
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        err(1, "mmap");
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    if (sigismember(&mask, SIGTERM))
        errx(1, "started with signals blocked");
    block(SIGVTALRM);
    for (size_t i = 0; argc == 4 && i < COUNT_OF(ordeals); i++) {
        if (strcmp(ordeals[i].name, argv[1]) != 0)
            continue;
        count = strtol(argv[2], NULL, 10);
        seed = strtol(argv[3], NULL, 10);
        random_state[1] = seed;
        ordeals[i].run();
        print_rounds();
        return 0;
    }
    errx(2, "usage: ordeal NAME COUNT SEED");
}
