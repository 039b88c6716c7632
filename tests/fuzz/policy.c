/* A libFuzzer target for policy files: JSON with its rules and hosts, OCI profiles, .cfg, .txt. */
#include "base/json.h"
#include "policy/keys.h"
#include "policy/ruling.h"
#include "tests/fuzz/fuzz.h"

/* The tracer does not stop at a quiet call to which the policy says that it cannot object. */
static void check_rulings(const struct policy *policy)
{
    for (int64_t number = -1; number <= SYSCALL_LIMIT; number++) {
        const int64_t args[SYSCALL_ARGS] = {number % 3, 1, -1};
        if (ruling_for(policy, number, args, (struct caller){2, 2}).rule &&
            (syscall_describe(number)->classes & CALL_QUIET))
            assert(ruling_may_object(policy, number));
    }
}

/* What show-config prints is a policy that says the same. */
static void check_shown(const struct policy *policy)
{
    static const struct options none;
    auto_json json_t *shown = keys_to_json(policy);
    auto_free char *text = must(json_dumps(shown, 0));
    auto_policy struct policy *again = NULL;
    struct error error;
    if (policy_load_recorded(text, &none, &again, &error) < 0)
        error_report(&error);
    auto_json json_t *shown_again = keys_to_json(must(again));
    assert(json_equal(shown, shown_again));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"policy", "policy.cfg"}; /* the first goes by its text */
    enter_scratch();
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        auto_policy struct policy *policy = NULL;
        struct error error = {""};
        put_file(names[i], (struct bytes){(const char *)data, size});
        if (policy_load_one(names[i], &policy, &error) < 0) {
            assert(text_starts_with(error.message, names[i]));
            continue;
        }
        check_rulings(policy);
        check_shown(policy);
    }
    return 0;
}
