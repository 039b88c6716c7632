/* Makes calls with the arguments that ordinary programs seldom have, the same in every run, for a
 * tracer to decode. Most of them fail, and are meant to. With "bad", it passes bad memory; with
 * "spawn", it starts children in three ways. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <linux/openat2.h>
#include <linux/sched.h>
#include <poll.h>
#include <pty.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <time.h>

#include "base/strings.h"

enum {
    PAGE = 4096
};

static char space[PAGE];

static void use_files(void)
{
    struct open_how how = {O_RDONLY, .resolve = RESOLVE_NO_SYMLINKS};
    struct flock lock = {F_WRLCK, SEEK_SET, 1, 2};
    struct iovec parts[] = {{space, 2}, {space + 2, 40}, {space + 42, 3}};
    int fd = open("a <b> \"c\" \303\251", O_RDWR | O_CREAT | O_SYNC | O_NOFOLLOW, 0640);
    syscall(SYS_write, fd, "\0001\"\\\33\t\n\v\f\r\177\3778", 13L);
    syscall(SYS_pwrite64, fd, "exactly thirty-two bytes of text", 32L, 13L);
    syscall(SYS_pread64, fd, space, 33L, 1L);
    lseek(fd, -20, SEEK_END);
    syscall(SYS_readv, fd, parts, 3L);
    syscall(SYS_writev, fd, parts, 3L);
    syscall(SYS_copy_file_range, fd, &(off_t){1}, fd, NULL, 3L, 0);
    syscall(SYS_fstat, fd, space);
    syscall(SYS_ftruncate, fd, 5L);
    fchmod(fd, 04755);
    futimens(fd, (struct timespec[]){{1, 5}, {0, UTIME_OMIT}});
    fcntl(fd, F_SETLK, &lock);
    fcntl(fd, F_GETLK, &lock);
    fcntl(fd, F_SETFL, O_APPEND | O_NONBLOCK);
    fcntl(fd, F_GETFL);
    fcntl(fcntl(fd, F_DUPFD_CLOEXEC, 20), F_GETFD);
    flock(fd, LOCK_EX | LOCK_NB);
    posix_fadvise(fd, 0, 5, POSIX_FADV_DONTNEED);
    renameat2(AT_FDCWD, "a <b> \"c\" \303\251", AT_FDCWD, "renamed", RENAME_NOREPLACE);
    statx(fd, "", AT_EMPTY_PATH, STATX_MODE | STATX_SIZE, (struct statx *)space);
    unlink("renamed");
    dup3(STDIN_FILENO, fd, O_CLOEXEC);
    close(fd);
    close(fd);
    syscall(SYS_openat2, AT_FDCWD, "/", &how, sizeof how);
    syscall(SYS_memfd_create, "memory", MFD_CLOEXEC);
}

static void use_names(void)
{
    umask(0);
    mkdir("directory", 01777);
    syscall(SYS_chdir, "directory");
    syscall(SYS_getcwd, space, sizeof space);
    syscall(SYS_symlink, "a target that is longer than thirty-two bytes", "link");
    syscall(SYS_readlink, "link", space, sizeof space);
    fstatat(AT_FDCWD, "link", (struct stat *)space, AT_SYMLINK_NOFOLLOW);
    stat("/dev/null", (struct stat *)space);
    statfs("/proc", (struct statfs *)space);
    mknod("pipe", S_IFIFO | 0600, 0);
    chmod("pipe", 0);
    syscall(SYS_chown, "pipe", -1, -1);
    syscall(SYS_access, "", R_OK | X_OK);
    syscall(SYS_getdents64, open(".", O_DIRECTORY), space, sizeof space);
    unlinkat(AT_FDCWD, "missing", AT_REMOVEDIR);
}

static void use_terminal(void)
{
    int master, terminal, count;
    struct termios modes;
    if (openpty(&master, &terminal, NULL, NULL, &(struct winsize){24, 80}) < 0)
        return;
    ioctl(terminal, TCGETS, &modes);
    ioctl(terminal, TIOCGWINSZ, space);
    ioctl(terminal, FIONREAD, &count);
    ioctl(terminal, FIOCLEX);
    ioctl(terminal, 0x12345678, 5L);
}

static void pass_descriptor(int from, int to)
{
    struct {
        struct cmsghdr header;
        int fd;
    } control = {{CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS}, STDIN_FILENO};
    char text[] = "abcd";
    struct iovec parts[] = {{text, 1}, {text + 1, 3}};
    struct msghdr message = {NULL, 0, parts, 2, &control, sizeof control};
    sendmsg(from, &message, MSG_NOSIGNAL);
    message.msg_name = space;
    message.msg_namelen = 110;
    syscall(SYS_recvmsg, to, &message, MSG_CMSG_CLOEXEC);
    syscall(SYS_recvmsg, to, &message, MSG_DONTWAIT);
    struct mmsghdr many[] = {{{.msg_iov = parts, 2}}, {{.msg_iov = parts, 1}}};
    sendmmsg(from, many, 2, 0);
    recvmmsg(to, many, 2, 0, NULL);
}

static void use_sockets(void)
{
    struct sockaddr_in inet = {AF_INET, htons(4711), {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_in6 inet6 = {AF_INET6, htons(4711), 0, IN6ADDR_LOOPBACK_INIT};
    struct sockaddr_un local = {AF_UNIX, "\0abstract"};
    int ends[2], udp = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, IPPROTO_UDP);
    syscall(SYS_setsockopt, udp, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    syscall(SYS_setsockopt, udp, SOL_SOCKET, SO_LINGER, &(struct linger){1, 2},
            sizeof(struct linger));
    getsockopt(udp, SOL_SOCKET, SO_ERROR, space, &(socklen_t){8});
    syscall(SYS_bind, udp, &inet, sizeof inet);
    syscall(SYS_sendto, udp, "datagram", 8L, 0, &inet, sizeof inet);
    syscall(SYS_recvfrom, udp, space, 4L, MSG_TRUNC, space + 8, &(socklen_t){128});
    syscall(SYS_connect, udp, &inet6, sizeof inet6);
    socketpair(AF_UNIX, SOCK_DGRAM, 0, ends);
    pass_descriptor(ends[0], ends[1]);
    syscall(SYS_bind, ends[0], &local, 11);
    syscall(SYS_getsockname, ends[0], space, &(socklen_t){128});
    shutdown(ends[0], SHUT_WR);
}

static void wait_for_descriptors(void)
{
    int ends[2], epoll = epoll_create1(EPOLL_CLOEXEC);
    if (pipe2(ends, O_NONBLOCK | O_CLOEXEC) < 0)
        return;
    struct pollfd watched[] = {{ends[0], POLLIN}, {-1}, {ends[1], POLLOUT | POLLPRI}};
    fd_set reading = {0}, writing = {0};
    sigset_t mask = {0};
    sigaddset(&mask, SIGINT);
    poll(watched, 1, 0);
    poll(watched, 3, -1);
    ppoll(watched, 3, &(struct timespec){0}, &mask);
    FD_SET(ends[0], &reading);
    FD_SET(ends[1], &writing);
    pselect(ends[1] + 1, &reading, &writing, NULL, &(struct timespec){0}, &mask);
    epoll_ctl(epoll, EPOLL_CTL_ADD, ends[1], &(struct epoll_event){EPOLLOUT | EPOLLET, {.u64 = 7}});
    epoll_wait(epoll, (struct epoll_event *)space, 4, 0);
    epoll_pwait(epoll, (struct epoll_event *)space, 4, 0, &mask);
    epoll_ctl(epoll, EPOLL_CTL_DEL, ends[1], NULL);
}

static void ignore(int signal)
{
    (void)signal;
}

static void use_signals(void)
{
    sigset_t all, none = {0};
    sigfillset(&all);
    sigaction(SIGUSR1, &(struct sigaction){{ignore}, all, SA_RESTART | SA_RESETHAND}, NULL);
    sigaction(SIGRTMIN, &(struct sigaction){{ignore}}, (struct sigaction *)space);
    sigprocmask(SIG_BLOCK, &all, NULL);
    kill(getpid(), SIGUSR1);
    sigsuspend(&none);
    sigqueue(getpid(), SIGRTMIN, (union sigval){.sival_ptr = (void *)5});
    sigsuspend(&none);
    sigaltstack(NULL, (stack_t *)space);
    if (fork() == 0)
        _exit(3);
    wait((int *)space);
    if (fork() == 0)
        raise(SIGKILL);
    waitid(P_ALL, 0, (siginfo_t *)space, WEXITED);
}

static void use_the_rest(void)
{
    int word = 0;
    syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 1, &(struct timespec){1, 2});
    syscall(SYS_futex, &word, FUTEX_WAIT_BITSET | FUTEX_CLOCK_REALTIME, 1, NULL, NULL, -1);
    syscall(SYS_futex, &word, FUTEX_WAKE_OP, 1, 0L, &word, 0x4000001);
    clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){0, 1}, (struct timespec *)space);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, (struct itimerval *)space);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    prctl(PR_SET_NAME, "renamed");
    prctl(PR_GET_NAME, space);
    prctl(PR_GET_DUMPABLE);
    uname((struct utsname *)space);
    sysinfo((struct sysinfo *)space);
    sched_getaffinity(0, 128, (cpu_set_t *)space);
    char *page = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    madvise(page, PAGE, MADV_DONTNEED);
    munmap(mremap(page, PAGE, 2 * PAGE, MREMAP_MAYMOVE), 2 * PAGE);
    syscall(SYS_open, 1L, O_RDONLY);
    syscall(SYS_write, -1, space, -1L);
    syscall(SYS_lseek, -1, 0L, 9);
    syscall(999, 1L, 2L, 3L, 4L, 5L, 6L);
}

static void pass_bad_memory(void)
{
    char *page = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    munmap(page + PAGE, PAGE);
    char *endless = memset(page + PAGE - 3, 'x', 3);
    syscall(SYS_access, endless, F_OK);
    syscall(SYS_access, 8L, F_OK);
    syscall(SYS_access, memset(space, 'y', sizeof space), F_OK);
    syscall(SYS_write, -1, endless, LONG_MAX);
    syscall(SYS_writev, -1, (struct iovec[]){{(void *)8, 1}, {endless, SIZE_MAX}}, 2L);
    syscall(SYS_execve, "", (char *[]){endless, (char *)8, NULL}, 8L);
    syscall(SYS_poll, 8L, UINT_MAX, 0);
    syscall(SYS_sendmsg, -1, endless, 0);
}

static int do_nothing(void *unused)
{
    (void)unused;
    return 0;
}

/* SIGCHLD is blocked, since it would come at no fixed place. */
static void spawn(void)
{
    static char stack[16 * PAGE];
    char name[] = "true";
    pid_t child;
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    posix_spawnp(&child, name, NULL, NULL, (char *[]){name, NULL}, environ);
    wait(NULL);
    clone(do_nothing, stack + sizeof stack, CLONE_VM | CLONE_VFORK | CLONE_PARENT_SETTID, NULL,
          &child);
    waitpid(-1, NULL, __WALL);
    struct clone_args args = {CLONE_PARENT_SETTID, .parent_tid = (uintptr_t)&child, SIGCHLD};
    if (syscall(SYS_clone3, &args, sizeof args) == 0)
        _exit(0);
    wait(NULL);
}

int main(int argc, char **argv)
{
    if (argc > 1 && text_equal(argv[1], "bad")) {
        pass_bad_memory();
        return 0;
    }
    if (argc > 1 && text_equal(argv[1], "spawn")) {
        spawn();
        return 0;
    }
    use_files();
    use_names();
    use_terminal();
    use_sockets();
    wait_for_descriptors();
    use_signals();
    use_the_rest();
    return 0;
}
