/* A libFuzzer target for the parsers that read what a program sends. */
#include "tests/fuzz/packets.h"

#include "tests/fuzz/fuzz.h"

/* The input is tried as it is, and as damage to the sample that its first byte picks. So a run with
 * no corpus gets past the headers at once. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes input = {(const char *)data, size};
    check_packet(input);

    struct bytes sample = packet_samples[bytes_take_number(&input, 1) % COUNT_OF(packet_samples)];
    auto_buffer struct buffer damaged = {0};
    buffer_add(&damaged, sample);
    struct bytes damage = bytes_take(&input, sample.size);
    for (size_t i = 0; i < damage.size; i++)
        damaged.data[i] = (char)(damaged.data[i] ^ damage.data[i]);
    buffer_add(&damaged, input);
    check_packet(buffer_bytes(&damaged));
    return 0;
}
