#include "ui/assistant/assistant.h"

#include <curl/curl.h>

#include "base/confine.h"
#include "base/json.h"
#include "base/memory.h"
#include "policy/policy.h"
#include "ui/assistant/reply.h"

#define INSTRUCTION                                                                                \
    "Turn the user's request into one command line for a POSIX shell on Linux. Answer with that "  \
    "line alone: no explanation, and no Markdown."

enum {
    REPLY_LIMIT = 1 << 20
};

static const char needed_calls[] =
    "getpeername getsockname getsockopt recvfrom recvmsg sendmsg sendto setsockopt shutdown";

struct request {
    const char *key; /* or NULL */
    struct buffer body;
    struct error *error;
};

static size_t keep_body(const char *data, size_t size, size_t count, void *context)
{
    struct request *request = context;
    if (request->body.size + size * count > REPLY_LIMIT)
        return 0;
    buffer_add(&request->body, (struct bytes){data, size * count});
    return size * count;
}

/* The lookup and the handshake have read whatever files this host's set-up names. From here on, the
 * connection is all that is needed. */
// NOLINTNEXTLINE(readability-non-const-parameter): libcurl's type
static int confine(void *context, char *remote, char *local, int remote_port, int local_port)
{
    (void)remote, (void)local, (void)remote_port, (void)local_port;
    struct error *error = ((struct request *)context)->error;
    return confine_files(error) < 0 || confine_calls(needed_calls, error) < 0
               ? CURL_PREREQFUNC_ABORT
               : CURL_PREREQFUNC_OK;
}

static char *address_of(const char *endpoint)
{
    int length = (int)strlen(endpoint) - text_ends_with(endpoint, "/");
    return text_format("%.*s%s", length, endpoint,
                       strstr(endpoint, "/chat/completions") ? "" : "/chat/completions");
}

static char *write_question(const struct policy *policy, const char *text)
{
    auto_json json_t *question =
        json_pack("{s:o, s:[{s:s, s:s}, {s:s, s:o}], s:f, s:I}", "model",
                  json_from_bytes(policy->ai.model), "messages", "role", "system", "content",
                  INSTRUCTION, "role", "user", "content", json_from_bytes(text), "temperature",
                  policy->ai.temperature, "max_tokens", (json_int_t)policy->ai.max_tokens);
    return must(json_dumps(question, JSON_COMPACT | JSON_REAL_PRECISION(6)));
}

static CURLcode exchange(struct request *request, const struct policy *policy, const char *text,
                         long *status)
{
    auto_free char *question = write_question(policy, text);
    auto_free char *address = address_of(policy->ai.endpoint);
    auto_free char *authorization =
        request->key ? text_format("Authorization: Bearer %s", request->key) : NULL;
    struct curl_slist *headers =
        curl_slist_append(curl_slist_append(NULL, "Expect:"), "Content-Type: application/json");
    if (authorization)
        headers = curl_slist_append(headers, authorization);
    CURL *transfer = must(curl_easy_init());
    curl_easy_setopt(transfer, CURLOPT_URL, address);
    curl_easy_setopt(transfer, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(transfer, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(transfer, CURLOPT_POSTFIELDS, question);
    curl_easy_setopt(transfer, CURLOPT_TIMEOUT_MS, (long)policy->ai.timeout_ms);
    curl_easy_setopt(transfer, CURLOPT_PREREQFUNCTION, confine);
    curl_easy_setopt(transfer, CURLOPT_PREREQDATA, request);
    curl_easy_setopt(transfer, CURLOPT_WRITEFUNCTION, keep_body);
    curl_easy_setopt(transfer, CURLOPT_WRITEDATA, request);
    CURLcode result = curl_easy_perform(transfer);
    curl_easy_getinfo(transfer, CURLINFO_RESPONSE_CODE, status);
    curl_easy_cleanup(transfer);
    curl_slist_free_all(headers);
    return result;
}

static int ask(const struct policy *policy, const char *text, char **command, struct error *error)
{
    const char *key = policy->ai.key_variable ? getenv(policy->ai.key_variable) : NULL;
    if (!policy->ai.endpoint || !policy->ai.model)
        return error_set(error, "it needs ai.endpoint and ai.model in the policy");
    if (policy->ai.key_variable && (!key || !key[0]))
        return error_set(error, "%s, which ai.api_key_env names, is not set",
                         policy->ai.key_variable);
    long status = 0;
    struct request request = {key, .error = error};
    CURLcode result = exchange(&request, policy, text, &status);
    auto_buffer struct buffer body = request.body;
    if (result == CURLE_ABORTED_BY_CALLBACK)
        return -1;
    if (result == CURLE_OPERATION_TIMEDOUT)
        return error_set(error, "timed out after %lld ms (ai.timeout_ms)",
                         (long long)policy->ai.timeout_ms);
    if (result == CURLE_WRITE_ERROR)
        return error_set(error, "the reply is over 1 MB");
    if (result)
        return error_set(error, "cannot reach ai.endpoint: %s", curl_easy_strerror(result));
    return reply_read(status, buffer_bytes(&body), key, command, error);
}

int assistant_main(char **words)
{
    static struct options options;
    struct error error;
    auto_policy struct policy *policy = NULL;
    auto_free char *command = NULL;
    bool has_failed = options_parse(&options, &words, &error) < 0 ||
                      policy_load(&options, &policy, &error) < 0 ||
                      ask(policy, *words ? *words : "", &command, &error) < 0;
    fputs(has_failed ? error.message : command, stdout);
    return error_finish_output(has_failed ? STATUS_FAILED : 0);
}
