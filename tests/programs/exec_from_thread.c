/* exec_from_thread CMD...: a thread that is not the leader calls exec, and takes the leader's id.
 */
#include <err.h>
#include <pthread.h>
#include <unistd.h>

static void *execute(void *command)
{
    char **argv = command;
    execvp(argv[0], argv);
    err(1, "%s", argv[0]);
}

int main(int argc, char **argv)
{
    pthread_t thread;
    if (argc < 2 || pthread_create(&thread, NULL, execute, argv + 1) != 0)
        return 2;
    pthread_join(thread, NULL);
    return 1;
}
