/* Each pass works out a run of bodies in vectors, and then visits their basins one by one. */
#include "analysis/galaxy_index/basins/member_kernels.h"

#include "base/maths.h"
#include "base/simd/gather.h"

enum { RUN = 256 };

static void count_members(hw_chunk chunk, hw_tally tally) {
    const hw_table table = *chunk.table;
    for (size_t first = chunk.first; first < chunk.first + chunk.count; first += RUN) {
        size_t count = HW_MIN(chunk.first + chunk.count - first, RUN);
        const int32_t *owners = HW_AT(int32_t, &table, HW_OWNER, first);
        HW_ALIGNED uint32_t speeds[RUN];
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

HW_INLINE void sum_run(const hw_table *table, size_t first, size_t count, const hw_summing *summing,
                       hw_moments *restrict sums, int dimensions) {
    HW_ALIGNED uint32_t galaxies[RUN];
    HW_ALIGNED int32_t offsets[3][RUN], velocities[3][RUN];
    for (size_t i = 0; i < count; i += HW_LANES) {
        vint basin =
            ((vint)(v_load_bits(HW_AT(int32_t, table, HW_OWNER, first + i)) + 1)) & v_within(i, count);
        v_store_bits(galaxies + i, (vuint)v_gather(summing->galaxy_of, basin));
    }
    for (size_t i = 0; i < count; i += HW_LANES) {
        vquad frame = v_gather_quads(summing->frames, sizeof(hw_frame), galaxies + i);
        vint owned = v_load_bits(galaxies + i) != 0;
        for (size_t lane = 0; lane < HW_LANES; lane++) {
            __builtin_prefetch(&sums[galaxies[i + lane]], 1);
            __builtin_prefetch(&sums[galaxies[i + lane]].axes[dimensions - 1].velocity, 1);
        }
        for (int axis = 0; axis < dimensions; axis++) {
            vfloat offset = v_separation(v_load_bits(HW_AT(uint32_t, table, HW_X + axis, first + i)),
                                         (vuint)frame.field[axis], summing->per_step[axis]),
                   velocity = v_load(HW_AT(float, table, HW_VX + axis, first + i)) * frame.field[3];
            v_store_bits(offsets[axis] + i, (vuint) __builtin_convertvector(v_keep(owned, offset), vint));
            v_store_bits(velocities[axis] + i,
                         (vuint) __builtin_convertvector(v_keep(owned, velocity), vint));
        }
    }
    for (size_t i = 0; i < count; i++) {
        hw_moments *own = &sums[galaxies[i]];
        int64_t offset[3] = {0}, velocity[3] = {0};
        for (int axis = 0; axis < dimensions; axis++) {
            own->axes[axis].offset += offset[axis] = offsets[axis][i];
            own->axes[axis].velocity += velocity[axis] = velocities[axis][i];
        }
        own->offset2 += offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2];
        own->velocity2 += velocity[0] * velocity[0] + velocity[1] * velocity[1] + velocity[2] * velocity[2];
        for (int axis = 0; axis < (dimensions == 2 ? 1 : 3); axis++)
            own->axes[axis].angular_momentum +=
                offset[axis] * velocity[(axis + 1) % 3] - offset[(axis + 1) % 3] * velocity[axis];
    }
}

static void sum_moments(hw_chunk chunk, hw_summing summing, hw_moments *sums) {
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
