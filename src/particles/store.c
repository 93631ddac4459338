#include "particles/store.h"

#include <inttypes.h>

#include "base/maths.h"
#include "halowell/world.h"
#include "particles/footprint.h"

hw_status hw_store_init(hw_store *store, const hw_world_def *def, hw_error *error) {
    *store = (hw_store){.edits = 1, .moves = 1};
    if (def->threads < 0 || def->threads > HW_MAX_THREADS)
        return HW_FAIL(error, HW_BAD_INPUT, "threads is %d; it must be from 1 to %d, or 0 for every core",
                       def->threads, HW_MAX_THREADS);
    if (def->open && !def->physical)
        return HW_FAIL(error, HW_BAD_INPUT, "an open world must be physical; a field is periodic");
    HW_TRY(def->open ? hw_space_init_open(&store->space, def->size[2] == 0 ? 2 : 3, def->units, error)
                     : hw_space_init(&store->space, def->size, def->physical, def->units, error));
    HW_TRY(hw_isa_choose(&store->isa, error));
    HW_FOR_KINDS(kind, HW_ALL_KINDS)
    HW_TRY(hw_table_init(&store->tables[kind], store->space.dimensions, error));
    return hw_workers_create(def->threads, &store->workers, error);
}

void hw_store_free(hw_store *store) {
    hw_workers_destroy(store->workers);
    HW_FOR_KINDS(kind, HW_ALL_KINDS) hw_table_free(&store->tables[kind]);
    hw_buffer_free(&store->ids.places);
    for (int axis = 0; axis < 3; axis++) hw_buffer_free(&store->view.runs[axis]);
    hw_buffer_free(&store->domains.buffer);
    hw_buffer_free(&store->scratch.buffer);
}

size_t hw_store_count(const hw_store *store, hw_kinds kinds) {
    size_t count = 0;
    HW_FOR_KINDS(kind, kinds) count += store->tables[kind].count;
    return count;
}

uint64_t hw_store_total(const hw_store *store, hw_kinds kinds) {
    uint64_t total = 0;
    HW_FOR_KINDS(kind, kinds) total += store->ranks ? store->census.counts[kind] : store->tables[kind].count;
    return total;
}

void hw_store_take_census(hw_store *store) {
    double extremes[HW_KIND_COUNT][2];
    if (!store->ranks) return;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_table *table = &store->tables[kind];
        store->census.counts[kind] = table->count;
        extremes[kind][0] = extremes[kind][1] = -INFINITY;
        for (size_t slot = 0; slot < hw_table_values(table, HW_SOFTENING); slot++) {
            double softening = *HW_AT(float, table, HW_SOFTENING, slot);
            extremes[kind][0] = HW_MAX(extremes[kind][0], -softening);
            extremes[kind][1] = HW_MAX(extremes[kind][1], softening);
        }
    }
    hw_ranks_reduce(store->ranks, store->census.counts, HW_KIND_COUNT, HW_SUM);
    hw_ranks_maxima(store->ranks, extremes[0], sizeof extremes / sizeof(double));
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        store->census.softenings[kind][0] = (float)-extremes[kind][0];
        store->census.softenings[kind][1] = (float)extremes[kind][1];
    }
}

hw_status hw_store_check_room(uint64_t count, hw_error *error) {
    hw_status status = hw_footprint_check(count, HW_FOR_STORING, error);
    if (status == HW_OK && count > HW_MAX_PARTICLES)
        status = HW_FAIL(error, HW_NO_MEMORY, "a world's memory holds at most %d", HW_MAX_PARTICLES);
    return hw_error_at(error, status, "%" PRIu64 " particles", count);
}

void hw_store_turn(hw_store *store, int turns) {
    const hw_store before = *store;
    for (int axis = 0; axis < 3; axis++) {
        int from = (axis + turns) % 3;
        store->space.size[axis] = before.space.size[from];
        store->space.step[axis] = before.space.step[from];
        HW_FOR_KINDS(kind, HW_ALL_KINDS) {
            store->tables[kind].columns[HW_X + axis] = before.tables[kind].columns[HW_X + from];
            store->tables[kind].columns[HW_PRECISE_X + axis] =
                before.tables[kind].columns[HW_PRECISE_X + from];
            store->tables[kind].columns[HW_VX + axis] = before.tables[kind].columns[HW_VX + from];
        }
    }
    store->edits++;
    store->moves++;
}

hw_status hw_store_scratch(hw_store *store, uint64_t bytes, void **scratch, hw_error *error) {
    return hw_scratch_borrow(&store->scratch, bytes, scratch, error);
}

#define FIELD(table, name)                                                                                   \
    { (table)->columns[name].values.data, (table)->columns[name].mask }

hw_particle_set hw_store_arrays(const hw_store *store, hw_kinds kinds) {
    hw_particle_set set = {.edits = store->edits, .moves = store->moves, .ranks = store->ranks};
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_table *table = &store->tables[kind];
        hw_particle_arrays *arrays = &set.of[kind];
        *arrays = (hw_particle_arrays){.count = hw_kinds_have(kinds, kind) ? table->count : 0,
                                       .total = hw_store_total(store, kinds & HW_KIND_BIT(kind)),
                                       .mass = FIELD(table, HW_MASS),
                                       .softening = FIELD(table, HW_SOFTENING),
                                       .pinned = FIELD(table, HW_PINNED),
                                       .id_shift = FIELD(table, HW_ID_SHIFT),
                                       .row_shift = FIELD(table, HW_ROW_SHIFT),
                                       .row = HW_AT(uint32_t, table, HW_ROW, 0),
                                       .omega2 = HW_AT(float, table, HW_OMEGA2, 0)};
        for (int axis = 0; axis < HW_MIN(table->dimensions, 3); axis++) {
            if (hw_table_is_precise(table))
                arrays->precise[axis] = HW_AT(double, table, HW_PRECISE_X + axis, 0);
            arrays->position[axis] = HW_AT(uint32_t, table, HW_X + axis, 0);
            arrays->acceleration[axis] = HW_AT(float, table, HW_AX + axis, 0);
        }
    }
    return set;
}

static hw_kind_counts counts_of(const hw_store *store, hw_kinds kinds) {
    hw_kind_counts counts = {{0}};
    HW_FOR_KINDS(kind, kinds) counts.of[kind] = store->tables[kind].count;
    return counts;
}

size_t hw_store_chunk_count(const hw_store *store, hw_kinds kinds) {
    hw_kind_counts counts = counts_of(store, kinds);
    return hw_chunk_count(&counts);
}

hw_chunk hw_store_chunk(hw_store *store, hw_kinds kinds, size_t number) {
    hw_kind_counts counts = counts_of(store, kinds);
    return hw_store_chunk_at(store, hw_chunk_slots(&counts, number));
}

typedef struct chunk_job {
    hw_store *store;
    hw_chunk_task *task;
    void *context;
} chunk_job;

static void visit_chunk(void *context, hw_slots slots, int worker) {
    const chunk_job *job = context;
    job->task(job->context, hw_store_chunk_at(job->store, slots), worker);
}

void hw_store_for_chunks(hw_store *store, hw_kinds kinds, int team, hw_chunk_task *task, void *context) {
    hw_for_chunks(store->workers, team, counts_of(store, kinds), visit_chunk,
                  &(chunk_job){store, task, context});
}
