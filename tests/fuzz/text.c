/* A libFuzzer target for text that others choose: the assistant's reply, and names to escape. */
#include "base/escape.h"
#include "base/json.h"
#include "tests/fuzz/fuzz.h"
#include "ui/assistant/reply.h"

#define KEY "sk-key"

static void check_escaping(const char *name, char *(*escape)(const char *))
{
    auto_free char *escaped = escape(name);
    auto_free char *back = escape_undo(escaped);
    auto_json json_t *string = json_string(escaped); /* NULL unless it is UTF-8 */
    assert(string && text_equal(back, name));
    assert(escape == escape_utf8 || !strpbrk(escaped, "\a\b\n\r\033\177"));
}

static void check_reply(long status, struct bytes body)
{
    auto_free char *command = NULL;
    struct error error;
    if (reply_read(status, body, KEY, &command, &error) < 0)
        assert(!strstr(error.message, KEY));
    else
        assert(command[0] && !strstr(command, KEY) && !strpbrk(command, "\n\r\033"));
}

/* The input is also tried inside a good reply, so that a run with no corpus gets there at once. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes input = {(const char *)data, size};
    auto_free char *text = bytes_copy(input);
    check_escaping(text, escape_terminal);
    check_escaping(text, escape_utf8);

    auto_json json_t *reply =
        json_pack("{s:[{s:{s:o}}], s:{s:o}}", "choices", "message", "content",
                  json_from_bytes(text), "error", "message", json_from_bytes(text));
    auto_free char *body = must(json_dumps(reply, 0));
    for (long status = 200; status <= 500; status += 300) {
        check_reply(status, input);
        check_reply(status, bytes_of(body));
    }
    return 0;
}
