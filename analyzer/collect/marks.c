#include "analyzer/collect/marks.h"

#include <sys/param.h>

#include "analyzer/collect/unwrap.h"
#include "base/memory.h"

enum {
    BITS_PER_CHARACTER = 5,
    LAYER_LIMIT = 4,
};

struct search {
    const struct marks *marks;
    mark_found *found;
    void *context;
    bool *is_found;
    struct strings layers;
};

/* Takes in a character, if it counts. */
static bool roll(uint64_t *gram, unsigned char byte)
{
    bool counts = (unsigned)(byte | ' ') - 'a' < 26 || (unsigned)byte - '0' < 10;
    uint64_t next = (*gram << BITS_PER_CHARACTER | (byte & 31)) &
                    ((UINT64_C(1) << BITS_PER_CHARACTER * MARK_LENGTH) - 1);
    *gram = counts ? next : *gram;
    return counts;
}

static size_t hash(uint64_t gram)
{
    return gram * UINT64_C(0x9e3779b97f4a7c15) >> 44;
}

void marks_add(struct marks *marks, const char *name, const char *mark)
{
    if (!marks->filter)
        marks->filter = allocate(MARK_FILTER_BITS / NBBY);
    if (!marks->names.count || !text_equal(marks->names.items[marks->names.count - 1], name))
        strings_add(&marks->names, name);
    uint64_t gram = 0;
    for (size_t length = 0; *mark; mark++) {
        if (!roll(&gram, *mark) || ++length < MARK_LENGTH)
            continue;
        *array_push(marks) = (struct gram){gram, marks->names.count - 1};
        setbit(marks->filter, hash(gram));
    }
    marks->is_sorted = false;
}

static int compare_grams(const void *a, const void *b)
{
    const struct gram *x = a, *y = b;
    return (x->value > y->value) - (x->value < y->value);
}

void marks_seal(struct marks *marks)
{
    if (!marks->is_sorted && marks->count)
        qsort(marks->items, marks->count, sizeof *marks->items, compare_grams);
    marks->is_sorted = true;
}

static void search_plain(struct search *search, struct bytes data)
{
    const struct marks *marks = search->marks;
    struct gram wanted = {0};
    for (size_t i = 0; i < data.size; i++) {
        roll(&wanted.value, data.data[i]);
        const struct gram *gram =
            isset(marks->filter, hash(wanted.value))
                ? bsearch(&wanted, marks->items, marks->count, sizeof wanted, compare_grams)
                : NULL;
        if (!gram || search->is_found[gram->name])
            continue;
        auto_free char *encoding = strings_join(&search->layers, ", ");
        search->is_found[gram->name] = true;
        search->found(search->context, marks->names.items[gram->name], encoding);
    }
}

static void search_layer(struct unwrapper *unwrapper, const char *encoding, struct bytes data)
{
    struct search *search = unwrapper->context;
    if (encoding)
        strings_add(&search->layers, encoding);
    search_plain(search, data);
    if (search->layers.count < LAYER_LIMIT)
        unwrap(unwrapper, data);
    if (encoding)
        free(take_pointer(&search->layers.items[--search->layers.count]));
}

bool marks_search(const struct marks *marks, struct bytes data, mark_found *found, void *context)
{
    enum {
        LEAST_BUDGET = 256 << 20,
        EXPANSION = 64
    };
    if (!marks->count)
        return true;
    auto_free bool *is_found = allocate(marks->names.count);
    struct search search = {marks, found, context, is_found};
    struct unwrapper unwrapper = {search_layer, &search,
                                  LEAST_BUDGET + EXPANSION * (int64_t)data.size};
    search_layer(&unwrapper, NULL, data);
    strings_free(&search.layers);
    return unwrapper.budget > 0;
}

void marks_free(struct marks *marks)
{
    strings_free(&marks->names);
    free(marks->items);
    free(marks->filter);
    *marks = (struct marks){0};
}
