#include "solver/dense_spacing.h"

#include "base/maths.h"
#include "base/ranks/ranks.h"
#include "base/sort.h"
#include "particles/tree/frame.h"

/* The sample's expected size and its room, and the same for the members whose neighbours are found. */
enum { SAMPLE = 2048, SAMPLE_ROOM = 2560, PROBES = 320, PROBE_ROOM = 512 };

enum { NEIGHBOURS = 8 };

/* A clump that holds only the second part of the particles counts too, if its spacing is that many times
 * closer. */
static const double DENSEST_PART = 0.05, CLUMP_PART = 0.012, CLUMP_CONTRAST = 2.5;

/* Positions are kept in the unit that the particles have them in: lattice steps, or lengths. */
typedef struct sample {
    double members[SAMPLE_ROOM][3], probes[PROBE_ROOM][3];
    double side[3], unit[3];
    uint64_t member_count, probe_count;
} sample;

static void copy_position(const hw_space *space, const hw_particle_arrays *arrays, size_t slot,
                          double to[3]) {
    to[2] = 0;
    for (int axis = 0; axis < space->dimensions; axis++)
        to[axis] = arrays->precise[0] ? arrays->precise[axis][slot] : arrays->position[axis][slot];
}

/* Puts every rank's positions one after another, and returns how many there are, or would be with room. */
static uint64_t pool(hw_ranks *ranks, double (*positions)[3], uint64_t own, uint64_t room) {
    uint64_t total = hw_ranks_total(ranks, own), first = hw_ranks_total_before(ranks, own);
    if (total > room || first + own > total) return total;
    memmove(positions + first, positions, (size_t)own * sizeof *positions);
    memset(positions, 0, (size_t)first * sizeof *positions);
    memset(positions + first + own, 0, (size_t)(total - first - own) * sizeof *positions);
    hw_ranks_reduce(ranks, (uint64_t *)positions, 3 * (size_t)total, HW_SUM);
    return total;
}

/* The 32-bit hashes under this pick about `wanted` of the particles. */
static uint64_t hash_limit(uint64_t wanted, uint64_t massive) {
    return ((wanted << 32) + massive - 1) / massive;
}

/* Returns false if the sample is far from its expected size. */
static bool draw_sample(const hw_space *space, const hw_particle_set *particles, uint64_t massive, bool by_id,
                        sample *drawn) {
    const uint64_t member_limit = hash_limit(SAMPLE, massive), probe_limit = hash_limit(PROBES, massive);
    uint64_t members = 0, probes = 0;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_particle_arrays *arrays = &particles->of[kind];
        for (size_t slot = 0; slot < arrays->count; slot++) {
            uint64_t key =
                (by_id ? HW_VALUE_AT(arrays->id_shift, slot) : HW_VALUE_AT(arrays->row_shift, slot)) +
                arrays->row[slot];
            uint64_t hash = hw_scramble(hw_scramble(key + 1) ^ key) >> 32;
            if (hash >= member_limit || !(HW_VALUE_AT(arrays->mass, slot) > 0)) continue;
            if (members++ < SAMPLE_ROOM) copy_position(space, arrays, slot, drawn->members[members - 1]);
            if (hash < probe_limit && probes++ < PROBE_ROOM)
                copy_position(space, arrays, slot, drawn->probes[probes - 1]);
        }
    }
    drawn->member_count = pool(particles->ranks, drawn->members, members, SAMPLE_ROOM);
    drawn->probe_count = pool(particles->ranks, drawn->probes, probes, PROBE_ROOM);
    return drawn->member_count <= SAMPLE_ROOM && drawn->probe_count <= PROBE_ROOM &&
           2 * drawn->probe_count > HW_MIN(massive, PROBES);
}

/* The squared distance to the last of the probe's nearest neighbours, of those that are not on its own point.
 */
static double neighbour_distance2(const sample *drawn, const double probe[3]) {
    double nearest[NEIGHBOURS];
    for (int rank = 0; rank < NEIGHBOURS; rank++) nearest[rank] = INFINITY;
    for (size_t i = 0; i < drawn->member_count; i++) {
        double distance2 = 0;
        for (int axis = 0; axis < 3; axis++) {
            double direct = fabs(drawn->members[i][axis] - probe[axis]), wrapped = drawn->side[axis] - direct;
            double apart = HW_MIN(direct, wrapped) * drawn->unit[axis];
            distance2 += apart * apart;
        }
        if (distance2 == 0 || distance2 >= nearest[NEIGHBOURS - 1]) continue;
        int rank = NEIGHBOURS - 1;
        for (; rank > 0 && nearest[rank - 1] > distance2; rank--) nearest[rank] = nearest[rank - 1];
        nearest[rank] = distance2;
    }
    return nearest[NEIGHBOURS - 1];
}

double hw_dense_spacing(const hw_space *space, const hw_particle_set *particles, uint64_t massive) {
    sample drawn;
    hw_keyed ranked[2 * PROBE_ROOM];
    bool precise = hw_set_is_precise(particles);
    for (int axis = 0; axis < 3; axis++) {
        drawn.side[axis] = space->open ? INFINITY : precise ? space->size[axis] : 0x1p32;
        drawn.unit[axis] = precise ? 1 : space->step[axis];
    }
    /* Where a file gives many particles one id, their rows serve instead. */
    if (!draw_sample(space, particles, massive, true, &drawn) &&
        !draw_sample(space, particles, massive, false, &drawn))
        return 0;
    for (size_t i = 0; i < drawn.probe_count; i++)
        ranked[i] = (hw_keyed){.key = hw_key_of(neighbour_distance2(&drawn, drawn.probes[i]))};
    hw_sort_keyed(ranked, (size_t)drawn.probe_count);
    double probes = (double)drawn.probe_count;
    double radius = fmin(sqrt(hw_double_of(ranked[(size_t)(DENSEST_PART * probes)].key)),
                         CLUMP_CONTRAST * sqrt(hw_double_of(ranked[(size_t)(CLUMP_PART * probes)].key)));
    double within = NEIGHBOURS * (double)massive / (double)drawn.member_count;
    double unit_ball = space->dimensions == 2 ? M_PI : 4 * M_PI / 3;
    return isfinite(radius) ? radius * pow(unit_ball / within, 1.0 / space->dimensions) : 0;
}
