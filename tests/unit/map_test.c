#include "base/map.h"

#include "base/path.h"
#include "tests/unit/unit.h"

static struct map map_of(char *const *keys)
{
    struct map map = {0};
    for (; *keys; keys++)
        map_add(&map, *keys);
    return map;
}

static const char *key_of(const struct map_entry *entry)
{
    return entry ? entry->key : "none";
}

TEST(an_empty_map_holds_nothing)
{
    struct map map = {0};
    assert_null(map_first(&map));
    assert_null(map_find(&map, ""));
    assert_null(map_find_ancestor(&map, "/a"));
    assert_null(map_find_descendant(&map, "/"));
}

TEST(adding_copies_the_key_and_keeps_the_value)
{
    auto_map struct map map = {0};
    char key[] = "key";
    struct map_entry *entry = map_add(&map, key);
    assert_null(entry->value);
    entry->value = &map;
    key[0] = 'x';
    assert_ptr_equal(map_add(&map, "key")->value, &map);
    assert_int_equal(map.count, 1);
}

TEST(random_keys_come_out_sorted_and_once)
{
    auto_map struct map map = {0};
    auto_strings struct strings keys = {0};
    for (int i = 0; i < 5000; i++) {
        strings_take(&keys, text_format("%zu", random_below(3000)));
        map_add(&map, keys.items[i]);
    }
    strings_sort_unique(&keys);
    assert_int_equal(map.count, keys.count);
    size_t seen = 0;
    MAP_FOREACH(entry, &map)
        assert_ptr_equal(entry, map_find(&map, keys.items[seen++]));
    assert_int_equal(seen, keys.count);
}

TEST(the_ancestor_is_the_one_that_climbing_finds)
{
    static const char *const pieces[] = {"/", "/a", "/b", "a", ".", "-", "\xff"};
    for (int round = 0; round < 2000; round++) {
        char path[16];
        auto_map struct map map = {0};
        for (int i = 0; i < 20; i++) {
            random_text(path, 6, pieces, COUNT_OF(pieces));
            map_add(&map, path);
        }
        random_text(path, sizeof path, pieces, COUNT_OF(pieces));
        const struct map_entry *found = map_find_ancestor(&map, path);
        while (!map_find(&map, path) && path_pop(path))
            continue;
        assert_ptr_equal(found, map_find(&map, path));
    }
}

TEST(the_nearest_ancestor_wins)
{
    auto_map struct map map = map_of(WORDS("/a", "/a/b"));
    assert_string_equal(key_of(map_find_ancestor(&map, "/a/b/c")), "/a/b");
    assert_string_equal(key_of(map_find_ancestor(&map, "/a/b")), "/a/b");
    assert_string_equal(key_of(map_find_ancestor(&map, "/a/bc")), "/a");
    assert_null(map_find_ancestor(&map, "/z"));
    map_add(&map, "/");
    assert_string_equal(key_of(map_find_ancestor(&map, "/z")), "/");
}

TEST(a_descendant_is_found_past_siblings_that_sort_before_it)
{
    auto_map struct map map = map_of(WORDS("/", "/a", "/a-b", "/a.c", "/a/z", "/b", "/bb"));
    assert_string_equal(key_of(map_find_descendant(&map, "/a")), "/a/z");
    assert_string_equal(key_of(map_find_descendant(&map, "/")), "/a");
    assert_null(map_find_descendant(&map, "/b"));
    assert_null(map_find_descendant(&map, "/a/z"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_map_holds_nothing),
        cmocka_unit_test(adding_copies_the_key_and_keeps_the_value),
        cmocka_unit_test(random_keys_come_out_sorted_and_once),
        cmocka_unit_test(the_ancestor_is_the_one_that_climbing_finds),
        cmocka_unit_test(the_nearest_ancestor_wins),
        cmocka_unit_test(a_descendant_is_found_past_siblings_that_sort_before_it),
    };
    return cmocka_run_group_tests_name("map", tests, NULL, NULL);
}
