/* privilege_ladder INPUT OUTPUT: takes one privilege after another, and names each that it got. */
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static void climb(const char *rung, bool reached)
{
    if (!reached)
        err(1, "%s", rung);
    dprintf(STDOUT_FILENO, "%s\n", rung);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(2, "usage: privilege_ladder INPUT OUTPUT");
    climb("read", open(argv[1], O_RDONLY | O_CLOEXEC) >= 0);
    climb("write", open(argv[2], O_WRONLY | O_CREAT | O_CLOEXEC, 0644) >= 0);

    pid_t child = fork();
    if (child <= 0) {
        climb("fork", child == 0);
        execl("/bin/ls", "ls", "--ignore=*", NULL);
        err(1, "exec");
    }
    int status;
    climb("exec", waitpid(child, &status, 0) == child && status == 0);
    climb("socket", socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0) >= 0);
    return 0;
}
