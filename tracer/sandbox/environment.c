#include "tracer/sandbox/environment.h"

#include <ctype.h>
#include <fnmatch.h>

#include "base/memory.h"

/* A name is judged by its words, so GITHUB_TOKEN goes and TOKENIZERS_PARALLELISM stays. */
static const char secret_words[] = "KEY AUTH PASS PAT PW COOKIE JWT DSN BEARER MNEMONIC WEBHOOK";

/* These count at the end of a longer word too, as in PGPASSWORD. */
static const char *const secret_endings[] = {
    "TOKEN",      "SECRET",      "SECRETS", "PASSWORD",      "PASSWD",    "PASSPHRASE",
    "CREDENTIAL", "CREDS",       "APIKEY",  "ACCESSKEY",     "SECRETKEY", "PRIVATEKEY",
    "SSHPASS",    "CREDENTIALS", "AUTHKEY", "AUTHORIZATION",
};

static const char secret_names[] = "MYSQL_PWD BW_SESSION GPG_AGENT_INFO XAUTHORITY";

/* A token gives itself away under any name. */
static const char *const token_prefixes[] = {
    "ghp_", "gho_",  "ghs_",  "ghu_",     "github_pat_", "glpat-", "npm_", "pypi-",
    "sk-",  "xoxb-", "xoxp-", "sk_live_", "AKIA",        "ASIA",   "AIza", "hf_",
};

static bool is_secret_word(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(secret_endings); i++)
        if (text_ends_with(word, secret_endings[i]))
            return true;
    return text_has_word(secret_words, word);
}

static bool is_secret_name(const char *name)
{
    /* git refuses to run if one of a numbered series is missing, and these only name a setting. */
    if (text_starts_with(name, "GIT_CONFIG_KEY_"))
        return false;
    auto_free char *upper = text_copy(name);
    for (char *at = upper; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    if (text_has_word(secret_names, upper) || text_starts_with(upper, "OP_SESSION_"))
        return true;
    char *rest = upper;
    for (const char *word; (word = strsep(&rest, "_-.:/0123456789"));)
        if (is_secret_word(word))
            return true;
    return false;
}

static bool has_url_password(const char *value)
{
    for (const char *url = value; (url = strstr(url, "://"));) {
        url += strlen("://");
        const char *at = memrchr(url, '@', strcspn(url, "/ "));
        if (at && memchr(url, ':', at - url))
            return true;
    }
    return false;
}

static bool is_secret_value(const char *value)
{
    enum {
        SHORTEST_TOKEN = 20
    };
    bool one_long_word = strlen(value) >= SHORTEST_TOKEN && !strpbrk(value, " /");
    for (size_t i = 0; one_long_word && i < COUNT_OF(token_prefixes); i++)
        if (text_starts_with(value, token_prefixes[i]))
            return true;
    return strstr(value, "PRIVATE KEY-----") || has_url_password(value);
}

bool environment_is_secret(const char *name, const char *value)
{
    return value[0] && (is_secret_name(name) || is_secret_value(value));
}

bool environment_is_kept(const char *name, const struct strings *keep)
{
    for (size_t i = 0; i < keep->count; i++)
        if (fnmatch(keep->items[i], name, 0) == 0)
            return true;
    return false;
}

void environment_filter(struct environment *environment, char *const *variables,
                        const struct strings *keep, const char *never)
{
    for (; *variables; variables++) {
        const char *equals = strchrnul(*variables, '=');
        auto_free char *name = must(strndup(*variables, equals - *variables));
        if ((never && text_equal(name, never)) ||
            (environment_is_secret(name, *equals ? equals + 1 : "") &&
             !environment_is_kept(name, keep)))
            strings_add(&environment->hidden, name);
        else
            strings_add(&environment->kept, *variables);
    }
}

void environment_free(struct environment *environment)
{
    strings_free(&environment->kept);
    strings_free(&environment->hidden);
}
