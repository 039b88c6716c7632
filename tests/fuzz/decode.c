/* A libFuzzer target for the decoder, whose records can come from anybody's recording. */
#include "tests/fuzz/decode.h"

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_decoding((struct bytes){(const char *)data, size});
    return 0;
}
