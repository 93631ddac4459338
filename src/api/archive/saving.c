/* Saving to and restoring from the caller's memory. The bytes are a header, an archive's records one after
 * another, and a checksum. docs/file-formats.md lays them out. */
#include <inttypes.h>

#include "api/archive/archive.h"
#include "api/archive/bytes.h"
#include "api/internal/memory_need.h"
#include "api/internal/running.h"
#include "api/internal/sharing.h"
#include "api/world.h"
#include "particles/rows.h"

static const hw_preamble PREAMBLE = {{'H', 'A', 'L', 'O', 'W', 'E', 'L', 'L'}, HW_FORMAT_VERSION};

enum { ALIGNMENT = 8, MOST_RECORDS = 512 };

typedef struct header {
    hw_preamble preamble;
    uint32_t records;
    uint64_t size; /* of all the bytes */
} header;

typedef struct record_header {
    char name[HW_RECORD_NAME_SIZE];
    uint8_t type;
    uint64_t count;
} record_header;
_Static_assert(sizeof(header) == 24 && sizeof(record_header) == 48, "the layout has no padding");

static uint64_t padded(uint64_t size) {
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

typedef struct writer {
    unsigned char *bytes; /* NULL to only measure */
    header header;
} writer;

static void put_record(void *context, const hw_record *record, const void *values) {
    writer *to = context;
    size_t size = (size_t)record->count * hw_number_size(record->type);
    record_header head = {.type = (uint8_t)record->type, .count = record->count};
    memcpy(head.name, record->name, sizeof head.name);
    if (to->bytes) {
        unsigned char *at = to->bytes + to->header.size;
        memcpy(at, &head, sizeof head);
        memcpy(at + sizeof head, values, size);
        memset(at + sizeof head + size, 0, (size_t)padded(size) - size);
    }
    to->header.size += sizeof head + padded(size);
    to->header.records++;
}

static hw_status write_world(hw_world *world, unsigned char *bytes, size_t *size, hw_error *error) {
    writer to = {bytes, {PREAMBLE, 0, sizeof(header)}};
    HW_TRY(hw_archive_put_world(&(hw_archive){&to, put_record, .only_measures = !bytes}, world, error));
    size_t checked = (size_t)to.header.size;
    *size = checked + sizeof(uint64_t);
    to.header.size = *size;
    if (!bytes) return HW_OK;
    memcpy(bytes, &to.header, sizeof to.header);
    memcpy(bytes + checked, &(uint64_t){hw_checksum_words(bytes, checked, 0)}, sizeof(uint64_t));
    return HW_OK;
}

hw_status hw_world_save(hw_world *world, void *bytes, size_t capacity, size_t *size, hw_error *error) {
    HW_TRY(write_world(world, NULL, size, error));
    if (!bytes) return HW_OK;
    if (capacity < *size)
        return HW_FAIL(error, HW_BAD_INPUT, "the capacity is %zu bytes, and the world needs %zu", capacity,
                       *size);
    return write_world(world, bytes, size, error);
}

typedef struct reader {
    size_t count;
    const unsigned char *records[MOST_RECORDS];
    bool was_read[MOST_RECORDS];
} reader;

static record_header header_at(const unsigned char *record) {
    record_header head;
    memcpy(&head, record, sizeof head);
    head.name[sizeof head.name - 1] = '\0';
    return head;
}

/* The reader's count if it has no such record. */
static size_t find_record(const reader *from, const hw_record *record) {
    size_t number = 0;
    for (; number < from->count; number++) {
        record_header head = header_at(from->records[number]);
        if (head.type == record->type && strcmp(head.name, record->name) == 0) break;
    }
    return number;
}

static uint64_t count_record(void *context, const hw_record *record) {
    const reader *from = context;
    size_t number = find_record(from, record);
    return number < from->count ? header_at(from->records[number]).count : 0;
}

static hw_status get_record(void *context, const hw_record *record, void *values, hw_error *error) {
    (void)error;
    reader *from = context;
    size_t number = find_record(from, record);
    from->was_read[number] = true;
    memcpy(values, from->records[number] + sizeof(record_header),
           (size_t)record->count * hw_number_size(record->type));
    return HW_OK;
}

static hw_status list_records(reader *from, const unsigned char *bytes, size_t size, hw_error *error) {
    header head = {.size = UINT64_MAX};
    uint64_t checksum;
    if (size >= sizeof head + sizeof checksum) memcpy(&head, bytes, sizeof head);
    if (head.size > size || head.size < sizeof head + sizeof checksum)
        return hw_saved_world_damaged("it is cut short", error);
    size_t end = (size_t)head.size - sizeof checksum, at = sizeof head;
    memcpy(&checksum, bytes + end, sizeof checksum);
    if (checksum != hw_checksum_words(bytes, end, 0))
        return hw_saved_world_damaged("its checksum is wrong", error);
    while (from->count < MOST_RECORDS && at + sizeof(record_header) <= end) {
        record_header record = header_at(bytes + at);
        if (record.count > end) break;
        uint64_t next = at + sizeof record + padded(record.count * hw_number_size(record.type));
        if (next > end) break;
        from->records[from->count++] = bytes + at;
        at = (size_t)next;
    }
    return at == end && from->count == head.records
               ? HW_OK
               : hw_saved_world_damaged("its records do not fill it", error);
}

/* To leave out what a later version has added would be to restore another world. */
static hw_status check_all_were_read(const reader *from, hw_error *error) {
    for (size_t number = 0; number < from->count; number++) {
        record_header head = header_at(from->records[number]);
        if (!from->was_read[number])
            return HW_FAIL(error, HW_UNSUPPORTED,
                           "the saved world holds '%s', which this Halowell does not know", head.name);
    }
    return HW_OK;
}

hw_status hw_world_restore(const void *bytes, size_t size, int threads, hw_world **world, hw_error *error) {
    hw_preamble start;
    *world = NULL;
    if (size < sizeof start) return hw_saved_world_damaged("it is cut short", error);
    memcpy(&start, bytes, sizeof start);
    if (memcmp(start.magic, PREAMBLE.magic, sizeof start.magic) != 0)
        return HW_FAIL(error, HW_BAD_INPUT, "these bytes are not a saved world");
    if (start.version == 1) return hw_restore_format_1(bytes, size, threads, world, error);
    if (start.version != HW_FORMAT_VERSION)
        return HW_FAIL(error, HW_UNSUPPORTED,
                       "the world was saved in format version %" PRIu32
                       ", and this Halowell reads versions 1 to %d",
                       start.version, HW_FORMAT_VERSION);
    reader from = {0};
    HW_TRY(list_records(&from, bytes, size, error));
    HW_TRY(hw_archive_get_world(&(hw_archive){&from, .count = count_record, .get = get_record}, threads,
                                world, error));
    return hw_world_keep_if(check_all_were_read(&from, error), world);
}

static hw_status copy_own_particles(hw_world *world, hw_world **copy, hw_error *error) {
    hw_buffer bytes = {0};
    size_t size;
    HW_TRY(hw_world_save(world, NULL, 0, &size, error));
    HW_TRY(hw_buffer_reserve(&bytes, size, 1, error));
    hw_status status = hw_world_save(world, bytes.data, size, &size, error);
    if (status == HW_OK)
        status = hw_world_restore(bytes.data, size, hw_workers_count(world->store.workers), copy, error);
    hw_buffer_free(&bytes);
    return status;
}

static hw_status share_copy(hw_world *world, hw_world *copy, hw_error *error) {
    const hw_place *places;
    HW_TRY(hw_rows_places(&world->store, &places, error));
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        hw_table *table = &copy->store.tables[kind];
        HW_TRY(hw_table_unshare(table, HW_ROW_SHIFT, error));
        for (size_t slot = 0; slot < table->count; slot++)
            *HW_AT(uint64_t, table, HW_ROW_SHIFT, slot) =
                *HW_AT(uint64_t, &world->store.tables[kind], HW_ROW_SHIFT,
                       hw_place_slot(places[hw_table_row(table, slot)]));
    }
    return hw_world_join(copy, world->store.ranks, true, error);
}

hw_status hw_world_copy(hw_world *world, hw_world **copy, hw_error *error) {
    hw_ranks *ranks = world->store.ranks;
    *copy = NULL;
    HW_TRY(hw_world_free_solver_caches(world, error));
    /* Each rank copies its own particles as if it were alone. */
    world->store.ranks = NULL;
    hw_status status = copy_own_particles(world, copy, error);
    world->store.ranks = ranks;
    return status == HW_OK && ranks ? hw_world_keep_if(share_copy(world, *copy, error), copy) : status;
}
