/* A libFuzzer target for what is read from the host: mountinfo, a process's stat file, /etc/hosts,
 * the environment, and the #! line or ELF header of a program. */
#include "base/usage.h"
#include "tests/fuzz/fuzz.h"
#include "tracer/gateway/gate.h"
#include "tracer/sandbox/command.h"
#include "tracer/sandbox/environment.h"
#include "tracer/sandbox/mount_table.h"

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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes input = {(const char *)data, size};
    enter_scratch();
    put_file(FILE_NAME, input);
    check_mounts(input);
    check_hosts();
    check_environment(input);
    check_program();
    usage_read(AT_FDCWD, FILE_NAME);
    return 0;
}
