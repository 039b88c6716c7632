/* strike KILL|STOP NAME MICROSECONDS CMD...: runs CMD, and signals its first descendant of that
 * name, or itself, so long after it appears. A stopped one is continued after as long again. The
 * status is CMD's, as a shell gives it. */
#include <err.h>
#include <glob.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns its parent, or 0 if it has gone. */
static pid_t describe(pid_t pid, char name[static 16])
{
    char path[32], line[128] = "";
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    char *open = fgets(line, sizeof line, file) ? strchr(line, '(') : NULL;
    char *close = strrchr(line, ')');
    fclose(file);
    if (!open || !close)
        return 0;
    snprintf(name, 16, "%.*s", (int)(close - open - 1), open + 1);
    return (pid_t)strtol(close + strlen(") S "), NULL, 10);
}

static bool is_ours(pid_t pid, const char *wanted)
{
    char name[16];
    pid_t ancestor = describe(pid, name);
    if (!ancestor || strcmp(name, wanted) != 0)
        return false;
    while (ancestor && ancestor != getpid())
        ancestor = describe(ancestor, name);
    return ancestor != 0;
}

static pid_t find(const char *name)
{
    glob_t all;
    pid_t found = 0;
    if (glob("/proc/[0-9]*", 0, NULL, &all) != 0)
        errx(2, "cannot list the processes");
    for (size_t i = 0; i < all.gl_pathc && !found; i++) {
        pid_t pid = (pid_t)strtol(all.gl_pathv[i] + strlen("/proc/"), NULL, 10);
        if (is_ours(pid, name))
            found = pid;
    }
    globfree(&all);
    return found;
}

static void strike(const char *name, bool fatal, useconds_t delay)
{
    usleep(delay);
    pid_t victim = find(name);
    if (!victim || kill(victim, fatal ? SIGKILL : SIGSTOP) < 0 || fatal)
        return;
    usleep(delay);
    kill(victim, SIGCONT);
}

int main(int argc, char **argv)
{
    if (argc < 5)
        errx(2, "usage: strike KILL|STOP NAME MICROSECONDS CMD...");
    pid_t child = fork();
    if (child < 0)
        err(2, "fork");
    if (child == 0) {
        execvp(argv[4], argv + 4);
        err(127, "%s", argv[4]);
    }
    int status;
    pid_t ended;
    while ((ended = waitpid(child, &status, WNOHANG)) == 0 && !find(argv[2]))
        usleep(200);
    if (ended == 0) {
        strike(argv[2], strcmp(argv[1], "KILL") == 0, (useconds_t)strtol(argv[3], NULL, 10));
        ended = waitpid(child, &status, 0);
    }
    if (ended < 0)
        err(2, "waitpid");
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
