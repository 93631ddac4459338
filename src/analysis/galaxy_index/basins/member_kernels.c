/* Each pass works out a run of bodies in vectors, and then visits their basins one by one. */
#include "analysis/galaxy_index/basins/member_kernels.h"

#include "base/maths.h"
#include "base/simd/gather.h"
#include "base/simd/runs.h"

/* A short run lets one stage's cache misses overlap the next one's arithmetic. Counting has little of that.
 */
enum { RUN = 64, COUNTING_RUN = 1024 };

static void count_members(hw_chunk chunk, hw_tally tally) {
    const hw_table table = *chunk.table;
    for (size_t first = chunk.first; first < chunk.first + chunk.count; first += COUNTING_RUN) {
        size_t count = HW_MIN(chunk.first + chunk.count - first, COUNTING_RUN);
        const int32_t *owners = HW_AT(int32_t, &table, HW_OWNER, first);
        HW_ALIGNED uint32_t speeds[COUNTING_RUN];
        for (size_t i = 0; i < count; i += HW_LANES) {
            vfloat speed = {0};
            for (int axis = 0; axis < table.dimensions; axis++)
                speed += v_abs(v_load(HW_AT(float, &table, HW_VX + axis, first + i)));
            v_store(speeds + i, speed);
        }
        for (size_t i = 0; i < count; i++) {
            size_t basin = (uint32_t)(owners[i] + 1);
            tally.counts[basin]++;
            tally.speeds[basin] = HW_MAX(tally.speeds[basin], speeds[i]);
        }
    }
}

HW_INLINE void gather_run(const hw_table *table, size_t first, size_t count, const hw_space *space,
                          const hw_point *wells, hw_members members, uint32_t *restrict next,
                          int dimensions) {
    const int32_t *owners = HW_AT(int32_t, table, HW_OWNER, first);
    uint32_t places[RUN];
    for (size_t i = 0; i < count; i++) {
        places[i] = next[owners[i] + 1]++;
        __builtin_prefetch(members.distances + places[i], 1);
    }
    HW_ALIGNED int32_t offsets[3][RUN];
    for (size_t i = 0; i < count; i += HW_LANES) {
        vint owner = (vint)v_load(owners + i);
        HW_ALIGNED uint32_t rows[HW_LANES];
        v_spill(rows, (vuint)(owner & (owner > 0) & v_within(i, count)));
        vquad well = v_gather_quads(wells, sizeof *wells, rows);
        for (int axis = 0; axis < dimensions; axis++)
            v_store_bits(offsets[axis] + i, (vuint)well.field[axis] -
                                                v_load_bits(HW_AT(uint32_t, table, HW_X + axis, first + i)));
    }
    double distances2[RUN];
    for (size_t i = 0; i < count; i++)
        distances2[i] =
            hw_space_length2(space, offsets[0][i], offsets[1][i], dimensions == 3 ? offsets[2][i] : 0);
    for (size_t i = 0; i < count; i++) memcpy(members.distances + places[i], &distances2[i], sizeof(double));
    for (size_t i = 0; members.masses && i < count; i++)
        members.masses[places[i]] = hw_table_mass(table, first + i);
}

static void gather_members(hw_chunk chunk, const hw_space *space, const hw_point *wells, hw_members members,
                           uint32_t *next) {
    const hw_table table = *chunk.table;
    const hw_space own = *space;
    for (size_t first = chunk.first; first < chunk.first + chunk.count; first += RUN) {
        size_t count = HW_MIN(chunk.first + chunk.count - first, RUN);
        if (table.dimensions == 2)
            gather_run(&table, first, count, &own, wells, members, next, 2);
        else
            gather_run(&table, first, count, &own, wells, members, next, 3);
    }
}

/* Stores a vector of bodies' terms of each group of sums. */
HW_INLINE void store_terms(int32_t terms[][RUN][4], size_t i, const vint offset[3], const vint velocity[3],
                           int dimensions) {
    vint each[HW_MOMENTS] = {
        [HW_OFFSET_X] = offset[0],     [HW_OFFSET_Y] = offset[1],     [HW_OFFSET_Z] = offset[2],
        [HW_VELOCITY_X] = velocity[0], [HW_VELOCITY_Y] = velocity[1], [HW_VELOCITY_Z] = velocity[2]};
    each[HW_OFFSET2] = offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2];
    each[HW_VELOCITY2] = velocity[0] * velocity[0] + velocity[1] * velocity[1] + velocity[2] * velocity[2];
    each[HW_ANGULAR_MOMENTUM_X] = offset[1] * velocity[2] - offset[2] * velocity[1];
    each[HW_ANGULAR_MOMENTUM_Y] = offset[2] * velocity[0] - offset[0] * velocity[2];
    each[HW_ANGULAR_MOMENTUM_Z] = offset[0] * velocity[1] - offset[1] * velocity[0];
    for (size_t group = 0; group < hw_moment_count(dimensions) / 4; group++) {
        const vint *four = each + 4 * group;
        v_store_quads(terms[group][i],
                      (vquad){{(vfloat)four[0], (vfloat)four[1], (vfloat)four[2], (vfloat)four[3]}});
    }
}

/* Bodies in order often share a galaxy, and adding to its sums in turn would make each wait for the last. */
HW_INLINE void add_terms(int64_t *restrict sums, const uint32_t *galaxies, int32_t terms[][RUN][4], size_t i,
                         size_t moments) {
    if (v_alike((vint)v_load(galaxies + i))) {
#pragma GCC unroll 16
        for (size_t group = 0; group < moments / 4; group++)
            v_add_widened(sums + galaxies[i] * moments + 4 * group, terms[group][i], HW_LANES);
        return;
    }
#pragma GCC unroll 16
    for (size_t lane = 0; lane < HW_LANES; lane++)
        for (size_t group = 0; group < moments / 4; group++)
            v_add_widened(sums + galaxies[i + lane] * moments + 4 * group,
                          terms[group][i + v_quad_place(lane)], 1);
}

HW_INLINE void sum_run(const hw_table *table, size_t first, size_t count, const hw_summing *summing,
                       int64_t *restrict sums, int dimensions) {
    const size_t moments = hw_moment_count(dimensions);
    HW_ALIGNED uint32_t galaxies[RUN];
    HW_ALIGNED int32_t terms[HW_MOMENTS / 4][RUN][4];
    const int32_t *owners = HW_AT(int32_t, table, HW_OWNER, first);
    for (size_t i = 0; i < count; i += HW_LANES)
        v_store_bits(galaxies + i, (vuint)v_gather(summing->galaxy_of,
                                                   (vint)(v_load_bits(owners + i) + 1) & v_within(i, count)));
    for (size_t i = 0; i < count; i += HW_LANES) {
        vquad frame = v_gather_quads(summing->frames, sizeof(hw_frame), galaxies + i);
        vint owned = v_load_bits(galaxies + i) != 0, offsets[3] = {{0}}, velocities[3] = {{0}};
        for (size_t lane = 0; lane < HW_LANES; lane++) {
            __builtin_prefetch(sums + galaxies[i + lane] * moments, 1);
            if (dimensions == 3) __builtin_prefetch(sums + galaxies[i + lane] * moments + HW_OFFSET_Z, 1);
        }
        for (int axis = 0; axis < dimensions; axis++) {
            vfloat offset = v_separation(v_load_bits(HW_AT(uint32_t, table, HW_X + axis, first + i)),
                                         (vuint)frame.field[axis], summing->per_step[axis]),
                   velocity = v_load(HW_AT(float, table, HW_VX + axis, first + i)) * frame.field[3];
            offsets[axis] = __builtin_convertvector(v_keep(owned, offset), vint);
            velocities[axis] = __builtin_convertvector(v_keep(owned, velocity), vint);
        }
        store_terms(terms, i, offsets, velocities, dimensions);
    }
    for (size_t i = 0; i < count; i += HW_LANES) add_terms(sums, galaxies, terms, i, moments);
}

static void sum_moments(hw_chunk chunk, hw_summing summing, int64_t *sums) {
    const hw_table table = *chunk.table;
    for (size_t first = chunk.first; first < chunk.first + chunk.count; first += RUN) {
        size_t count = HW_MIN(chunk.first + chunk.count - first, RUN);
        if (table.dimensions == 2)
            sum_run(&table, first, count, &summing, sums, 2);
        else
            sum_run(&table, first, count, &summing, sums, 3);
    }
}

HW_DEFINE_KERNELS(hw_member_kernels) = {count_members, gather_members, sum_moments};
