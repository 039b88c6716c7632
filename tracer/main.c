/* shadow-tracer: runs one command in the sandbox, and puts what it does on the event ring. */
#include <fcntl.h>

#include "base/file.h"
#include "tracer/alone.h"
#include "tracer/run.h"

static int run_supervised(const struct options *options, struct policy *policy,
                          char *const *command)
{
    struct error error;
    struct rings rings;
    auto_workspace struct workspace workspace = WORKSPACE_CLOSED;
    if (rings_attach(&rings, option_descriptor(options->ring_fd),
                     option_descriptor(options->gateway_ring_fd), &error) < 0 ||
        (options->workspace_fd &&
         workspace_join(&workspace, option_descriptor(options->workspace_fd), &error) < 0))
        return error_report(&error);
    fcntl(option_descriptor(options->control_fd), F_SETFD, FD_CLOEXEC);
    struct run run = {
        {command, options->workspace_fd ? &workspace : NULL, options->testing, options->learning},
        options,
        &rings,
        getppid()};
    return run_command(&run, policy);
}

static void print_usage(FILE *stream)
{
    fputs("usage: shadow-tracer [OPTIONS] [--] CMD...\n\n"
          "Runs CMD in the sandbox of shadow-os, with no analyzer and no report.\n\n",
          stream);
    options_print_help(stream, SCOPE_TRACER);
}

int main(int argc, char **argv)
{
    static struct options options;
    struct error error;
    struct policy *policy;
    char **command = argv + (argc > 0);
    file_fill_standard_descriptors();
    if (options_parse(&options, &command, &error) < 0 ||
        (!options.ring_fd && options_check(&options, SCOPE_TRACER, "shadow-tracer", &error) < 0))
        return error_report(&error);
    if (options.version) {
        puts("shadow-tracer " VERSION);
        return 0;
    }
    if (options.help || !command[0]) {
        print_usage(options.help ? stdout : stderr);
        return options.help ? 0 : STATUS_FAILED;
    }
    if (policy_load(&options, &policy, &error) < 0)
        return error_report(&error);
    return options.ring_fd ? run_supervised(&options, policy, command)
                           : alone_run(&options, policy, command);
}
