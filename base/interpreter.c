#include "base/interpreter.h"

#include "base/memory.h"
#include "base/path.h"

static const struct language {
    const char *programs; /* without a version */
    const char *inline_letters;
    const char *valued_options;
} languages[] = {
    {"sh ash bash dash ksh mksh zsh csh tcsh fish", "c", "-o -O --rcfile --init-file"},
    {"python pypy", "c", "-W -X"},
    {"node nodejs", "ep", "-r --require --import --loader"},
    {"perl", "eE", ""},
    {"ruby lua", "e", "-r -I -l"},
    {"php", "r", "-d -c"},
};

static const struct language *find_language(const char *path)
{
    auto_free char *name = must(strndup(path_name(path), strcspn(path_name(path), "0123456789. ")));
    for (size_t i = 0; name[0] && i < COUNT_OF(languages); i++)
        if (text_has_word(languages[i].programs, name))
            return &languages[i];
    return NULL;
}

struct script interpreter_find_script(const char *exe, const struct strings *argv)
{
    bool goes_by_name = argv->count && text_equal(path_name(exe), "busybox");
    size_t name =
        goes_by_name && argv->count > 1 && text_equal(path_name(argv->items[0]), "busybox");
    const struct language *language = find_language(goes_by_name ? argv->items[name] : exe);
    bool is_shell = language == &languages[0], is_python = language == &languages[1];
    for (size_t i = name + 1; language && i < argv->count; i++) {
        const char *word = argv->items[i];
        bool is_letters =
            word[0] == '-' && word[1] != '-' && !strchr(is_python ? "WX" : "MI", word[1]);
        if (text_equal(word, "-") || text_equal(word, "/dev/stdin") ||
            (is_shell && is_letters && strchr(word, 's')))
            break;
        if (word[0] != '-')
            return (struct script){SCRIPT_FILE, word, is_shell};
        if (is_python && word[1] != '-' && text_ends_with(word, "m") && i + 1 < argv->count)
            return (struct script){SCRIPT_MODULE, argv->items[i + 1]};
        if (is_python && text_starts_with(word, "-m"))
            return (struct script){SCRIPT_MODULE, word + 2};
        if ((is_letters && strpbrk(word, language->inline_letters)) ||
            text_has_word("--eval --print --version --help", word))
            return (struct script){SCRIPT_INLINE, NULL, is_shell};
        i += text_has_word(language->valued_options, word) ||
             (is_shell && is_letters && text_ends_with(word, "o"));
    }
    return (struct script){language ? SCRIPT_INPUT : SCRIPT_NONE, NULL, is_shell};
}
