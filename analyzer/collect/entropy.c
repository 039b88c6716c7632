#include "analyzer/collect/entropy.h"

#include <ctype.h>
#include <elf.h>
#include <math.h>

#include "base/memory.h"

#define PACKED_BITS 7.2
#define CHI_SQUARED_LIMIT 400.0 /* for random bytes it is 255, give or take 23 */

enum {
    SMALLEST_PACKED = 4096,
    SMALLEST_NOISE = 24,
    SMALLEST_ENCODED = 256, /* longer than a checksum */
};

static const char *const compressed_formats[] = {
    "\x1f\x8b\x08",
    "\3757zXZ",
    "\x28\xb5\x2f\xfd",
    "BZh",
    "PK\3\4",
    "7z\xbc\xaf",
    "\x04\x22\x4d\x18",
    "LZIP",
    "Rar!",
    "\x78\x01",
    "\x78\x5e",
    "\x78\x9c",
    "\x78\xda",
    "\x89PNG",
    "\xff\xd8\xff",
    "GIF8",
    "RIFF",
    "OggS",
    "fLaC",
    "ID3",
    "\x1a\x45\xdf\xa3",
    "%PDF",
    "wOF",
    "PACK",
    "\377tOc",
    "hsqs",
    "\x1f\x9d",
    "\x89LZO",
};

static void count_bytes(struct bytes bytes, uint64_t counts[256])
{
    for (size_t i = 0; i < bytes.size; i++)
        counts[(uint8_t)bytes.data[i]]++;
}

bool entropy_is_packed(struct window *window)
{
    uint64_t counts[256] = {0};
    if (window->size < SMALLEST_PACKED || !bytes_start_with(window_at(window, 0), ELFMAG))
        return false;
    for (uint64_t base = 0; base < window->size; base += window_step(window)) {
        struct bytes part = window_at(window, base);
        count_bytes(bytes_take(&part, window_step(window)), counts);
    }
    double bits = 0;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        double share = (double)counts[i] / (double)window->size;
        bits -= counts[i] ? share * log2(share) : 0;
    }
    return bits >= PACKED_BITS;
}

bool entropy_is_blank(struct bytes start)
{
    return start.size >= SMALLEST_NOISE && memcmp(start.data, start.data + 1, start.size - 1) == 0;
}

static bool is_compressed(struct bytes start)
{
    for (size_t i = 0; i < COUNT_OF(compressed_formats); i++)
        if (bytes_start_with(start, compressed_formats[i]))
            return true;
    bool is_video = start.size > 8 && memcmp(start.data + 4, "ftyp", 4) == 0;
    bool is_lzma = start.size > 3 && memcmp(start.data, "\x5d\0\0", 3) == 0;
    return is_video || is_lzma;
}

struct census {
    size_t size, nulls, controls, spaces, high, base64;
};

static struct census take_census(struct bytes start)
{
    struct bytes sample = bytes_take(&start, ENTROPY_SAMPLE);
    struct census census = {sample.size};
    for (size_t i = 0; i < sample.size; i++) {
        uint8_t byte = sample.data[i];
        bool is_blank = byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
        census.nulls += !byte;
        census.spaces += byte == ' ';
        census.base64 += isalnum(byte) || (byte && strchr("+/=\n", byte));
        census.controls += byte && (byte < ' ' || byte == 0x7f) && !is_blank && byte != '\e';
        census.high += byte > 0x7f;
    }
    return census;
}

bool entropy_is_text(struct bytes start)
{
    struct census census = take_census(start);
    return !census.nulls && !census.controls && census.high * 10 < census.size && census.spaces;
}

/* Programs, databases and UTF-16 are full of zeros, and a translation still has its lines. */
bool entropy_is_garbled(struct bytes start)
{
    struct census census = take_census(start);
    if (start.size < SMALLEST_NOISE || is_compressed(start) || census.nulls * 4 > census.size)
        return false;
    return census.controls * 100 > census.size ||
           (census.high * 2 > census.size && !census.spaces && !bytes_contain(start, "\n")) ||
           (census.base64 == census.size && census.size > SMALLEST_ENCODED);
}

bool entropy_is_noise(struct bytes start)
{
    uint64_t counts[256] = {0};
    if (start.size < SMALLEST_NOISE || is_compressed(start))
        return false;
    /* A cipher may put a short header of its own in front. */
    bytes_take(&start, start.size > 1024 ? 256 : 0);
    struct bytes sample = bytes_take(&start, ENTROPY_SAMPLE);
    count_bytes(sample, counts);
    double expected = (double)sample.size / 256, chi_squared = 0;
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        chi_squared += ((double)counts[i] - expected) * ((double)counts[i] - expected) / expected;
    return chi_squared < CHI_SQUARED_LIMIT;
}
