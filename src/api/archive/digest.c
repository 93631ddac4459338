#include "api/archive/digest.h"

#include "api/archive/columns.h"
#include "api/world.h"
#include "base/maths.h"
#include "particles/rows.h"

/* The output function of SplitMix64. It is part of the format, so it is not shared with other hashes. */
static inline uint64_t mix(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

static uint64_t mix_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) hash = mix(hash + 1 + ((const unsigned char *)bytes)[i]);
    return hash;
}

static uint64_t mix_name(const char *name) {
    return mix_bytes(0, name, strlen(name));
}

uint64_t hw_state_digest(const hw_state *state) {
    uint64_t sum = 0;
    for (const hw_saved_value *value = HW_SAVED_VALUES; value->name; value++)
        if (!hw_saved_value_is_zero(value, state))
            sum += mix_bytes(mix_name(value->name), (const char *)state + value->offset,
                             value->count * hw_number_size(value->type));
    return sum;
}

typedef struct digest_job {
    const hw_store *store;
    hw_unit_scales scales;
    _Atomic uint64_t sum;
} digest_job;

/* Only the columns of doubles can be changed by scaling, and scaling back. */
static double scale_of(const digest_job *job, hw_column_name name) {
    if (name >= HW_PRECISE_X && name <= HW_PRECISE_Z) return job->scales.length;
    return name == HW_MASS ? job->scales.mass : 1;
}

static uint64_t rescaled(const digest_job *job, hw_column_name name, uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    value = value * scale_of(job, name) / scale_of(job, name);
    if (name != HW_MASS) value = hw_space_wrap(&job->store->space, (int)(name - HW_PRECISE_X), value);
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void digest_chunk(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    digest_job *job = context;
    const hw_table *table = chunk.table;
    uint64_t keys[HW_CHUNK], sum = 0;
    for (size_t i = 0; i < chunk.count; i++)
        sum += keys[i] = mix(((uint64_t)chunk.kind + 1) << 56 |
                             hw_column_saved_bits(job->store, table, HW_ROW, chunk.first + i));
    for (hw_column_name name = 0; name < HW_COLUMN_COUNT; name++) {
        const uint64_t usual = HW_SAVED_COLUMNS[name].usual.bits;
        if (name == HW_ROW || !hw_column_is_saved(table, name)) continue;
        if (name != HW_ID_SHIFT && !hw_table_stores(table, name) && hw_column_bits(table, name, 0) == usual)
            continue;
        const uint64_t salt = mix_name(HW_SAVED_COLUMNS[name].name);
        const bool is_rescaled = scale_of(job, name) != 1;
        for (size_t i = 0; i < chunk.count; i++) {
            uint64_t bits = hw_column_saved_bits(job->store, table, name, chunk.first + i);
            if (is_rescaled) bits = rescaled(job, name, bits);
            sum += bits == usual ? 0 : mix((keys[i] ^ salt) + bits);
        }
    }
    job->sum += sum;
}

hw_status hw_particles_digest(hw_world *world, hw_unit_scales scales, uint64_t *digest, hw_error *error) {
    HW_TRY(hw_rows_close_gaps(&world->store, error));
    digest_job job = {&world->store, .scales = scales};
    hw_store_for_chunks(&world->store, HW_ALL_KINDS, 0, digest_chunk, &job);
    *digest = hw_ranks_total(world->store.ranks, job.sum);
    return hw_ranks_status(world->store.ranks, error);
}
