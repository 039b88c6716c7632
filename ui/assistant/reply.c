#include "ui/assistant/reply.h"

#include <ctype.h>

#include "base/json.h"
#include "base/memory.h"

static int explain_status(long status, const json_t *document, const char *key, struct error *error)
{
    const char *message =
        json_string_value(json_object_get(json_object_get(document, "error"), "message"));
    if (status == 401 || status == 403)
        return error_set(error, "the endpoint refused the key (HTTP %ld); check ai.api_key_env",
                         status);
    if (status == 429)
        return error_set(
            error, "the endpoint's rate limit or quota is reached (HTTP 429); try again later");
    bool is_shown = message && !(key && strstr(message, key));
    return error_set(error, "the endpoint answered HTTP %ld%s%.200s", status, is_shown ? ": " : "",
                     is_shown ? message : "");
}

static char *copy_trimmed(const char *start, const char *end)
{
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    return must(strndup(start, end - start));
}

/* Models fence their code, and some think aloud first, whatever they are told. */
static char *unwrap(const char *content)
{
    const char *thought = strstr(content, "</think>");
    const char *start = thought ? thought + strlen("</think>") : content,
               *fence = strstr(start, "```");
    if (fence) {
        start = fence + strlen("```");
        size_t label = strspn(start, "abcdefghijklmnopqrstuvwxyz-\r");
        start += start[label] == '\n' ? label : 0;
    }
    const char *end = fence ? strstr(start, "```") : NULL;
    auto_free char *text = copy_trimmed(start, end ? end : strchr(start, '\0'));
    size_t quoted =
        strlen(text) > 1 && text[0] == '`' && strchr(text + 1, '`') == strchr(text, '\0') - 1;
    return copy_trimmed(text + quoted + 2L * text_starts_with(text + quoted, "$ "),
                        strchr(text, '\0') - quoted);
}

int reply_read(long status, struct bytes body, const char *key, char **command, struct error *error)
{
    auto_json json_t *document = json_loadb(body.size ? body.data : "", body.size, 0, NULL);
    const json_t *choice = json_array_get(json_object_get(document, "choices"), 0);
    const json_t *content = json_object_get(json_object_get(choice, "message"), "content");
    const char *ending = json_string_value(json_object_get(choice, "finish_reason"));
    if (status / 100 != 2)
        return explain_status(status, document, key, error);
    if (body.size && !json_is_string(content) && !json_is_null(content))
        return error_set(error, "the reply is malformed: it is not a chat completion in JSON");
    auto_free char *text = unwrap(json_is_string(content) ? json_string_value(content) : "");
    if (ending && text_equal(ending, "length"))
        return error_set(error, "the reply was cut off; raise ai.max_tokens");
    if (!text[0])
        return error_set(error, "the reply is empty");
    if (key && strstr(text, key))
        return error_set(error, "the reply holds your key, so it is not shown");
    /* What is run has to be just what is seen. */
    if (strchr(text, '\n') || strpbrk(text, "\r\t\x1b"))
        return error_set(error, "the reply is not one plain line: %.500s", text);
    *command = take_pointer(&text);
    return 0;
}
