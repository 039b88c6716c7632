#include "analyzer/collect/signatures.h"

#include <fts.h>
#include <yara.h>

#include "base/embed.h"
#include "base/memory.h"
#include "base/path.h"

EMBED(starter_rules, "analyzer/collect/starter.yar");

enum {
    TIME_LIMIT_S = 60
};

#define STARTER_NAMESPACE "" /* the others are paths */

struct compilation {
    const char *path;
    struct error *error;
};

static void note_error(int level, const char *included, int line, const YR_RULE *rule,
                       const char *message, void *context)
{
    const struct compilation *compilation = context;
    (void)rule;
    if (level == YARA_ERROR_LEVEL_ERROR && !compilation->error->message[0])
        error_describe(compilation->error, 0, "%s:%d: %s", included ? included : compilation->path,
                       line, message);
}

/* Each file has a namespace of its own, so that two may use one name. */
static int add_file(YR_COMPILER *compiler, const char *path, struct error *error)
{
    auto_fclose FILE *file = fopen(path, "re");
    char mark[3];
    if (!file)
        return error_errno(error, "cannot read the YARA rules %s", path);
    if (fread(mark, sizeof mark, 1, file) != 1 || memcmp(mark, "\xef\xbb\xbf", sizeof mark) != 0)
        fseek(file, 0, SEEK_SET);
    yr_compiler_set_callback(compiler, note_error, &(struct compilation){path, error});
    return yr_compiler_add_file(compiler, file, path, path) ? -1 : 0;
}

static bool is_rule_file(const FTSENT *entry)
{
    const char *extension = strrchr(entry->fts_name, '.');
    return entry->fts_level == FTS_ROOTLEVEL ||
           (extension && entry->fts_name[0] != '.' &&
            (strcasecmp(extension, ".yar") == 0 || strcasecmp(extension, ".yara") == 0));
}

static int list_files(char *path, struct strings *files, struct error *error)
{
    size_t before = files->count;
    FTS *walk = must(fts_open((char *[]){path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL));
    for (const FTSENT *entry; (entry = fts_read(walk));)
        if (entry->fts_info == FTS_DNR ||
            (entry->fts_info != FTS_D && entry->fts_info != FTS_DP && is_rule_file(entry)))
            strings_add(files, entry->fts_path);
    fts_close(walk);
    return files->count > before ? 0 : error_set(error, "%s holds no *.yar or *.yara file", path);
}

static int compile(YR_COMPILER *compiler, const struct strings *patterns, struct error *error)
{
    auto_strings struct strings paths = {0}, files = {0};
    for (size_t i = 0; i < patterns->count; i++) {
        size_t before = paths.count;
        path_add_matches(&paths, patterns->items[i]);
        if (paths.count == before)
            return error_set(error, "no YARA rules match %s", patterns->items[i]);
    }
    for (size_t i = 0; i < paths.count; i++)
        if (list_files(paths.items[i], &files, error) < 0)
            return -1;
    strings_sort_unique(&files);
    yr_compiler_define_string_variable(compiler, "origin", "");
    yr_compiler_set_callback(compiler, note_error, &(struct compilation){"starter.yar", error});
    if (yr_compiler_add_string(compiler, starter_rules, STARTER_NAMESPACE))
        return -1;
    for (size_t i = 0; i < files.count; i++)
        if (add_file(compiler, files.items[i], error) < 0)
            return -1;
    return 0;
}

int signatures_compile(const struct strings *paths, YR_RULES **rules, struct error *error)
{
    YR_COMPILER *compiler;
    error->message[0] = '\0';
    if (yr_initialize() || yr_compiler_create(&compiler))
        return error_set(error, "cannot start libyara");
    int result = compile(compiler, paths, error);
    if (result == 0 && yr_compiler_get_rules(compiler, rules))
        result = error_set(error, "out of memory for the YARA rules");
    yr_compiler_destroy(compiler);
    return result;
}

YR_SCANNER *signatures_open_scanner(YR_RULES *rules)
{
    YR_SCANNER *scanner = NULL;
    yr_scanner_create(rules, &scanner);
    yr_scanner_set_flags(must(scanner), SCAN_FLAGS_NO_TRYCATCH | SCAN_FLAGS_FAST_MODE |
                                            SCAN_FLAGS_REPORT_RULES_MATCHING);
    yr_scanner_set_timeout(scanner, TIME_LIMIT_S);
    return scanner;
}

void signatures_close_scanner(YR_SCANNER *scanner)
{
    if (scanner)
        yr_scanner_destroy(scanner);
}

struct scan {
    struct window *window;
    YR_MEMORY_BLOCK block;
    signature_found *found;
    void *context;
    bool is_flooded;
};

static struct bytes meta_of(const YR_RULE *rule, const char *name)
{
    const YR_META *meta;
    yr_rule_metas_foreach(rule, meta)
    {
        if (meta->type == META_TYPE_STRING && text_equal(meta->identifier, name))
            return bytes_of(meta->string);
    }
    return bytes_of("");
}

/* A string that matches too often has matched, but is no longer counted. Our own rules count only
 * in small files. */
static bool is_ours(const YR_SCAN_CONTEXT *scanner, const YR_STRING *string)
{
    return text_equal(scanner->rules->rules_table[string->rule_idx].ns->name, STARTER_NAMESPACE);
}

static int on_message(YR_SCAN_CONTEXT *scanner, int message, void *data, void *context)
{
    struct scan *scan = context;
    const YR_RULE *rule = data;
    scan->is_flooded |= message == CALLBACK_MSG_TOO_MANY_MATCHES && !is_ours(scanner, data);
    if (message == CALLBACK_MSG_RULE_MATCHING)
        scan->found(scan->context,
                    (struct record_sighting){SIGHTING_YARA, .name = bytes_of(rule->identifier),
                                             meta_of(rule, "description"),
                                             meta_of(rule, "severity"), meta_of(rule, "attack")});
    return CALLBACK_CONTINUE;
}

static const uint8_t *fetch_block(YR_MEMORY_BLOCK *block)
{
    struct bytes data = window_at(block->context, block->base);
    return data.size ? (const uint8_t *)data.data : NULL;
}

static YR_MEMORY_BLOCK *block_at(struct scan *scan, uint64_t base)
{
    if (base >= scan->window->size)
        return NULL;
    scan->block =
        (YR_MEMORY_BLOCK){window_size_at(scan->window, base), base, scan->window, fetch_block};
    return &scan->block;
}

static YR_MEMORY_BLOCK *first_block(YR_MEMORY_BLOCK_ITERATOR *blocks)
{
    return block_at(blocks->context, 0);
}

static YR_MEMORY_BLOCK *next_block(YR_MEMORY_BLOCK_ITERATOR *blocks)
{
    struct scan *scan = blocks->context;
    return block_at(scan, scan->block.base + window_step(scan->window));
}

static uint64_t whole_size(YR_MEMORY_BLOCK_ITERATOR *blocks)
{
    return ((struct scan *)blocks->context)->window->size;
}

const char *signatures_scan(YR_SCANNER *scanner, struct window *window, enum origin origin,
                            signature_found *found, void *context)
{
    static const char *const origins[] = {"executed", "written", "sent"};
    struct scan scan = {window, .found = found, context};
    yr_scanner_define_string_variable(scanner, "origin", origins[origin]);
    yr_scanner_set_callback(scanner, on_message, &scan);
    int result = yr_scanner_scan_mem_blocks(
        scanner, &(YR_MEMORY_BLOCK_ITERATOR){&scan, first_block, next_block, whole_size});
    if (result == ERROR_SCAN_TIMEOUT)
        return "YARA took over a minute";
    return result || scan.is_flooded ? "it is too much for a YARA rule" : NULL;
}

void signatures_free(YR_RULES *rules)
{
    if (!rules)
        return;
    yr_rules_destroy(rules);
    yr_finalize();
}
