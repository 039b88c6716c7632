/* A libFuzzer target for `replay`: the reader, the model, the judge, the reports and the printer.
 */
#include "tests/fuzz/recording.h"

#include "tests/fuzz/fuzz.h"

/* The first byte says what the rest is: damage to the sample's fields, records, or damage to the
 * sample's compressed bytes. The whole is also tried as a file, so a real recording can be a seed.
 */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes input = {(const char *)data, size};
    auto_buffer struct buffer stream = {0};
    check_recording(input);

    uint32_t level = bytes_take_number(&input, 1) % 8;
    if (level == 0) {
        add_damaged_run(&stream, (struct bytes){0});
        auto_buffer struct buffer file = compressed(buffer_bytes(&stream));
        while (input.size) {
            size_t at = bytes_take_number(&input, 2) % file.size;
            file.data[at] = (char)bytes_take_number(&input, 1);
        }
        check_recording(buffer_bytes(&file));
        return 0;
    }
    if (level == 1) {
        buffer_add(&stream, (struct bytes)TEXT(SAMPLE_HEADER));
        buffer_add(&stream, input);
    } else {
        add_damaged_run(&stream, input);
    }
    check_stream(buffer_bytes(&stream));
    return 0;
}
