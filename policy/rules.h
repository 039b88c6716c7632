/* Behaviour rules, compiled from the form that docs/rules.md describes. */
#pragma once

#include <jansson.h>
#include <stdint.h>
#include <sys/param.h>

#include "base/error.h"
#include "base/strings.h"

enum event {
    EVENT_EXEC,
    EVENT_READ,
    EVENT_WRITE,
    EVENT_DELETE,
    EVENT_CHANGE,
    EVENT_CONNECT,
    EVENT_LISTEN,
    EVENT_SYSCALL,
    EVENT_DENIAL,
    EVENT_DOWNLOAD_RUN,
    EVENT_REMOTE_SHELL,
    EVENT_DECOY,
    EVENT_ENTROPY,
    EVENT_GAP,
    EVENT_PRELOAD,
    EVENT_LIMIT,
};

/* In the order of tag_names. */
enum tag {
    TAG_FAILED = 1L << 0,
    TAG_NEW = 1L << 1,
    TAG_DELETED = 1L << 2,
    TAG_ON_NETWORK = 1L << 3,
    TAG_SECRET = 1L << 4,
    TAG_DECOY = 1L << 5,
    TAG_ABSENT = 1L << 6,
    TAG_OWN = 1L << 7,
    TAG_OTHER_PROCESS = 1L << 8,
    TAG_TRUNCATE = 1L << 9,
    TAG_CREATED = 1L << 10,
    TAG_MODIFIED = 1L << 11,
    TAG_SETUID = 1L << 12,
    TAG_IN_PROJECT = 1L << 13,
    TAG_ALLOWED = 1L << 14,
    TAG_BLOCKED = 1L << 15,
    TAG_SINKHOLED = 1L << 16,
    TAG_LOCAL = 1L << 17,
    TAG_LOOKUP = 1L << 18,
    TAG_BY_ADDRESS = 1L << 19,
    TAG_PRIVATE = 1L << 20,
    TAG_SENT = 1L << 21,
    TAG_WRITTEN = 1L << 22,
    TAG_ARGUMENT = 1L << 23,
    TAG_VARIABLE = 1L << 24,
    TAG_ENCODED = 1L << 25,
    TAG_PACKED = 1L << 26,
    TAG_NOISE = 1L << 27,
    TAG_EXECUTED = 1L << 28,
    TAG_CONVERTED = 1L << 29,
    TAG_CONNECTED = 1L << 30,
    TAG_APPEND = 1L << 31,
    TAG_EMPTY = 1L << 32,
    TAG_OVERWRITTEN = 1L << 33,
    TAG_RUNNING = 1L << 34,
    TAG_HIDDEN = 1L << 35,
    TAG_SYSTEM = 1L << 36,
    TAG_ISSUER = 1L << 37,
};

enum severity {
    SEVERITY_INFO,
    SEVERITY_LOW,
    SEVERITY_MEDIUM,
    SEVERITY_HIGH,
    SEVERITY_CRITICAL,
};

/* Each ends in NULL. */
extern const char *const event_names[], *const tag_names[], *const severity_names[];

int severity_points(enum severity severity);

struct condition {
    uint64_t events; /* a bit for each */
    uint64_t tags;
    struct strings target, detail, program, command, ancestor; /* empty for any */
    uint8_t endings[(UINT8_MAX + 1) / NBBY]; /* a bit for each byte that a target may end in */
};

struct conditions {
    struct condition *items;
    size_t count;
};

struct rule {
    char *name, *summary;
    char *attack; /* or NULL */
    enum severity severity;
    int points;
    size_t count;
    struct conditions when, unless;
    uint64_t excuses; /* tags that meet `unless` on their own, and so spare the patterns */
    struct strings after;
};

struct rules {
    struct rule *items;
    size_t count;
};

#define YARA_RULE_PREFIX "yara:"

void rules_add_built_in(struct rules *rules);

/* Adds a list of rules. Each replaces one of the same name. */
int rules_add(struct rules *rules, const json_t *list, struct error *error);

/* Where the first bad rule begins, in the text from the key of their list on; or else that key. */
const char *rules_locate_fault(const char *key);

/* Fails if `after`, or one of these names, refers to no rule. */
int rules_check_names(const struct rules *rules, const struct strings *ignored,
                      struct error *error);

const struct rule *rules_find(const struct rules *rules, const char *name);
void rules_free(struct rules *rules);
