#include "particles/edit/thinning.h"

#include <inttypes.h>

#include "base/maths.h"
#include "base/random.h"
#include "base/random_streams.h"
#include "particles/edit/edits.h"
#include "particles/rows.h"

enum { MANTISSA_BITS = 52, OCTAVES = 1 << 11, STRATA = HW_KIND_COUNT * OCTAVES };

typedef struct stratum {
    uint32_t to_come, wanted;
    double mass, kept_mass;
} stratum;

typedef struct thinning {
    hw_store *store;
    const hw_place *places; /* by row */
    size_t rows;
    stratum *strata;
    bool *dropped; /* by row */
} thinning;

static stratum *stratum_of(const thinning *job, hw_kind kind, double mass) {
    uint64_t bits;
    memcpy(&bits, &mass, sizeof bits);
    return &job->strata[(size_t)kind * OCTAVES + (bits >> MANTISSA_BITS) % OCTAVES];
}

/* Sets *mass, and returns NULL for a site or a well. */
static stratum *stratum_of_row(const thinning *job, size_t row, double *mass) {
    hw_kind kind = hw_place_kind(job->places[row]);
    *mass = hw_table_mass(&job->store->tables[kind], hw_place_slot(job->places[row]));
    return hw_kinds_have(HW_BODIES, kind) ? stratum_of(job, kind, *mass) : NULL;
}

/* Every stratum keeps one body, and the rest of the count is shared in proportion to what they have left. */
static hw_status allot(const thinning *job, uint64_t count, hw_error *error) {
    uint64_t fewest = 0;
    for (size_t row = 0; row < job->rows; row++) {
        double mass;
        stratum *own = stratum_of_row(job, row, &mass);
        fewest += !own || own->to_come++ == 0;
        if (own) own->mass += mass;
    }
    if (count < fewest)
        return HW_FAIL(error, HW_BAD_INPUT,
                       "it cannot be thinned to %" PRIu64 " particles: it needs %" PRIu64
                       " to keep every site and well, and a body of each kind and octave of mass",
                       count, fewest);
    uint64_t passed = 0, given = 0;
    for (stratum *each = job->strata; each < job->strata + STRATA; each++) {
        if (each->to_come == 0) continue;
        passed += each->to_come - 1;
        uint64_t due = passed * (count - fewest) / HW_MAX(job->rows - fewest, 1);
        each->wanted = (uint32_t)(1 + due - given);
        given = due;
    }
    return HW_OK;
}

static void choose(const thinning *job, uint64_t seed) {
    for (size_t row = 0; row < job->rows; row++) {
        double mass;
        stratum *own = stratum_of_row(job, row, &mass);
        if (!own) continue;
        double chance = hw_random_uniform(hw_random_draw(seed, HW_STREAM_THINNING, row).word[0]);
        job->dropped[row] = chance * own->to_come-- >= own->wanted;
        if (job->dropped[row]) continue;
        own->wanted--;
        own->kept_mass += mass;
    }
}

static void drop_and_reweigh(const thinning *job, hw_kind kind) {
    hw_table *table = &job->store->tables[kind];
    for (size_t slot = table->count; slot-- > 0;)
        if (job->dropped[hw_table_row(table, slot)]) hw_store_take_out(job->store, hw_place_of(kind, slot));
    for (size_t slot = 0; slot < hw_table_values(table, HW_MASS); slot++) {
        double mass = hw_table_mass(table, slot);
        const stratum *own = stratum_of(job, kind, mass);
        if (own->kept_mass > 0) mass *= own->mass / own->kept_mass;
        if (hw_table_stores(table, HW_MASS))
            *HW_AT(double, table, HW_MASS, slot) = mass;
        else
            hw_table_share(table, HW_MASS, &mass);
    }
}

hw_status hw_store_thin(hw_store *store, uint64_t count, uint64_t seed, hw_error *error) {
    thinning job = {store, .rows = hw_store_count(store, HW_ALL_KINDS)};
    if (job.rows <= count) return HW_OK;
    HW_TRY(hw_rows_places(store, &job.places, error));
    job.strata = hw_allocate_zeroed(STRATA * sizeof *job.strata + job.rows * sizeof *job.dropped);
    if (!job.strata) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    job.dropped = (bool *)(job.strata + STRATA);
    hw_status status = allot(&job, count, error);
    if (status == HW_OK) {
        choose(&job, seed);
        HW_FOR_KINDS(kind, HW_BODIES) drop_and_reweigh(&job, kind);
        store->has_retired_ids = true;
    }
    hw_free(job.strata);
    return status;
}
