#include "tracer/sandbox/command.h"

#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/binfmts.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"

static const char *const interpreters[][2] = {
    {".sh", "sh"},   {".bash", "bash"}, {".zsh", "zsh"},  {".py", "python3"},
    {".js", "node"}, {".mjs", "node"},  {".cjs", "node"}, {".pl", "perl"},
    {".rb", "ruby"}, {".php", "php"},   {".lua", "lua"},
};

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && file_is_same(&first, &second);
}

/* As a shell does: the first that can be executed, or else the first that is there. */
static char *search_path(const char *name)
{
    if (strchr(name, '/'))
        return access(name, F_OK) == 0 || errno == EACCES ? text_copy(name) : NULL;
    const char *variable = getenv("PATH");
    auto_free char *list = text_copy(variable ? variable : "/usr/local/bin:/usr/bin:/bin");
    auto_free char *unusable = NULL;
    char *rest = list;
    for (const char *directory; name[0] && (directory = strsep(&rest, ":"));) {
        auto_free char *path = path_join(directory[0] ? directory : ".", name);
        if (!is_file(path))
            continue;
        if (access(path, X_OK) == 0)
            return take_pointer(&path);
        if (!unusable)
            unusable = take_pointer(&path);
    }
    return take_pointer(&unusable);
}

/* As the kernel reads it: an interpreter, and all the rest as one argument. An editor's byte order
 * mark and carriage return are forgiven. */
static void read_shebang(const char *start, struct strings *words)
{
    start += text_starts_with(start, "\xef\xbb\xbf") ? 3 : 0;
    if (!text_starts_with(start, "#!"))
        return;
    const char *interpreter = start + 2 + strspn(start + 2, " \t");
    size_t length = strcspn(interpreter, " \t\r\n");
    const char *argument = interpreter + length + strspn(interpreter + length, " \t");
    size_t argument_length = strcspn(argument, "\r\n");
    while (argument_length && strchr(" \t", argument[argument_length - 1]))
        argument_length--;
    if (length)
        strings_take(words, must(strndup(interpreter, length)));
    if (argument_length)
        strings_take(words, must(strndup(argument, argument_length)));
}

/* Adds the interpreter's words, unless the kernel can run the file as it is. */
static void choose_interpreter(const char *path, struct strings *words)
{
    char start[BINPRM_BUF_SIZE];
    if (!is_file(path) || file_read_start(AT_FDCWD, path, start, sizeof start) < 0 ||
        text_starts_with(start, ELFMAG))
        return;
    bool plain_shebang = text_starts_with(start, "#!") && start[strcspn(start, "\r\n")] != '\r';
    if (plain_shebang && access(path, X_OK) == 0)
        return;
    read_shebang(start, words);
    for (size_t i = 0; i < COUNT_OF(interpreters) && !words->count; i++)
        if (text_ends_with(path, interpreters[i][0]))
            strings_add(words, interpreters[i][1]);
}

static int fail_without_interpreter(const char *script, const char *interpreter,
                                    struct error *error)
{
    error_describe(error, 0, "%s: its interpreter %s was not found", script, interpreter);
    return STATUS_NOT_EXECUTABLE;
}

int command_find(struct command *command, char *const *argv, bool interpret, struct error *error)
{
    auto_free char *path = search_path(argv[0]);
    if (path && interpret && is_file(argv[0]) && !is_same_file(path, argv[0])) {
        error_describe(error, 0, "%s could be ./%s or %s; say which to test", argv[0], argv[0],
                       path);
        return STATUS_FAILED;
    }
    if (!path && interpret && is_file(argv[0]))
        path = path_join(".", argv[0]);
    if (!path) {
        error_describe(error, 0, "%s: command not found%s", argv[0],
                       is_file(argv[0]) ? "; a file in this directory needs ./ before it" : "");
        return STATUS_NOT_FOUND;
    }
    if (interpret)
        choose_interpreter(path, &command->argv);
    bool interpreted = command->argv.count > 0;
    command->path = interpreted ? search_path(command->argv.items[0]) : text_copy(path);
    if (!command->path)
        return fail_without_interpreter(argv[0], command->argv.items[0], error);

    strings_add(&command->argv, interpreted ? path : argv[0]);
    while (*++argv)
        strings_add(&command->argv, *argv);
    return 0;
}

static void read_loader(int fd, const Elf64_Ehdr *header, struct strings *words)
{
    for (int i = 0; i < header->e_phnum; i++) {
        Elf64_Phdr segment;
        char loader[PATH_MAX] = "";
        if (pread(fd, &segment, sizeof segment, (off_t)(header->e_phoff + i * sizeof segment)) ==
                sizeof segment &&
            segment.p_type == PT_INTERP &&
            pread(fd, loader, sizeof loader - 1, (off_t)segment.p_offset) > 0)
            strings_add(words, loader);
    }
}

void command_list_programs(const char *path, struct strings *programs)
{
    enum {
        DEPTH_LIMIT = 6
    };
    union {
        char text[BINPRM_BUF_SIZE];
        Elf64_Ehdr header;
    } start = {""};
    auto_strings struct strings next = {0};
    auto_close int fd =
        programs->count < DEPTH_LIMIT && is_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    /* A directory would grant all that is in it. */
    if (is_file(path))
        strings_add(programs, path);
    if (fd < 0 || read(fd, start.text, sizeof start.text - 1) < 0)
        return;
    if (text_starts_with(start.text, ELFMAG))
        read_loader(fd, &start.header, &next);
    else if (text_starts_with(start.text, "#!"))
        read_shebang(start.text, &next);
    else
        strings_add(&next, "/bin/sh");
    /* The program chooses these names, so it gets only what could run it. */
    if (next.count && access(next.items[0], X_OK) == 0)
        command_list_programs(next.items[0], programs);
}

int command_execute(const struct command *command, char *const *environment, struct error *error)
{
    /* The path has a slash, so this only adds the shell for a script without a shebang. */
    execvpe(command->path, command->argv.items, environment);
    int failure = errno;
    char start[BINPRM_BUF_SIZE] = "";
    auto_strings struct strings shebang = {0};
    if (failure == ENOENT && file_read_start(AT_FDCWD, command->path, start, sizeof start) > 0)
        read_shebang(start, &shebang);

    if (shebang.count && start[strcspn(start, "\r\n")] == '\r')
        error_describe(error, 0, "%s: its #! line ends in a carriage return, as saved on Windows",
                       command->path);
    else if (shebang.count)
        return fail_without_interpreter(command->path, shebang.items[0], error);
    else if (failure == ENOENT)
        error_describe(error, 0, "%s: its dynamic loader was not found", command->path);
    else
        error_describe(error, failure, "cannot execute %s", command->path);
    return STATUS_NOT_EXECUTABLE;
}
