#include "tracer/sandbox/decoys.h"

#include <ctype.h>
#include <sys/random.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "base/path.h"
#include "tracer/sandbox/decoy_files.h"

static char *random_text(size_t length, char kind)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    char *text = allocate(length + 1);
    must(getrandom(text, length, 0) < 0 ? NULL : text);
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = text[i];
        text[i] = (char)(kind == 'x' ? tolower(digits[byte % 16])
                                     : digits[byte % (kind == '^' ? 36 : 62)]);
    }
    return text;
}

static struct decoy *make_decoy(const struct decoy_template *template, const char *purpose,
                                const char *owners)
{
    struct decoy *decoy = allocate(sizeof *decoy);
    struct buffer text = {0};
    for (const char *at = template->text; *at; at++) {
        if (at[0] != '{' || !isdigit((unsigned char)at[1])) {
            buffer_add(&text, (struct bytes){at, 1});
            continue;
        }
        char *kind;
        size_t length = strtoul(at + 1, &kind, 10);
        char *mark = random_text(length, *kind);
        buffer_add(&text, bytes_of(mark));
        strings_take(&decoy->marks, mark);
        at = strchr(kind, '}');
    }
    *decoy = (struct decoy){text.data, decoy->marks, purpose, owners, template->services};
    return decoy;
}

static const struct secret_place *find_place(const struct secrets *secrets, const char *path,
                                             bool only_hidden)
{
    const struct map_entry *entry = map_find_ancestor(&secrets->hidden, path);
    entry = entry || only_hidden ? entry : map_find_ancestor(&secrets->absent, path);
    return entry ? entry->value : NULL;
}

void decoys_make_files(struct decoys *decoys, const struct secrets *secrets, const char *root)
{
    auto_strings struct strings homes = {0};
    const char *const own[] = {path_home(), path_account_home()};
    for (size_t i = 0; i < COUNT_OF(own); i++) {
        auto_free char *home = own[i] ? path_join(root, own[i]) : NULL;
        path_add_real(&homes, home);
    }
    strings_sort_unique(&homes);
    for (size_t i = 0; i < homes.count; i++) {
        /* Where the home is a repository, git would list new ones, and add them. */
        auto_free char *repository = path_join(homes.items[i], ".git");
        bool is_repository = access(repository, F_OK) == 0;
        for (const struct decoy_template *template = decoy_files; template->name; template ++) {
            auto_free char *path = path_join(homes.items[i], template->name);
            const struct secret_place *place = find_place(secrets, path, is_repository);
            if (place)
                map_add(&decoys->files, path)->value =
                    make_decoy(template, place->purpose, place->owners);
        }
    }
}

static void add_variable(struct decoys *decoys, struct environment *environment, const char *name,
                         const struct decoy_template *template)
{
    struct map_entry *entry = map_add(&decoys->variables, name);
    if (entry->value)
        return;
    struct decoy *decoy = entry->value = make_decoy(template, "secret variable", template->owners);
    strings_take(&environment->kept, text_format("%s=%s", name, decoy->text));
}

void decoys_make_variables(struct decoys *decoys, struct environment *environment,
                           const struct strings *keep)
{
    static const struct decoy_template token = {NULL, "", "{40}", ""},
                                       url = {NULL, "", "https://app:{24}@db.internal/app", ""};
    for (const struct decoy_template *template = decoy_variables; template->name; template ++)
        if (!environment_is_kept(template->name, keep))
            add_variable(decoys, environment, template->name, template);
    for (size_t i = 0; i < environment->hidden.count; i++) {
        const char *name = environment->hidden.items[i], *value = getenv(name);
        /* One that names a file, a socket or a proxy would only send its program astray. */
        if (value && value[0] != '/' && !strcasestr(name, "proxy") && !strcasestr(name, "index"))
            add_variable(decoys, environment, name, strstr(value, "://") ? &url : &token);
    }
}

void decoy_free(struct decoy *decoy)
{
    free(decoy->text);
    strings_free(&decoy->marks);
    free(decoy);
}

void decoys_free(struct decoys *decoys)
{
    MAP_FOREACH(entry, &decoys->files)
        decoy_free(entry->value);
    MAP_FOREACH(entry, &decoys->variables)
        decoy_free(entry->value);
    map_free(&decoys->files);
    map_free(&decoys->variables);
}
