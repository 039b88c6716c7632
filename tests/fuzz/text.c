/* A libFuzzer target for text that others choose: the assistant's reply, names to escape, and what
 * is typed or pasted at the prompt. */
#include <locale.h>

#include "base/escape.h"
#include "base/json.h"
#include "tests/fuzz/fuzz.h"
#include "ui/assistant/reply.h"
#include "ui/dashboard/editor.h"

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

/* The line stays UTF-8, with the cursor between two characters. */
static void check_editing(struct bytes keys)
{
    struct editor editor = {0};
    must(setlocale(LC_CTYPE, "C.UTF-8"));
    while (keys.size) {
        uint32_t key = bytes_take_number(&keys, 1);
        if (key == '\n')
            free(editor_take_line(&editor));
        else
            editor_take_key(&editor, key < 0x80 ? key : key << key % 10, false);
        assert(editor.cursor <= editor.text.size);
        assert((editor_text(&editor)[editor.cursor] & 0xc0) != 0x80);
    }
    auto_json json_t *line = json_string(editor_text(&editor));
    assert(line && json_string_length(line) == editor.text.size);
    buffer_free(&editor.text);
    strings_free(&editor.earlier);
}

/* The input is also tried inside a good reply, so that a run with no corpus gets there at once. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes input = {(const char *)data, size};
    auto_free char *text = bytes_copy(input);
    check_escaping(text, escape_terminal);
    check_escaping(text, escape_utf8);
    check_editing(input);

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
