/* Particles as plain arrays, which is all that trees, meshes and solvers know of them. Nothing here owns
 * memory: the arrays can be a store's columns, or any caller's own. */
#ifndef HW_PARTICLES_ARRAYS_H
#define HW_PARTICLES_ARRAYS_H

#include "base/ranks/ranks.h"
#include "base/workers.h"
#include "particles/kinds.h"
#include "particles/space.h"

/* Where a particle is: its kind in the top bits and its slot below. Sorting and removal change it. */
typedef uint32_t hw_place;
enum { HW_SLOT_BITS = 29 };

static inline hw_place hw_place_of(hw_kind kind, size_t slot) {
    return (uint32_t)kind << HW_SLOT_BITS | (uint32_t)slot;
}

static inline hw_kind hw_place_kind(hw_place place) {
    return (hw_kind)(place >> HW_SLOT_BITS);
}

static inline size_t hw_place_slot(hw_place place) {
    return place & ((1U << HW_SLOT_BITS) - 1);
}

/* A field that may have one value for all particles. Slot i is at values[i & mask], and the mask is 0 or all
 * ones. */
#define HW_FIELD_OF(type)                                                                                    \
    struct {                                                                                                 \
        const type *values;                                                                                  \
        size_t mask;                                                                                         \
    }
#define HW_VALUE_AT(field, slot) ((field).values[(slot) & (field).mask])

/* How many values of such a field there are to look at. */
#define HW_DISTINCT_VALUES(arrays, field) ((arrays)->field.mask || (arrays)->count == 0 ? (arrays)->count : 1)

/* The particles of one kind. Positions and results have room for whole vectors. */
typedef struct hw_particle_arrays {
    size_t count;
    const uint32_t *position[3]; /* a sheet's z is NULL */
    const double
        *precise[3]; /* the true coordinates; NULL where there is only the lattice, and for a sheet's z */
    HW_FIELD_OF(double) mass;
    HW_FIELD_OF(float) softening; /* negative where the solver is to choose */
    HW_FIELD_OF(uint32_t) pinned;
    HW_FIELD_OF(uint64_t) id_shift;  /* a particle's id is this plus its row */
    HW_FIELD_OF(uint64_t) row_shift; /* and its global row is this plus its row */
    const uint32_t *row;
    uint64_t total; /* the count on all the ranks, where a set has them */

    /* Where a solver puts its results. */
    float *acceleration[3];
    float *omega2;    /* the squared angular frequency of an orbit in the short-range force */
    float *potential; /* per unit mass, without the particle's own term; NULL unless it is wanted */
} hw_particle_arrays;

/* Massless, unsoftened and free particles, with no arrays yet for their positions and results. */
hw_particle_arrays hw_test_particles(size_t count);

static inline hw_point hw_arrays_point(const hw_particle_arrays *arrays, size_t slot) {
    const uint32_t *const *at = arrays->position;
    return (hw_point){{at[0][slot], at[1][slot], at[2] ? at[2][slot] : 0}};
}

static inline bool hw_arrays_all_pinned(const hw_particle_arrays *arrays) {
    return arrays->pinned.mask == 0 && arrays->pinned.values[0];
}

typedef struct hw_particle_set {
    hw_particle_arrays of[HW_KIND_COUNT];
    /* If this is not NULL, the set is only these particles. */
    const hw_place *subset;
    size_t subset_count;
    /* Versions, by which a solver knows what it can keep. Neither is ever 0. */
    uint64_t edits;  /* changes with the count, or with any field but the positions */
    uint64_t moves;  /* changes then too, and whenever particles move or change slots */
    hw_ranks *ranks; /* that each hold a part of the set; NULL: this is all of it */
} hw_particle_set;

static inline const hw_particle_arrays *hw_set_arrays(const hw_particle_set *set, hw_place place) {
    return &set->of[hw_place_kind(place)];
}

/* From one particle to the nearest image of another, as precisely as their positions are known. */
static inline void hw_set_separation(const hw_particle_set *set, const hw_space *space, hw_place from,
                                     hw_place to, double apart[3]) {
    const hw_particle_arrays *start = hw_set_arrays(set, from), *end = hw_set_arrays(set, to);
    size_t start_slot = hw_place_slot(from), end_slot = hw_place_slot(to);
    apart[2] = 0;
    for (int axis = 0; axis < (space->dimensions == 2 ? 2 : 3); axis++) {
        if (!start->precise[axis]) {
            apart[axis] = (int32_t)(end->position[axis][end_slot] - start->position[axis][start_slot]) *
                          space->step[axis];
            continue;
        }
        apart[axis] = end->precise[axis][end_slot] - start->precise[axis][start_slot];
        if (!space->open && 2 * fabs(apart[axis]) > space->size[axis])
            apart[axis] -= copysign(space->size[axis], apart[axis]);
    }
}

static inline double hw_set_distance(const hw_particle_set *set, const hw_space *space, hw_place from,
                                     hw_place to) {
    double apart[3];
    hw_set_separation(set, space, from, to, apart);
    return sqrt(apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2]);
}

/* Of whole kinds, whatever the subset: on this rank, and on all. Neither is collective. */
size_t hw_set_count(const hw_particle_set *set, hw_kinds kinds);
uint64_t hw_set_total(const hw_particle_set *set, hw_kinds kinds);

/* What a deposit or a unit of mass is scaled by. It changes only with edits, so callers may keep it. */
typedef struct hw_mass_bounds {
    uint64_t count;
    double heaviest;
    double total;         /* at least the sum of the masses, and the same in any order */
    int typical_exponent; /* the mean of the binary exponents of the masses that are not 0 */
} hw_mass_bounds;

/* Over all the ranks. */
hw_mass_bounds hw_set_mass_bounds(const hw_particle_set *set, hw_kinds kinds);

/* A run of one kind's slots. It starts on a multiple of HW_CHUNK, and fits in a core's cache. */
enum { HW_CHUNK = 4096 };
typedef struct hw_slots {
    hw_kind kind;
    size_t first;
    size_t count;
    size_t number; /* among the chunks that are being visited */
} hw_slots;

/* How many particles of each kind are to be visited. */
typedef struct hw_kind_counts {
    size_t of[HW_KIND_COUNT];
} hw_kind_counts;

hw_kind_counts hw_set_counts(const hw_particle_set *set, hw_kinds kinds);
size_t hw_chunk_count(const hw_kind_counts *counts);
hw_slots hw_chunk_slots(const hw_kind_counts *counts, size_t number);

typedef void hw_slots_task(void *context, hw_slots slots, int worker);

/* Visits every chunk in parallel, on at most `team` workers or, for 0, on all. */
void hw_for_chunks(hw_workers *workers, int team, hw_kind_counts counts, hw_slots_task *task, void *context);

/* The same on all the workers, for costly and uneven work. Chunks are cut into parts where they are too few
 * to share out well. A part starts on a multiple of 256 slots, and has its chunk's number. */
void hw_for_chunk_parts(hw_workers *workers, hw_kind_counts counts, hw_slots_task *task, void *context);

#endif
