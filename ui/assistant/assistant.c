#include "ui/assistant/assistant.h"

#include <curl/curl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/eventfd.h>

#include "base/json.h"
#include "base/memory.h"
#include "ui/assistant/reply.h"

#define INSTRUCTION                                                                                \
    "Turn the user's request into one command line for a POSIX shell on Linux. Answer with that "  \
    "line alone: no explanation, and no Markdown."

enum {
    REPLY_LIMIT = 1 << 20
};

struct request {
    _Atomic int holders; /* the thread, and the caller */
    int done;            /* an eventfd */
    CURL *transfer;
    struct curl_slist *headers;
    const char *key;
    int64_t timeout_ms;
    CURLcode result;
    struct buffer body;
};

static size_t keep_body(const char *data, size_t size, size_t count, void *context)
{
    struct request *request = context;
    if (request->body.size + size * count > REPLY_LIMIT)
        return 0;
    buffer_add(&request->body, (struct bytes){data, size * count});
    return size * count;
}

/* libcurl calls this at least once a second. The model need not finish what nobody will read. */
static int is_dropped(void *context, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
                      curl_off_t sent)
{
    (void)to_get, (void)got, (void)to_send, (void)sent;
    return ((struct request *)context)->holders == 1;
}

void assistant_drop(struct request *request)
{
    if (!request || atomic_fetch_sub(&request->holders, 1) > 1)
        return;
    curl_easy_cleanup(request->transfer);
    curl_slist_free_all(request->headers);
    buffer_free(&request->body);
    close(request->done);
    free(request);
}

static void *perform(void *argument)
{
    struct request *request = argument;
    request->result = curl_easy_perform(request->transfer);
    eventfd_write(request->done, 1);
    assistant_drop(request);
    return NULL;
}

static char *address_of(const char *endpoint)
{
    int length = (int)strlen(endpoint) - text_ends_with(endpoint, "/");
    return text_format("%.*s%s", length, endpoint,
                       strstr(endpoint, "/chat/completions") ? "" : "/chat/completions");
}

static void prepare(struct request *request, const struct policy *policy, const char *text)
{
    auto_json json_t *question =
        json_pack("{s:o, s:[{s:s, s:s}, {s:s, s:o}], s:f, s:I}", "model",
                  json_from_bytes(policy->ai.model), "messages", "role", "system", "content",
                  INSTRUCTION, "role", "user", "content", json_from_bytes(text), "temperature",
                  policy->ai.temperature, "max_tokens", (json_int_t)policy->ai.max_tokens);
    auto_free char *body = json_dumps(question, JSON_COMPACT | JSON_REAL_PRECISION(6)),
                   *address = address_of(policy->ai.endpoint);
    auto_free char *authorization =
        request->key ? text_format("Authorization: Bearer %s", request->key) : NULL;
    request->headers =
        curl_slist_append(curl_slist_append(NULL, "Expect:"), "Content-Type: application/json");
    if (authorization)
        request->headers = curl_slist_append(request->headers, authorization);
    CURL *transfer = request->transfer = must(curl_easy_init());
    curl_easy_setopt(transfer, CURLOPT_URL, address);
    curl_easy_setopt(transfer, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(transfer, CURLOPT_HTTPHEADER, request->headers);
    curl_easy_setopt(transfer, CURLOPT_COPYPOSTFIELDS, body);
    curl_easy_setopt(transfer, CURLOPT_TIMEOUT_MS, (long)request->timeout_ms);
    curl_easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(transfer, CURLOPT_WRITEFUNCTION, keep_body);
    curl_easy_setopt(transfer, CURLOPT_WRITEDATA, request);
    curl_easy_setopt(transfer, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(transfer, CURLOPT_XFERINFOFUNCTION, is_dropped);
    curl_easy_setopt(transfer, CURLOPT_XFERINFODATA, request);
}

int assistant_ask(const struct policy *policy, const char *text, struct request **request,
                  struct error *error)
{
    const char *key = policy->ai.key_variable ? getenv(policy->ai.key_variable) : NULL;
    if (!policy->ai.endpoint || !policy->ai.model)
        return error_set(error, "it needs ai.endpoint and ai.model in the policy");
    if (policy->ai.key_variable && (!key || !key[0]))
        return error_set(error, "%s, which ai.api_key_env names, is not set",
                         policy->ai.key_variable);
    struct request *fresh = allocate(sizeof *fresh);
    *fresh = (struct request){2, eventfd(0, EFD_CLOEXEC), .key = key, policy->ai.timeout_ms};
    prepare(fresh, policy, text);
    pthread_t thread = 0;
    must(fresh->done < 0 || pthread_create(&thread, NULL, perform, fresh) ? NULL : fresh);
    pthread_detach(thread);
    *request = fresh;
    return 0;
}

int assistant_descriptor(const struct request *request)
{
    return request ? request->done : -1;
}

static int read_reply(const struct request *request, char **command, struct error *error)
{
    long status = 0;
    curl_easy_getinfo(request->transfer, CURLINFO_RESPONSE_CODE, &status);
    if (request->result == CURLE_OPERATION_TIMEDOUT)
        return error_set(error, "timed out after %lld ms (ai.timeout_ms)",
                         (long long)request->timeout_ms);
    if (request->result == CURLE_WRITE_ERROR)
        return error_set(error, "the reply is over 1 MB");
    if (request->result)
        return error_set(error, "cannot reach ai.endpoint: %s",
                         curl_easy_strerror(request->result));
    return reply_read(status, buffer_bytes(&request->body), request->key, command, error);
}

int assistant_take_reply(struct request *request, char **command, struct error *error)
{
    int result = read_reply(request, command, error);
    assistant_drop(request);
    return result;
}
