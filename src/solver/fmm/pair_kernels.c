/* One target at a time meets a vector of sources at a time. The loop is bound by its multiplications, so
 * whatever else it needs is done on the floats' bits, as integers, and the few softened pairs are left to a
 * second loop. */
#include "solver/fmm/pair_kernels.h"

#include "base/simd/gather.h"

/* Below any separation on the lattice, and large enough for its inverse cube to be a float. */
static const float LEAST_SOFTENING = 1e-12F;

static const float LEAST_DISTANCE2 = 1e-25F;

/* Further than any group is wide, and near enough for the polynomials to be floats there. */
static const float BEYOND_CUTOFF = 1000;

/* Sums are kept in this unit, which saves Newton's step a multiplication. */
static const float UNIT = 1.5F;

/* value^-1.5 in that unit, plus `rest`. */
HW_INLINE vfloat inverse_cube_of_root_plus(vfloat value, vfloat rest) {
#if HW_LANES >= 8
    vfloat estimate = v_estimate_inverse_root(value), square = estimate * estimate;
    return v_fma(square * estimate, v_fma(-value, square, v_all(2.5F / UNIT)), rest);
#else
    return (1 / UNIT) / (value * v_sqrt(value)) + rest;
#endif
}

HW_INLINE vfloat polynomial_at(const float *terms, int degree, vfloat x) {
    vfloat sum = v_all(terms[degree]);
    for (int power = degree - 1; power >= 0; power--) sum = v_fma(sum, x, v_all(terms[power]));
    return sum;
}

/* The cubic spline's force over r, and its negative potential less that force times r^2. */
HW_INLINE vfloat spline_force(vfloat distance2, vfloat inverse, vfloat *phi_beyond) {
    vfloat q2 = v_min(v_max(distance2 * (inverse * inverse), v_all(1e-16F)), v_all(1));
    vfloat per_q3 = inverse_cube_of_root_plus(q2, v_all(0)), q = per_q3 * q2 * (q2 * UNIT);
    vint is_inner = q2 < 0.25F;
    vfloat inner = v_fma(q2, v_fma(q, v_all(32), v_all(-38.4F)), v_all(32 / 3.F));
    vfloat outer = v_fma(per_q3, v_all(-UNIT / 15),
                         polynomial_at((const float[]){64 / 3.F, -48, 38.4F, -32 / 3.F}, 3, q));
    vfloat inner_phi = 2.8F + q2 * (-16 + q2 * (48 - 38.4F * q));
    vfloat outer_phi = 3.2F + q2 * polynomial_at((const float[]){-32, 64, -48, 12.8F}, 3, q);
    *phi_beyond = v_select(is_inner, inner_phi, outer_phi) * (inverse * (1 / UNIT));
    return v_select(is_inner, inner, outer) * (inverse * inverse * inverse * (1 / UNIT));
}

/* What is known when the loop is compiled. */
typedef struct pair_form {
    int dimensions;
    bool has_cutoff, mixed, tides, potentials, softened;
} pair_form;

typedef struct pair_target {
    float position[3];
    float mass, softening;
} pair_target;

/* One target against one vector of sources. */
typedef struct interaction {
    vfloat apart[3], distance2, softening, softening2, mass;
} interaction;

typedef struct running_sums {
    vfloat recoil[3]; /* the opposite of the acceleration */
    vfloat phi, strongest, tide, coincident;
} running_sums;

/* The squared distance starts from LEAST_DISTANCE2, so that a target's own pair is finite. */
HW_INLINE interaction meet(const hw_source_list *list, size_t first, const pair_target *target,
                           pair_form form) {
    interaction pair = {.distance2 = v_all(LEAST_DISTANCE2),
                        .softening = v_all(target->softening),
                        .mass = v_load(list->fields[HW_LIST_MASS] + first)};
    for (int axis = 0; axis < form.dimensions; axis++) {
        pair.apart[axis] = target->position[axis] - v_load(list->fields[axis] + first);
        pair.distance2 = v_fma(pair.apart[axis], pair.apart[axis], pair.distance2);
    }
    if (form.mixed) pair.softening = v_max(v_load(list->fields[HW_LIST_SOFTENING] + first), pair.softening);
    pair.softening2 = pair.softening * pair.softening;
    return pair;
}

/* For floats that are not negative: an integer that is negative where a is below b. */
HW_INLINE vint signed_below(vfloat a, vfloat b) {
    return (vint)a - (vint)b;
}

HW_INLINE vint is_apart(const interaction *pair) {
    return signed_below(v_all(LEAST_DISTANCE2), pair->distance2) >> 31;
}

HW_INLINE bool v_any_negative(vint value) {
#if HW_LANES > 1 && defined(__x86_64__)
    return v_any(value); /* which there looks at the signs alone */
#else
    return v_any(value < 0);
#endif
}

/* The lanes that do not count must still be finite. */
HW_INLINE void add_interaction(running_sums *sums, const interaction *pair, vint counts, vfloat force,
                               vfloat phi_beyond, float target_mass, pair_form form) {
    vfloat mass = v_keep(counts, pair->mass), pull = mass * force;
    for (int axis = 0; axis < form.dimensions; axis++)
        sums->recoil[axis] = v_fma(pull, pair->apart[axis], sums->recoil[axis]);
    if (form.tides) {
        sums->strongest = v_max(v_fma(force, v_keep(counts, v_all(target_mass)), pull), sums->strongest);
        sums->tide += pull;
    }
    if (form.potentials) sums->phi += v_fma(pull, pair->distance2, mass * phi_beyond);
}

HW_INLINE vfloat mesh_force(const hw_pair_split *split, vfloat distance2, pair_form form) {
    return form.has_cutoff ? polynomial_at(split->force, HW_SPLIT_DEGREE, distance2) : v_all(0);
}

HW_INLINE vfloat mesh_phi(const hw_pair_split *split, vfloat distance2, pair_form form) {
    return form.has_cutoff ? polynomial_at(split->phi, HW_SPLIT_DEGREE + 1, distance2) : v_all(0);
}

HW_INLINE void store_sums(hw_pair_sums *sums, size_t i, const running_sums *lanes, pair_form form) {
    float totals[4] = {0};
    v_add_sums(totals,
               (const vfloat[]){lanes->recoil[0], lanes->recoil[1], lanes->recoil[2],
                                form.potentials ? lanes->phi : lanes->tide},
               4);
    for (int axis = 0; axis < form.dimensions; axis++) sums->acceleration[axis][i] -= UNIT * totals[axis];
    if (form.tides) {
        sums->strongest[i] = HW_MAX(UNIT * v_greatest(lanes->strongest), sums->strongest[i]);
        sums->tide[i] += UNIT * (form.potentials ? v_sum(lanes->tide) : totals[3]);
    }
    if (form.potentials) {
        sums->phi[i] += UNIT * totals[3];
        sums->coincident[i] += v_sum(lanes->coincident);
    }
}

/* Leaves out the softened pairs, and returns a bit for each vector that has any, with the last vector's
 * lowest. */
HW_INLINE uint64_t add_newtonian(running_sums *sums, const hw_source_list *list, size_t first, size_t end,
                                 const pair_target *target, const hw_pair_split *split, pair_form form) {
    uint64_t softened = 0;
    for (; first < end; first += HW_LANES) {
        const interaction pair = meet(list, first, target, form);
        vint counts = form.has_cutoff ? signed_below(pair.distance2, v_all(1)) : v_all_ints(-1);
        if (form.softened) {
            vint inside = signed_below(pair.distance2, pair.softening2);
            softened = 2 * softened + v_any_negative(inside);
            counts &= ~inside;
        } else if (form.tides || form.potentials) {
            counts &= is_apart(&pair);
            sums->coincident += v_keep(~is_apart(&pair), pair.mass);
        }
        add_interaction(sums, &pair, counts >> 31,
                        inverse_cube_of_root_plus(pair.distance2, mesh_force(split, pair.distance2, form)),
                        mesh_phi(split, pair.distance2, form), target->mass, form);
    }
    return softened;
}

HW_INLINE void add_softened(running_sums *sums, const hw_source_list *list, size_t first,
                            const pair_target *target, const hw_pair_split *split, pair_form form) {
    const interaction pair = meet(list, first, target, form);
    vfloat phi_beyond, force = spline_force(pair.distance2, 1 / pair.softening, &phi_beyond);
    add_interaction(sums, &pair, signed_below(pair.distance2, pair.softening2) >> 31 & is_apart(&pair),
                    force + mesh_force(split, pair.distance2, form),
                    phi_beyond + mesh_phi(split, pair.distance2, form), target->mass, form);
    sums->coincident += v_keep(~is_apart(&pair), pair.mass);
}

HW_INLINE void sum_pairs(const hw_source_list *list, hw_pair_targets *all, const hw_pair_split *split,
                         size_t at, pair_form form) {
    const pair_target target = {{all->position[0][at], all->position[1][at], all->position[2][at]},
                                all->mass[at],
                                HW_MAX(all->softening[at], 2 * LEAST_SOFTENING)};
    running_sums sums;
    sums.phi = sums.strongest = sums.tide = sums.coincident = v_all(0);
    for (int axis = 0; axis < 3; axis++) sums.recoil[axis] = v_all(0);
    const size_t count = hw_round_up(list->count, HW_LANES), block = form.softened ? 64 * HW_LANES : count;
    for (size_t first = 0; first < count; first += block) {
        size_t end = HW_MIN(first + block, count);
        for (uint64_t left = add_newtonian(&sums, list, first, end, &target, split, form); left;
             left &= left - 1)
            add_softened(&sums, list, end - HW_LANES * (size_t)(1 + __builtin_ctzll(left)), &target, split,
                         form);
    }
    store_sums(&all->sums, at, &sums, form);
}

HW_INLINE void add_in(const hw_source_list *list, hw_pair_targets *targets, size_t first, size_t end,
                      pair_form form) {
    hw_pair_split split = {0};
    for (int power = 0; form.has_cutoff && power <= HW_SPLIT_DEGREE + 1; power++) {
        split.force[power] = targets->split->force[power] * (1 / UNIT);
        split.phi[power] = targets->split->phi[power] * (1 / UNIT);
    }
    pair_form softened = form;
    softened.softened = true;
    for (; first < end; first++)
        if (form.mixed || targets->softening[first] > LEAST_SOFTENING)
            sum_pairs(list, targets, &split, first, softened);
        else
            sum_pairs(list, targets, &split, first, form);
}

/* One copy of the loop is compiled for each form, and each is a function of its own so that it compiles
 * quickly. */
typedef void adder(const hw_source_list *list, hw_pair_targets *targets, size_t first, size_t end);

#define ADDER(name, ...)                                                                                     \
    static void name(const hw_source_list *list, hw_pair_targets *targets, size_t first, size_t end) {       \
        add_in(list, targets, first, end, (pair_form){__VA_ARGS__, false});                                  \
    }
#define FOUR_ADDERS(name, ...)                                                                               \
    ADDER(name##_forces, __VA_ARGS__, false, false)                                                          \
    ADDER(name##_potentials, __VA_ARGS__, false, true)                                                       \
    ADDER(name##_tides, __VA_ARGS__, true, false)                                                            \
    ADDER(name##_all, __VA_ARGS__, true, true)
#define FOUR_NAMES(name) name##_forces, name##_potentials, name##_tides, name##_all
#define ADDERS(name, ...)                                                                                    \
    FOUR_ADDERS(name, __VA_ARGS__, false)                                                                    \
    FOUR_ADDERS(name##_mixed, __VA_ARGS__, true)                                                             \
    static adder *const name[] = {FOUR_NAMES(name), FOUR_NAMES(name##_mixed)};

ADDERS(in_a_sheet, 2, true)
ADDERS(in_a_volume, 3, true)
ADDERS(in_the_open, 3, false)

static void add(hw_source_list *list, hw_pair_targets *targets, size_t first, size_t count) {
    /* The last vector is filled up with massless sources that are far from every target. */
    float far = targets->split ? BEYOND_CUTOFF : HW_BEYOND_ALL;
    for (int field = 0; field < HW_LIST_FIELDS; field++)
        v_store(list->fields[field] + list->count, v_all(field < HW_LIST_MASS ? far : 0));
    adder *const *adders = !targets->split            ? in_the_open
                           : targets->dimensions == 2 ? in_a_sheet
                                                      : in_a_volume;
    adders[4 * targets->mixed + 2 * targets->tides + targets->potentials](list, targets, first,
                                                                          first + count);
}

HW_DEFINE_KERNELS(hw_pair_kernels) = {add};
