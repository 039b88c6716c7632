#include "analyzer/collect/marks.h"

#include <openssl/evp.h>
#define ZLIB_CONST
#include <zlib.h>

#include "tests/unit/unit.h"

#define auto_marks CLEANUP(marks_free)

#define KEY "q7Lm2VxR9bTz4KwC8nHd5YsF3gJp6AeU"
#define TOKEN "Zr4Nc8Wk1Dv6Hy9Qb3Xt7Mf2"

static struct marks two_marks(void)
{
    struct marks marks = {0};
    marks_add(&marks, "key", KEY);
    marks_add(&marks, "token", TOKEN);
    marks_seal(&marks);
    return marks;
}

static void note_name(void *list, const char *name, const char *encoding)
{
    (void)encoding;
    strings_add(list, name);
}

static void note_encoding(void *list, const char *name, const char *encoding)
{
    (void)name;
    strings_add(list, encoding);
}

static char *search(const struct marks *marks, struct bytes data, mark_found *note)
{
    auto_strings struct strings found = {0};
    assert_true(marks_search(marks, data, note, &found));
    return strings_join(&found, " ");
}

#define assert_finds(marks, text, names)                                                           \
    assert_new_string(search(marks, bytes_of(text), note_name), names)

static void add_noise(struct buffer *buffer, size_t size)
{
    while (size--)
        buffer_add(buffer, (struct bytes){&(char){(char)random_below(256)}, 1});
}

typedef void encoder(struct bytes data, struct buffer *out);

static void to_base64(struct bytes data, struct buffer *out)
{
    for (size_t width = 3 * (1 + random_below(20)); data.size;) {
        char line[100];
        struct bytes piece = bytes_take(&data, width);
        EVP_EncodeBlock((uint8_t *)line, (const uint8_t *)piece.data, (int)piece.size);
        buffer_add(out, bytes_of(line));
        buffer_add(out, bytes_of("\n"));
    }
}

static void to_base32(struct bytes data, struct buffer *out)
{
    for (size_t bit = 0; bit < 8 * data.size; bit += 5) {
        struct bytes pair = {data.data + bit / 8, data.size - bit / 8};
        uint32_t wide = bytes_take_number(&pair, 1) << 8;
        wide |= bytes_take_number(&pair, 1);
        const char *digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
        buffer_add(out, (struct bytes){digits + (wide >> (11 - bit % 8) & 31), 1});
    }
}

static void add_hex(struct bytes data, const char *prefix, struct buffer *out)
{
    for (size_t i = 0; i < data.size; i++) {
        char text[8];
        snprintf(text, sizeof text, "%s%02x", prefix, (uint8_t)data.data[i]);
        buffer_add(out, bytes_of(text));
    }
}

static void to_hex(struct bytes data, struct buffer *out)
{
    add_hex(data, random_below(2) ? "" : "\\x", out);
}

static void to_url(struct bytes data, struct buffer *out)
{
    add_hex(data, "%", out);
}

static void deflate_as(struct bytes data, int window, int level, struct buffer *out)
{
    z_stream stream = {.next_in = (const Bytef *)data.data, .avail_in = data.size};
    assert_int_equal(deflateInit2(&stream, level, Z_DEFLATED, window, 8, Z_DEFAULT_STRATEGY), Z_OK);
    stream.avail_out = deflateBound(&stream, data.size);
    stream.next_out = (Bytef *)buffer_reserve(out, stream.avail_out);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    out->size += stream.total_out;
    deflateEnd(&stream);
}

static void to_gzip(struct bytes data, struct buffer *out)
{
    deflate_as(data, MAX_WBITS + 16, Z_BEST_SPEED, out);
}

static void to_zlib(struct bytes data, struct buffer *out)
{
    deflate_as(data, MAX_WBITS, 1 + (int)random_below(9), out);
}

static void wrap(struct buffer *data, const char *front, encoder *encode)
{
    struct buffer wrapped = {0};
    buffer_add(&wrapped, bytes_of(front));
    encode(buffer_bytes(data), &wrapped);
    buffer_free(data);
    *data = wrapped;
}

TEST(any_twelve_characters_are_found_and_no_eleven)
{
    auto_marks struct marks marks = two_marks();
    for (size_t start = 0; start + MARK_LENGTH <= strlen(KEY); start++) {
        struct bytes piece = {&KEY[start], MARK_LENGTH};
        assert_new_string(search(&marks, piece, note_name), "key");
        piece.size--;
        assert_new_string(search(&marks, piece, note_name), "");
    }
}

TEST(case_and_framing_do_not_hide_a_decoy)
{
    auto_marks struct marks marks = two_marks();
    assert_finds(&marks, "Q7lM2vXr9BtZ", "key");
    assert_finds(&marks, "q7L.m2V\r\nx-R 9b\"Tz", "key");
    assert_finds(&marks, "q7Lm2V0xR9bTz", "");
}

TEST(each_decoy_is_named_once)
{
    auto_marks struct marks marks = two_marks(), none = {0};
    assert_finds(&marks, TOKEN KEY TOKEN KEY, "token key");
    assert_finds(&marks, "", "");
    marks_seal(&none);
    assert_finds(&none, KEY, "");
}

TEST(the_encodings_are_named_from_the_outside_in)
{
    auto_marks struct marks marks = two_marks();
    auto_buffer struct buffer data = {0};
    buffer_add(&data, bytes_of(KEY));
    assert_new_string(search(&marks, buffer_bytes(&data), note_encoding), "");
    wrap(&data, "", to_gzip);
    wrap(&data, "", to_base64);
    assert_new_string(search(&marks, buffer_bytes(&data), note_encoding), "base64, gzip");
}

TEST(a_decoy_is_found_through_any_four_layers_and_noise_is_not)
{
    static encoder *const encoders[] = {to_base64, to_base32, to_hex, to_url, to_gzip, to_zlib};
    static const char *const fronts[] = {"", "A", "ab", "data=", "GET /f00", "{\"text\": \""};
    auto_marks struct marks marks = two_marks();
    for (int round = 0; round < 400; round++) {
        auto_buffer struct buffer data = {0};
        char layers[5] = "";
        bool has_key = round % 4;
        add_noise(&data, random_below(40));
        buffer_add(&data, bytes_of(has_key ? KEY : "nothing of any worth"));
        add_noise(&data, random_below(40));
        for (size_t layer = 0, count = 1 + random_below(4); layer < count; layer++) {
            size_t choice = random_below(COUNT_OF(encoders));
            layers[layer] = (char)('0' + choice);
            wrap(&data, fronts[random_below(COUNT_OF(fronts))], encoders[choice]);
        }
        auto_free char *found = search(&marks, buffer_bytes(&data), note_name);
        if (!text_equal(found, has_key ? "key" : ""))
            fail_msg("round %d found \"%s\" through the encoders %s", round, found, layers);
    }
}

TEST(a_decoy_is_found_where_two_pieces_of_a_long_stream_meet)
{
    auto_marks struct marks marks = two_marks();
    auto_buffer struct buffer data = {0};
    size_t padding = (1 << 20) - MARK_LENGTH / 2;
    auto_free char *zeros = allocate(padding);
    buffer_add(&data, (struct bytes){zeros, padding});
    buffer_add(&data, (struct bytes){KEY, MARK_LENGTH});
    wrap(&data, "", to_gzip);
    assert_new_string(search(&marks, buffer_bytes(&data), note_name), "key");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_twelve_characters_are_found_and_no_eleven),
        cmocka_unit_test(case_and_framing_do_not_hide_a_decoy),
        cmocka_unit_test(each_decoy_is_named_once),
        cmocka_unit_test(the_encodings_are_named_from_the_outside_in),
        cmocka_unit_test(a_decoy_is_found_through_any_four_layers_and_noise_is_not),
        cmocka_unit_test(a_decoy_is_found_where_two_pieces_of_a_long_stream_meet),
    };
    return cmocka_run_group_tests_name("marks", tests, NULL, NULL);
}
