#include "shm/record.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <msgpack.h>

#include "base/memory.h"

const char *const flow_action_names[FLOW_ACTION_LIMIT] = {"allowed", "blocked", "sinkholed"};

struct field {
    uint16_t offset; /* never 0, which is where the type lies */
    bool is_bytes;
};

enum {
    FIELD_LIMIT = 28
};

#define FIELD(member)                                                                              \
    {                                                                                              \
        offsetof(struct record, member),                                                           \
            __builtin_types_compatible_p(typeof(((struct record *)0)->member), struct bytes)       \
    }

// clang-format off
#define SYSCALL_FIELDS \
    FIELD(syscall.pid), FIELD(syscall.tid), FIELD(syscall.number), \
    FIELD(syscall.args[0]), FIELD(syscall.args[1]), FIELD(syscall.args[2]), \
    FIELD(syscall.args[3]), FIELD(syscall.args[4]), FIELD(syscall.args[5]), \
    FIELD(syscall.result), FIELD(syscall.flags), FIELD(syscall.rule), \
    FIELD(syscall.paths[0].given), FIELD(syscall.paths[0].base), \
    FIELD(syscall.paths[1].given), FIELD(syscall.paths[1].base), \
    FIELD(syscall.opened), FIELD(syscall.data), FIELD(syscall.transport), \
    FIELD(syscall.local_port), FIELD(syscall.duration), FIELD(syscall.memory)

static const struct field schema[RECORD_TYPE_LIMIT][FIELD_LIMIT] = {
    [RECORD_START] = {FIELD(start.command), FIELD(start.directory), FIELD(start.home),
                      FIELD(start.wall_time), FIELD(start.init_host_pid), FIELD(start.cores),
                      FIELD(start.memory_bytes), FIELD(start.has_virtualization)},
    [RECORD_PLACE] = {FIELD(place.kind), FIELD(place.name), FIELD(place.purpose),
                      FIELD(place.owners), FIELD(place.marks), FIELD(place.services)},
    [RECORD_SPAWN] = {FIELD(spawn.pid), FIELD(spawn.parent), FIELD(spawn.host_pid)},
    [RECORD_EXEC] = {FIELD(exec.pid), FIELD(exec.exe), FIELD(exec.argv), FIELD(exec.truncated),
                     FIELD(exec.flags), FIELD(exec.script), FIELD(exec.directory),
                     FIELD(exec.input), FIELD(exec.output), FIELD(exec.package)},
    [RECORD_SYSCALL] = {SYSCALL_FIELDS},
    [RECORD_EXIT] = {FIELD(exit.pid), FIELD(exit.status), FIELD(exit.ended_by_us)},
    [RECORD_END] = {FIELD(end.reason), FIELD(end.exit_status), FIELD(end.cpu_time),
                    FIELD(end.largest_process_bytes)},
    [RECORD_SAMPLE] = {FIELD(sample.memory_bytes), FIELD(sample.cpu_percent)},
    [RECORD_CHANGE] = {FIELD(change.path), FIELD(change.old_mode), FIELD(change.new_mode),
                       FIELD(change.size), FIELD(change.flags), FIELD(change.from),
                       FIELD(change.old_stamp), FIELD(change.old_ctime)},
    [RECORD_RELOAD] = {FIELD(reload.accepted), FIELD(reload.changed), FIELD(reload.needs_new_run),
                       FIELD(reload.message)},
    [RECORD_LIMIT] = {FIELD(limit.rule), FIELD(limit.amount)},
    [RECORD_FLOW] = {FIELD(flow.id), FIELD(flow.began), FIELD(flow.transport),
                     FIELD(flow.local_port), FIELD(flow.address), FIELD(flow.port),
                     FIELD(flow.host), FIELD(flow.protocol), FIELD(flow.action), FIELD(flow.flags),
                     FIELD(flow.sent), FIELD(flow.received), FIELD(flow.request),
                     FIELD(flow.server_name), FIELD(flow.wanted)},
    [RECORD_PAYLOAD] = {FIELD(payload.flow), FIELD(payload.pid), FIELD(payload.fd),
                        FIELD(payload.data), FIELD(payload.is_cut), FIELD(payload.target)},
    [RECORD_SIGHTING] = {FIELD(sighting.kind), FIELD(sighting.origin), FIELD(sighting.pid),
                         FIELD(sighting.flow), FIELD(sighting.subject), FIELD(sighting.name),
                         FIELD(sighting.remark), FIELD(sighting.severity), FIELD(sighting.attack)},
    [RECORD_ENTRY] = {SYSCALL_FIELDS},
    [RECORD_SIGNAL] = {FIELD(signal.tid), FIELD(signal.number), FIELD(signal.info)},
    [RECORD_THREAD] = {FIELD(thread.tid), FIELD(thread.has_ended), FIELD(thread.status)},
    [RECORD_POLICY] = {FIELD(policy.text)},
    [RECORD_KEPT] = {FIELD(kept.name), FIELD(kept.stored)},
    [RECORD_QUESTION] = {FIELD(question.pid), FIELD(question.tid), FIELD(question.subject),
                         FIELD(question.rule)},
    [RECORD_ROW] = {FIELD(row.table), FIELD(row.level), FIELD(row.number), FIELD(row.key),
                    FIELD(row.cells), FIELD(row.detail)},
    [RECORD_STATUS] = {FIELD(status.score), FIELD(status.verdict), FIELD(status.command),
                       FIELD(status.directory), FIELD(status.has_ended), FIELD(status.length),
                       FIELD(status.skipped)},
};
// clang-format on

enum {
    LEADING_ITEMS = 2, /* the type and the time */
};

static void *field_in(const struct record *record, const struct field *field)
{
    return (char *)record + field->offset;
}

static size_t count_fields(enum record_type type)
{
    size_t count = 0;
    while (count < FIELD_LIMIT && schema[type][count].offset)
        count++;
    return count;
}

size_t record_bound(const struct record *record)
{
    enum {
        ARRAY_HEADER = 3,
        BYTES_HEADER = 5,
        INTEGER = 9
    };
    size_t bound = ARRAY_HEADER + LEADING_ITEMS * INTEGER;
    for (const struct field *field = schema[record->type]; field->offset; field++) {
        const struct bytes *bytes = field_in(record, field);
        bound += field->is_bytes ? BYTES_HEADER + bytes->size : INTEGER;
    }
    return bound;
}

static int append(void *cursor, const char *data, size_t size)
{
    char **end = cursor;
    if (size)
        *end = mempcpy(*end, data, size);
    return 0;
}

/* Flattened, so that the packer's calls through its callback become plain stores. */
__attribute__((flatten)) size_t record_pack(const struct record *record, void *buffer)
{
    char *end = buffer;
    msgpack_packer packer = {.data = &end, .callback = append};
    msgpack_pack_array(&packer, LEADING_ITEMS + count_fields(record->type));
    msgpack_pack_int(&packer, record->type);
    msgpack_pack_int64(&packer, record->time);
    for (const struct field *field = schema[record->type]; field->offset; field++) {
        if (field->is_bytes) {
            const struct bytes *bytes = field_in(record, field);
            msgpack_pack_bin(&packer, bytes->size);
            msgpack_pack_bin_body(&packer, bytes->data, bytes->size);
        } else {
            msgpack_pack_int64(&packer, *(const int64_t *)field_in(record, field));
        }
    }
    return end - (char *)buffer;
}

void record_append(const struct record *record, struct buffer *buffer)
{
    buffer->size += record_pack(record, buffer_reserve(buffer, record_bound(record)));
}

int record_send(struct ring *ring, const struct record *record)
{
    void *slot = ring_reserve(ring, record_bound(record));
    if (!slot)
        return -errno;
    ring_publish(slot, record_pack(record, slot));
    return 0;
}

struct reader {
    const uint8_t *data;
    size_t size;
    size_t offset;
};

/* msgpack-c allocates for whatever count a container claims. A record is flat, so we take the outer
 * count here and show the library nothing but integers and bytes, for which it allocates nothing.
 */
static int read_count(struct reader *reader)
{
    enum {
        FIXED_ARRAY = 0x90,
        ARRAY_16 = 0xdc
    };
    if (reader->size >= 1 && (reader->data[0] & 0xf0) == FIXED_ARRAY) {
        reader->offset = 1;
        return reader->data[0] & 0x0f;
    }
    if (reader->size >= 3 && reader->data[0] == ARRAY_16) {
        reader->offset = 3;
        return reader->data[1] << 8 | reader->data[2];
    }
    return -1;
}

static bool read_scalar(struct reader *reader, msgpack_object *item)
{
    if (reader->offset >= reader->size)
        return false;
    uint8_t tag = reader->data[reader->offset];
    if ((tag >= 0x80 && tag <= 0x9f) || (tag >= 0xdc && tag <= 0xdf))
        return false;
    msgpack_zone unused;
    return msgpack_unpack((const char *)reader->data, reader->size, &reader->offset, &unused,
                          item) > MSGPACK_UNPACK_CONTINUE;
}

static bool read_integer(struct reader *reader, int64_t *value)
{
    msgpack_object item;
    if (!read_scalar(reader, &item) || (item.type != MSGPACK_OBJECT_POSITIVE_INTEGER &&
                                        item.type != MSGPACK_OBJECT_NEGATIVE_INTEGER))
        return false;
    *value = item.via.i64;
    return true;
}

static bool read_bytes(struct reader *reader, struct bytes *value)
{
    msgpack_object item;
    if (!read_scalar(reader, &item) || item.type != MSGPACK_OBJECT_BIN)
        return false;
    *value = (struct bytes){item.via.bin.ptr, item.via.bin.size};
    return true;
}

ssize_t record_unpack(const void *packed, size_t size, struct record *record)
{
    struct reader reader = {packed, size};
    int64_t type;
    memset(record, 0, sizeof *record);
    int count = read_count(&reader) - LEADING_ITEMS;
    if (count < 0 || !read_integer(&reader, &type) || !read_integer(&reader, &record->time))
        return -1;
    record->type = type > 0 && type < RECORD_TYPE_LIMIT ? type : 0;

    for (const struct field *field = schema[record->type]; field->offset && count;
         field++, count--) {
        void *value = field_in(record, field);
        if (!(field->is_bytes ? read_bytes(&reader, value) : read_integer(&reader, value)))
            return -1;
    }
    for (msgpack_object unknown; count; count--)
        if (!read_scalar(&reader, &unknown))
            return -1;
    return (ssize_t)reader.offset;
}

int64_t record_open_flags(const struct record_syscall *call)
{
    struct open_how how = {O_WRONLY | O_CREAT | O_TRUNC}; /* creat */
    int position = syscall_find_arg(call->number, ARG_OPEN_FLAGS);
    if (call->data.size >= sizeof how)
        memcpy(&how, call->data.data, sizeof how);
    return position < 0 ? (int64_t)how.flags : call->args[position];
}

bool record_writes(const struct record_syscall *call)
{
    if (syscall_opens(call->number))
        return record_open_flags(call) & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC);
    return syscall_describe(call->number)->classes & CALL_WRITES;
}
