#include "analyzer/collect/unwrap.h"

#include <ctype.h>
#include <pthread.h>
#include <sys/param.h>
#define ZLIB_CONST
#include <zlib.h>

#include "analyzer/collect/marks.h"
#include "base/memory.h"

enum {
    FOREIGN = -1,
    FRAMING = -2,
    PIECE = 1 << 20,
    OVERLAP = 1024,
};

static struct alphabet {
    const char *name;
    unsigned bits;
    unsigned phases; /* how many characters make a whole number of bytes */
    const char *digits[2];
    const char *framing;
    short values[256];
} alphabets[] = {
    {"base64",
     6,
     4,
     {"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"},
     "\r\n."},
    {"base32",
     5,
     8,
     {"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", "abcdefghijklmnopqrstuvwxyz234567"},
     "\r\n."},
    {"hex", 4, 2, {"0123456789abcdef", "0123456789ABCDEF"}, "\r\n.: \\x"},
};

static void index_alphabets(void)
{
    for (struct alphabet *alphabet = alphabets; alphabet < alphabets + COUNT_OF(alphabets);
         alphabet++) {
        for (size_t i = 0; i < COUNT_OF(alphabet->values); i++)
            alphabet->values[i] = FOREIGN;
        for (const char *at = alphabet->framing; *at; at++)
            alphabet->values[(uint8_t)*at] = FRAMING;
        for (int i = 0; i < 1 << alphabet->bits; i++)
            alphabet->values[(uint8_t)alphabet->digits[0][i]] =
                alphabet->values[(uint8_t)alphabet->digits[1][i]] = (short)i;
    }
}

static void hand_on(struct unwrapper *unwrapper, const char *encoding, struct bytes decoded)
{
    unwrapper->budget -= (int64_t)decoded.size;
    if (decoded.size >= MARK_LENGTH && unwrapper->budget > 0)
        unwrapper->take(unwrapper, encoding, decoded);
}

/* A run may begin with characters that only happen to be in the alphabet, so each start is tried.
 */
static void decode_run(struct unwrapper *unwrapper, const struct alphabet *alphabet,
                       struct bytes run, struct buffer *decoded)
{
    for (unsigned phase = 0; phase < alphabet->phases; phase++) {
        char *out = buffer_reserve(decoded, run.size);
        unsigned held = 0, bits = 0, skipped = 0;
        for (size_t i = 0; i < run.size; i++) {
            int value = alphabet->values[(uint8_t)run.data[i]];
            if (value < 0 || skipped++ < phase)
                continue;
            held = held << alphabet->bits | value;
            if ((bits += alphabet->bits) >= NBBY)
                *out++ = (char)(held >> (bits -= NBBY));
        }
        hand_on(unwrapper, alphabet->name, (struct bytes){decoded->data, out - decoded->data});
    }
}

/* A run of one character, as in padding, holds nothing. */
static void decode_runs(struct unwrapper *unwrapper, const struct alphabet *alphabet,
                        struct bytes data)
{
    auto_buffer struct buffer decoded = {0};
    size_t start = 0, changes = 0;
    for (size_t i = 0; i <= data.size && unwrapper->budget > 0; i++) {
        int value = i < data.size ? alphabet->values[(uint8_t)data.data[i]] : FOREIGN;
        changes += value >= 0 && (i == start || data.data[i] != data.data[i - 1]);
        if (value != FOREIGN)
            continue;
        if (changes >= MARK_LENGTH && (i - start) * alphabet->bits >= MARK_LENGTH * NBBY)
            decode_run(unwrapper, alphabet, (struct bytes){data.data + start, i - start}, &decoded);
        start = i + 1;
        changes = 0;
    }
}

/* Also the escapes with which JSON breaks up base64. */
static void decode_escapes(struct unwrapper *unwrapper, struct bytes data)
{
    const short *hex = alphabets[2].values;
    size_t escapes = 0, size = 0;
    if (!bytes_contain(data, "%0") && !bytes_contain(data, "%2") && !bytes_contain(data, "%3") &&
        !bytes_contain(data, "%4") && !bytes_contain(data, "%6") && !bytes_contain(data, "\\n"))
        return;
    auto_free char *decoded = must(malloc(data.size));
    for (const uint8_t *at = (const uint8_t *)data.data, *end = at + data.size; at < end; at++) {
        bool is_percent = at[0] == '%' && end - at > 2 && hex[at[1]] >= 0 && hex[at[2]] >= 0;
        bool is_backslash = at[0] == '\\' && end - at > 1 && (at[1] == 'n' || at[1] == '/');
        decoded[size++] = (char)(is_percent      ? hex[at[1]] << 4 | hex[at[2]]
                                 : !is_backslash ? at[0]
                                 : at[1] == 'n'  ? '\n'
                                                 : '/');
        at += is_percent ? 2 : is_backslash;
        escapes += is_percent || is_backslash;
    }
    /* Binary data has a few by chance. */
    if (escapes * 256 > data.size || (escapes && data.size < PIECE / 16))
        hand_on(unwrapper, "escapes", (struct bytes){decoded, size});
}

/* Returns how much of the data belonged to the stream. */
static size_t inflate_stream(struct unwrapper *unwrapper, const char *name, int window,
                             struct bytes data)
{
    z_stream stream = {.next_in = (const Bytef *)data.data, .avail_in = data.size};
    auto_free char *piece = must(malloc(OVERLAP + PIECE));
    size_t kept = 0;
    for (int result = inflateInit2(&stream, window); result == Z_OK && unwrapper->budget > 0;) {
        stream.next_out = (Bytef *)piece + kept;
        stream.avail_out = PIECE;
        result = inflate(&stream, Z_SYNC_FLUSH);
        size_t size = kept + PIECE - stream.avail_out;
        hand_on(unwrapper, name, (struct bytes){piece, size});
        kept = MIN(size, OVERLAP);
        memmove(piece, piece + size - kept, kept);
    }
    inflateEnd(&stream);
    unwrapper->budget -= OVERLAP;
    return stream.total_out ? stream.total_in : 0;
}

static void inflate_streams(struct unwrapper *unwrapper, struct bytes data)
{
    enum {
        ZIP_HEADER = 30,
        EITHER_HEADER = 32
    };
    for (size_t used; data.size > MARK_LENGTH && unwrapper->budget > 0;
         bytes_take(&data, MAX(used, 1))) {
        const uint8_t *at = (const uint8_t *)data.data;
        used = 0;
        if ((at[0] == 0x1f && at[1] == 0x8b && at[2] == Z_DEFLATED) ||
            (at[0] == 0x78 && (at[1] == 1 || at[1] == 0x5e || at[1] == 0x9c || at[1] == 0xda))) {
            used = inflate_stream(unwrapper, "gzip", MAX_WBITS + EITHER_HEADER, data);
        } else if (at[0] == 'P' && bytes_start_with(data, "PK\3\4") && data.size > ZIP_HEADER) {
            /* A directory has no stream, and the next header follows at once. */
            struct bytes member = data;
            used = bytes_take(&member, ZIP_HEADER + (at[26] | at[27] << 8) + (at[28] | at[29] << 8))
                       .size;
            used += at[8] == Z_DEFLATED ? inflate_stream(unwrapper, "zip", -MAX_WBITS, member) : 0;
        }
    }
}

void unwrap(struct unwrapper *unwrapper, struct bytes data)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, index_alphabets);
    for (size_t i = 0; i < COUNT_OF(alphabets); i++)
        decode_runs(unwrapper, &alphabets[i], data);
    decode_escapes(unwrapper, data);
    inflate_streams(unwrapper, data);
}
