#include "base/strings.h"

#include "tests/unit/unit.h"

TEST(a_list_ends_in_null_at_every_length)
{
    auto_strings struct strings list = {0};
    for (size_t count = 1; count <= 130; count++) {
        strings_add(&list, "item");
        assert_int_equal(list.count, count);
        assert_null(list.items[count]);
    }
}

TEST(a_sorted_list_has_no_duplicates_and_can_grow_again)
{
    auto_strings struct strings list = {0};
    strings_sort_unique(&list);
    assert_strings(&list, "");
    for (char **word = WORDS("b", "a", "b", "c", "a"); *word; word++)
        strings_add(&list, *word);
    strings_sort_unique(&list);
    assert_null(list.items[list.count]);
    strings_add(&list, "0");
    assert_strings(&list, "a|b|c|0");
    assert_true(strings_contain(&list, "c"));
    assert_false(strings_contain(&list, "d"));
}

TEST(a_command_has_quotes_only_where_needed)
{
    struct strings list = {WORDS("ls", "--color=auto", "", "a b", "it's"), 5};
    assert_new_string(strings_as_command(&list), "ls --color=auto '' 'a b' 'it'\\''s'");
}

TEST(a_shell_reads_quoted_words_back)
{
    static const char *const pieces[] = {"a", " ", "'", "\"", "\\", "$", "*", "~", "#", "\n", "é"};
    auto_strings struct strings words = {0};
    for (int i = 0; i < 1000; i++) {
        char word[12];
        random_text(word, sizeof word, pieces, COUNT_OF(pieces));
        strings_add(&words, word);
    }
    auto_free char *quoted = strings_as_command(&words), *printed = NULL;
    auto_free char *script = text_format("printf '%%s|' %s; printf end", quoted);
    FILE *shell = must(popen(script, "r")); // NOLINT(cert-env33-c): the shell is the judge here
    assert_true(file_read_all(fileno(shell), SIZE_MAX, &printed) > 0);
    assert_int_equal(pclose(shell), 0);
    strings_add(&words, "end");
    assert_strings(&words, printed);
}

TEST(a_suffix_may_be_longer_than_the_text)
{
    assert_true(text_ends_with("a.json", ".json"));
    assert_true(text_ends_with("", ""));
    assert_false(text_ends_with("son", ".json"));
}

TEST(only_whole_words_are_found)
{
    assert_true(text_has_word("ssh-add ssh scp", "ssh"));
    assert_true(text_has_word("ssh-add ssh scp", "scp"));
    assert_false(text_has_word("ssh-add ssh scp", "add"));
    assert_false(text_has_word("ssh", ""));
}

TEST(the_first_of_the_nearest_candidates_is_suggested)
{
    struct suggestion suggestion = {.typed = "KITTEN"};
    suggestion_offer(&suggestion, "sitting");
    assert_int_equal(suggestion.distance, 3);
    suggestion_offer(&suggestion, "mitten");
    suggestion_offer(&suggestion, "bitten");
    assert_string_equal(suggestion.nearest, "mitten");
    assert_int_equal(suggestion.distance, 1);
}

TEST(a_very_long_word_is_near_nothing)
{
    auto_free char *typed = text_format("%1000s", "");
    struct suggestion suggestion = {.typed = typed};
    suggestion_offer(&suggestion, "run");
    assert_true(suggestion.distance > 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_ends_in_null_at_every_length),
        cmocka_unit_test(a_sorted_list_has_no_duplicates_and_can_grow_again),
        cmocka_unit_test(a_command_has_quotes_only_where_needed),
        cmocka_unit_test(a_shell_reads_quoted_words_back),
        cmocka_unit_test(a_suffix_may_be_longer_than_the_text),
        cmocka_unit_test(only_whole_words_are_found),
        cmocka_unit_test(the_first_of_the_nearest_candidates_is_suggested),
        cmocka_unit_test(a_very_long_word_is_near_nothing),
    };
    return cmocka_run_group_tests_name("strings", tests, NULL, NULL);
}
