#include "base/escape.h"

#include <jansson.h>

#include "tests/unit/unit.h"

static const struct {
    const char *bytes, *for_utf8, *for_terminal;
} cases[] = {
    {"", "", ""},
    {"naïve 日本 🙂", "naïve 日本 🙂", "naïve 日本 🙂"},
    {"\x1b[2J\n\x7f", "\x1b[2J\n\x7f", "\\x1b[2J\\x0a\\x7f"},
    {"\xc2\x9b", "\xc2\x9b", "\\xc2\\x9b"},                 /* the one-character CSI */
    {"\xe2\x80\x8f", "\xe2\x80\x8f", "\\xe2\\x80\\x8f"},    /* a direction mark */
    {"\xff", "\\xff", "\\xff"},                             /* never in UTF-8 */
    {"\xe6\x97", "\\xe6\\x97", "\\xe6\\x97"},               /* cut short */
    {"\xc0\xaf", "\\xc0\\xaf", "\\xc0\\xaf"},               /* overlong */
    {"\xed\xa0\x80", "\\xed\\xa0\\x80", "\\xed\\xa0\\x80"}, /* a surrogate */
    {"\xf4\x90\x80\x80", "\\xf4\\x90\\x80\\x80", "\\xf4\\x90\\x80\\x80"}, /* past Unicode */
    {"a\\b\\x4", "a\\b\\x4", "a\\b\\x4"},
    {"\\x41", "\\x5cx41", "\\x5cx41"},
};

/* Mostly what escapes and sequences are made of, which uniform bytes would seldom form. */
static void random_bytes(char *buffer, size_t size)
{
    static const char *const pieces[] = {"\\", "\\x",  "5c",   "F",    "é",
                                         "日", "🙂", "\xed", "\xf4", "\x90"};
    random_text(buffer, size, pieces, COUNT_OF(pieces));
    for (char *at = buffer; *at; at++)
        if (random_below(4) == 0)
            *at = (char)(1 + random_below(255));
}

TEST(each_sink_escapes_what_it_cannot_take)
{
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_new_string(escape_utf8(cases[i].bytes), cases[i].for_utf8);
        assert_new_string(escape_terminal(cases[i].bytes), cases[i].for_terminal);
    }
}

static void assert_reversible_utf8(const char *text, const char *bytes)
{
    json_t *validated = json_string(text);
    assert_non_null(validated);
    json_decref(validated);
    assert_new_string(escape_undo(text), bytes);
}

TEST(any_bytes_become_utf8_and_come_back)
{
    for (int round = 0; round < 20000; round++) {
        char bytes[32];
        random_bytes(bytes, sizeof bytes);
        auto_free char *text = escape_utf8(bytes);
        assert_reversible_utf8(text, bytes);
    }
}

TEST(any_bytes_reach_a_terminal_without_controls_and_come_back)
{
    for (int round = 0; round < 20000; round++) {
        char bytes[32];
        random_bytes(bytes, sizeof bytes);
        auto_free char *text = escape_terminal(bytes);
        assert_reversible_utf8(text, bytes);
        for (const unsigned char *at = (unsigned char *)text; *at; at++)
            assert_false(at[0] < ' ' || at[0] == 0x7f || (at[0] == 0xc2 && at[1] < 0xa0));
    }
}

TEST(a_printed_line_stays_one_line)
{
    char *printed;
    size_t size;
    FILE *stream = must(open_memstream(&printed, &size));
    print_line(stream, "created %s", "a\nb");
    fclose(stream);
    assert_new_string(printed, "created a\\x0ab\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sink_escapes_what_it_cannot_take),
        cmocka_unit_test(any_bytes_become_utf8_and_come_back),
        cmocka_unit_test(any_bytes_reach_a_terminal_without_controls_and_come_back),
        cmocka_unit_test(a_printed_line_stays_one_line),
    };
    return cmocka_run_group_tests_name("escape", tests, NULL, NULL);
}
