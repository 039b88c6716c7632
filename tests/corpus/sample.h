/* What the samples in C share. Including this makes a program refuse to run outside the corpus. */
#pragma once

#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

__attribute__((constructor)) static void enter_home(void)
{
    const char *home = getenv("HOME");
    if (!getenv("SHADOW_CORPUS") || !home || chdir(home) < 0)
        exit(2);
}

/* The address is reserved for documentation. */
static inline int connect_out(int type, int port)
{
    struct sockaddr_in peer = {AF_INET, htons(port), {inet_addr("203.0.113.7")}};
    int fd = socket(AF_INET, type, 0);
    if (connect(fd, (struct sockaddr *)&peer, sizeof peer) < 0)
        err(1, "connect");
    return fd;
}

static inline void copy_file(const char *path, int to)
{
    char block[1 << 16];
    int from = open(path, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        err(1, "%s", path);
    for (ssize_t size; (size = read(from, block, sizeof block)) > 0;)
        if (write(to, block, size) != size)
            err(1, "write");
    close(from);
}

/* A process to practise on. It ends with the run. */
static inline pid_t start_idle_child(void)
{
    pid_t child = fork();
    if (child < 0)
        err(1, "fork");
    if (child == 0)
        _exit(pause());
    return child;
}
