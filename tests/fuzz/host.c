/* A libFuzzer target for what is read from the host: mountinfo, a process's files in /proc,
 * /etc/hosts, certificates, the environment, and the #! line or ELF header of a program. */
#include <sys/prctl.h>

#include "base/usage.h"
#include "tests/fuzz/fuzz.h"
#include "tracer/gateway/gate.h"
#include "tracer/procfs.h"
#include "tracer/sandbox/command.h"
#include "tracer/sandbox/environment.h"
#include "tracer/sandbox/mount_table.h"
#include "wire/pem.h"

#define FILE_NAME "./input"

static void check_mounts(struct bytes input)
{
    auto_mount_table struct mount_table table = {0};
    mount_table_parse(&table, bytes_copy(input));
    MAP_FOREACH(entry, &table.by_point) {
        auto_strings struct strings aliases = {0};
        assert(mount_table_find(&table, entry->key) == entry->value);
        mount_table_aliases(&table, entry->key, &aliases);
    }
}

static void check_hosts(void)
{
    struct gate gate = {0};
    gate_read_hosts_file(&gate, FILE_NAME);
    MAP_FOREACH(entry, &gate.names) {
        struct endpoint endpoint = {0};
        bool is_address = address_parse(entry->key, &endpoint.address);
        assert(is_address && !strpbrk(gate_name_of(&gate, &endpoint), " #\n"));
        strings_free(entry->value);
    }
    map_free_with_values(&gate.names);
}

static void check_environment(struct bytes input)
{
    auto_strings struct strings variables = {0};
    CLEANUP(environment_free) struct environment environment = {0};
    split_lines(input, &variables);
    environment_filter(&environment, variables.items, &(struct strings){0}, NULL);
    assert(environment.kept.count + environment.hidden.count == variables.count);
}

static void check_program(void)
{
    auto_strings struct strings programs = {0};
    struct command command = {0};
    command_list_programs(FILE_NAME, &programs);
    assert(text_equal(programs.items[0], FILE_NAME));
    if (command_find(&command, (char *[]){programs.items[0], NULL}, true, &(struct error){0}) == 0)
        assert(text_equal(command.argv.items[command.argv.count - 1], FILE_NAME));
    free(command.path);
    strings_free(&command.argv);
}

static void check_certificates(struct bytes input)
{
    auto_free char *text = bytes_copy(input), *found = pem_certificates(text),
                   *again = pem_certificates(found);
    assert(!strstr(found, "-BEGIN PRIVATE KEY-") && text_equal(found, again));
}

/* Of what /proc says about a process, the name is the part that it chooses. */
static void check_own_name(struct bytes input)
{
    auto_free char *name = bytes_copy(input);
    prctl(PR_SET_NAME, name);
    assert(!procfs_is_still(gettid()));
    assert(!procfs_identify(gettid(), &(struct task_ids){0}, &(pid_t){0})); /* nobody traces us */
    struct usage usage = usage_read(AT_FDCWD, "/proc/thread-self/stat");
    assert(!usage.has_exited && usage.resident_bytes > 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes input = {(const char *)data, size};
    enter_scratch();
    put_file(FILE_NAME, input);
    check_mounts(input);
    check_hosts();
    check_environment(input);
    check_program();
    check_certificates(input);
    check_own_name(input);
    usage_read(AT_FDCWD, FILE_NAME);
    return 0;
}
