#include "solver/fmm/expansion_kernels.h"

#include "base/simd/gather.h"
#include "solver/fmm/offsets.h"

/* Every loop over terms is unrolled, so that its indices become constants. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is being declared. */
#define EACH(i, from, to) _Pragma("GCC unroll 64") for (int i = (from), i##_end = (to); (i) < i##_end; (i)++)

/* The powers of x, y and z in each term, by rising order. */
static const int POWERS[][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {2, 0, 0}, {1, 1, 0}, {1, 0, 1},
                                {0, 2, 0}, {0, 1, 1}, {0, 0, 2}, {3, 0, 0}, {2, 1, 0}, {2, 0, 1}, {1, 2, 0},
                                {1, 1, 1}, {1, 0, 2}, {0, 3, 0}, {0, 2, 1}, {0, 1, 2}, {0, 0, 3}, {4, 0, 0},
                                {3, 1, 0}, {3, 0, 1}, {2, 2, 0}, {2, 1, 1}, {2, 0, 2}, {1, 3, 0}, {1, 2, 1},
                                {1, 1, 2}, {1, 0, 3}, {0, 4, 0}, {0, 3, 1}, {0, 2, 2}, {0, 1, 3}, {0, 0, 4},
                                {5, 0, 0}, {4, 1, 0}, {4, 0, 1}, {3, 2, 0}, {3, 1, 1}, {3, 0, 2}, {2, 3, 0},
                                {2, 2, 1}, {2, 1, 2}, {2, 0, 3}, {1, 4, 0}, {1, 3, 1}, {1, 2, 2}, {1, 1, 3},
                                {1, 0, 4}, {0, 5, 0}, {0, 4, 1}, {0, 3, 2}, {0, 2, 3}, {0, 1, 4}, {0, 0, 5}};
_Static_assert(HW_COUNT_OF(POWERS) >= HW_LOCAL_TERMS, "each term has its powers");

#define TERMS_BELOW(order) ((order) * ((order) + 1) * ((order) + 2) / 6)
#define TERM(x, y, z) (TERMS_BELOW((x) + (y) + (z)) + ((y) + (z)) * ((y) + (z) + 1) / 2 + (z))
#define ORDER_OF(term) (POWERS[term][0] + POWERS[term][1] + POWERS[term][2])
#define PRODUCT(one, other)                                                                                  \
    TERM(POWERS[one][0] + POWERS[other][0], POWERS[one][1] + POWERS[other][1],                               \
         POWERS[one][2] + POWERS[other][2])
#define FIRST_AXIS(term) (POWERS[term][0] ? 0 : POWERS[term][1] ? 1 : 2)
/* The term with that axis's power changed by `by`. */
#define MOVED(term, axis, by)                                                                                \
    TERM(POWERS[term][0] + ((axis) == 0) * (by), POWERS[term][1] + ((axis) == 1) * (by),                     \
         POWERS[term][2] + ((axis) == 2) * (by))

enum { FORCE_TERMS = TERMS_BELOW(HW_ORDER), DIPOLE_TERMS = 3 };

/* Sums in floats are trusted over this many particles. */
enum { RUN = 2048 };

/* Sets `values` to `first` times u^n / n!, for each of the first `count` multi-indices n. */
HW_INLINE void taylor_monomials(vfloat *values, int count, vfloat first, const vfloat u[3]) {
    values[0] = first;
    EACH(term, 1, count) {
        int axis = FIRST_AXIS(term);
        values[term] = values[MOVED(term, axis, -1)] * (u[axis] * (1.0F / (float)POWERS[term][axis]));
    }
}

typedef struct particles {
    const hw_tree *tree;
    position_arrays positions;
    size_t first, end;
    origin from;
    bool fine, massless; /* a massless cell takes its centre as if its particles were alike */
} particles;

HW_INLINE vfloat masses_at(const particles *run, size_t i) {
    return v_keep(v_within(i, run->end), v_load(run->tree->sorted.mass + i));
}

HW_INLINE void offsets_at(const particles *run, size_t i, vfloat offsets[3]) {
    EACH(axis, 0, 3)
    offsets[axis] = v_keep(v_within(i, run->end), v_offset(&run->positions, i, &run->from, axis, run->fine));
}

static void find_centre(const particles *run, hw_cell *cell) {
    double mass = 0, moments[3] = {0};
    for (size_t start = run->first; start < run->end; start += RUN) {
        vfloat masses = {0}, sums[3] = {{0}}, offsets[3];
        for (size_t i = start; i < HW_MIN(start + RUN, run->end); i += HW_LANES) {
            vfloat each = run->massless ? v_keep(v_within(i, run->end), v_all(1)) : masses_at(run, i);
            offsets_at(run, i, offsets);
            masses += each;
            EACH(axis, 0, 3) sums[axis] = v_fma(each, offsets[axis], sums[axis]);
        }
        mass += v_sum(masses);
        EACH(axis, 0, 3) moments[axis] += v_sum(sums[axis]);
    }
    cell->mass = run->massless ? 0 : (float)mass;
    EACH(axis, 0, 3)
    cell->offset[axis] = run->from.beyond[axis] + (mass > 0 ? (float)(moments[axis] / mass) : 0);
}

static float find_radius(const particles *run) {
    vfloat greatest = {0}, x[3];
    for (size_t i = run->first; i < run->end; i += HW_LANES) {
        offsets_at(run, i, x);
        greatest = v_max(v_fma(x[0], x[0], v_fma(x[1], x[1], x[2] * x[2])), greatest);
    }
    return HW_MAX(sqrtf(v_greatest(greatest)), HW_LEAST_RADIUS);
}

/* Each is the sum for one term, over the mass. */
static void find_moments(const particles *run, const hw_cell *cell, float moments[FORCE_TERMS]) {
    const float scale = -1 / cell->radius, per_mass = 1 / cell->mass;
    for (size_t start = run->first; start < run->end; start += RUN) {
        vfloat sums[FORCE_TERMS] = {{0}}, u[3], each[FORCE_TERMS];
        for (size_t i = start; i < HW_MIN(start + RUN, run->end); i += HW_LANES) {
            offsets_at(run, i, u);
            EACH(axis, 0, 3) u[axis] *= scale;
            taylor_monomials(each, FORCE_TERMS, masses_at(run, i) * per_mass, u);
            EACH(term, 1 + DIPOLE_TERMS, FORCE_TERMS) sums[term] += each[term];
        }
        v_add_sums(moments + 1 + DIPOLE_TERMS, sums + 1 + DIPOLE_TERMS, FORCE_TERMS - 1 - DIPOLE_TERMS);
    }
}

/* Fills the last row of the covariance, with positions in radii. */
static void find_softening_moments(const particles *run, const hw_cell *cell, hw_multipole *multipole,
                                   float covariance[4]) {
    vfloat sums[5] = {{0}}, x[3];
    for (size_t i = run->first; i < run->end; i += HW_LANES) {
        vfloat above =
            v_keep(v_within(i, run->end), v_load(run->tree->sorted.softening + i) - multipole->min_softening);
        vfloat weighted = masses_at(run, i) * (1 / cell->mass) * above;
        offsets_at(run, i, x);
        EACH(axis, 0, 3) sums[axis] += weighted * (x[axis] * (1 / cell->radius));
        sums[3] += weighted * above;
        sums[4] += weighted;
    }
    float mean = v_sum(sums[4]);
    EACH(column, 0, 4) covariance[column] = v_sum(sums[column]);
    covariance[3] -= mean * mean;
    multipole->mean_softening = multipole->min_softening + mean;
}

static void factorise(float covariance[4][4], float radius, float packed[10]) {
    /* A variance under this part of the whole is rounding. */
    const float rounding = 1e-5F;
    float factor[4][4] = {{0}};
    EACH(row, 0, 4) EACH(column, 0, row + 1) {
        float rest = covariance[row][column];
        EACH(earlier, 0, column) rest -= factor[row][earlier] * factor[column][earlier];
        if (row == column)
            factor[row][row] = rest > rounding * covariance[row][row] ? sqrtf(rest) : 0;
        else
            factor[row][column] = factor[column][column] > 0 ? rest / factor[column][column] : 0;
        *packed++ = factor[row][column] * (row < 3 ? radius : 1);
    }
}

/* What a flat cell and a long one add to the stretch, and the invariants from which on a cell counts as
 * round. */
static const float FLAT_STRETCH = 0.65F, LINE_STRETCH = 0.35F, ROUND_VOLUME = 0.35F, ROUND_AREA = 0.5F;

/* Round cells have small high moments, and the errors from all sides of a target mostly cancel. In a sheet or
 * a filament the cells are flat or long and lie in line, so their errors are larger and add up. */
static float stretch_of(float c[4][4]) {
    /* Invariants of the covariance. Both are 1 for a round cell; the first is 0 for a flat one, and both for
     * a line. */
    float mean = (c[0][0] + c[1][1] + c[2][2]) / 3;
    if (!(mean > 1e-10F)) return 1;
    float minor = c[1][1] * c[2][2] - c[2][1] * c[2][1];
    float volume = (c[0][0] * minor - c[1][0] * (c[1][0] * c[2][2] - 2 * c[2][1] * c[2][0]) -
                    c[2][0] * c[2][0] * c[1][1]) /
                   (mean * mean * mean);
    float area =
        (minor + c[0][0] * (c[1][1] + c[2][2]) - c[1][0] * c[1][0] - c[2][0] * c[2][0]) / (3 * mean * mean);
    return 1 + FLAT_STRETCH * HW_MAX(1 - volume / ROUND_VOLUME, 0) +
           LINE_STRETCH * HW_MAX(1 - area / ROUND_AREA, 0);
}

static void make_multipole(particles *run, hw_cell *cell, hw_multipole *multipole, bool uneven) {
    /* Under this, the mass of a cell cannot be divided by. */
    const float lightest = 1e-30F;
    find_centre(run, cell);
    run->massless = cell->mass < lightest;
    if (run->massless) find_centre(run, cell);
    memcpy(run->from.beyond, cell->offset, sizeof cell->offset);
    cell->radius = find_radius(run);
    float moments[FORCE_TERMS] = {0}, covariance[4][4] = {{0}};
    if (!run->massless) find_moments(run, cell, moments);
    if (!run->massless && uneven) find_softening_moments(run, cell, multipole, covariance[3]);
    multipole->terms[0] = cell->mass;
    EACH(term, 1, HW_MULTIPOLE_TERMS) multipole->terms[term] = cell->mass * moments[term + DIPOLE_TERMS];
    EACH(row, 0, 3)
    EACH(column, 0, row + 1)
    covariance[row][column] = (row == column ? 2.0F : 1) * moments[PRODUCT(1 + row, 1 + column)];
    factorise(covariance, cell->radius, multipole->factor);
    float fourth = 24 * (moments[TERM(4, 0, 0)] + moments[TERM(0, 4, 0)] + moments[TERM(0, 0, 4)]) +
                   8 * (moments[TERM(2, 2, 0)] + moments[TERM(2, 0, 2)] + moments[TERM(0, 2, 2)]);
    multipole->stretch = stretch_of(covariance);
    cell->size = cell->radius * sqrtf(sqrtf(fourth)) * multipole->stretch;
}

static void p2m(const hw_cell_tree *cells, const hw_cell_def *def, size_t number, hw_multipole *multipole) {
    const hw_tree *tree = &cells->tree;
    const hw_tree_node *node = (const hw_tree_node *)tree->nodes.data + number;
    hw_cell *cell = (hw_cell *)cells->cells.data + number;
    particles run = {tree,
                     positions_of(tree),
                     node->first,
                     node->first + node->count,
                     origin_near(tree, node->bounds, node->first),
                     .fine = tree->sorted.fine[0]};
    hw_softening_spread spread = {def->softening, def->softening, true};
    if (def->softening < 0)
        spread =
            hw_softening_spread_of(tree->sorted.softening + node->first, node->count, def->softening_width);
    *cell = (hw_cell){.max_softening = spread.max, .size = INFINITY, .min_softening = spread.min};
    EACH(axis, 0, 3) {
        cell->centre[axis] = node->bounds.centre[axis];
        cell->half[axis] = node->bounds.half[axis] + (run.fine ? tree->step[axis] : 0);
    }
    cell->radius =
        sqrtf(cell->half[0] * cell->half[0] + cell->half[1] * cell->half[1] + cell->half[2] * cell->half[2]);
    cell->count = node->children == 0 ? node->count : 0;
    cell->link = cell->count ? node->first : node->children;
    if (!multipole) return;
    multipole->mean_softening = spread.max;
    multipole->min_softening = spread.min;
    if (spread.even) cell->min_softening = spread.max;
    make_multipole(&run, cell, multipole, spread.min < spread.max);
}

/* The derivatives of the potential at a unit vector n, each times r to one power more than its order. They
 * come from radial[k], which is r^(2k + 1) (d / r dr)^k of the potential, by the recurrence for Hermite
 * polynomials. */
HW_INLINE void differentiate(const vfloat radial[HW_ORDER + 1], const vfloat n[3],
                             vfloat derivatives[HW_LOCAL_TERMS]) {
    EACH(done, 0, HW_ORDER + 1) {
        EACH(back, 1, TERMS_BELOW(done + 1)) {
            int term = TERMS_BELOW(done + 1) - back, axis = FIRST_AXIS(term), lower = POWERS[term][axis] - 1;
            vfloat above = derivatives[MOVED(term, axis, -1)];
            if (lower == 0)
                derivatives[term] = n[axis] * above;
            else
                derivatives[term] =
                    v_fma(n[axis], above, derivatives[MOVED(term, axis, lower ? -2 : 0)] * (float)lower);
        }
        derivatives[0] = radial[HW_ORDER - done];
    }
}

HW_INLINE void radial_derivatives(const hw_mesh_derivatives *mesh, vfloat distance2, vfloat distance,
                                  vfloat radial[HW_ORDER + 1]) {
    float newtonian = 1;
    EACH(k, 0, HW_ORDER + 1) {
        radial[k] = v_all(newtonian);
        newtonian *= (float)-(2 * k + 1);
    }
    if (!mesh) return;
    vfloat inward = 1 - distance2, power = distance;
    EACH(k, 0, HW_ORDER + 1) {
        vfloat value = {0};
        EACH(back, k, HW_SPLIT_DEGREE + 2)
        value = v_fma(value, inward, v_all(mesh->of[k][HW_SPLIT_DEGREE + 1 - back]));
        radial[k] = v_keep(inward > 0, radial[k] - power * value);
        power *= distance2;
    }
}

/* Each source's terms, with its radius as a part of the distance in them. */
HW_INLINE void gather_multipoles(const hw_multipole *multipoles, const uint32_t *cells, vfloat ratio,
                                 vfloat terms[HW_MULTIPOLE_TERMS]) {
    vfloat powers[HW_ORDER] = {v_all(1)};
    EACH(order, 1, HW_ORDER) powers[order] = powers[order - 1] * ratio;
    EACH(quad, 0, (HW_MULTIPOLE_TERMS + 3) / 4) {
        vquad four = v_gather_quads(multipoles->terms + 4 * quad, sizeof *multipoles, cells);
        EACH(field, 0, HW_MIN(4, HW_MULTIPOLE_TERMS - 4 * quad)) {
            int term = 4 * quad + field;
            terms[term] =
                term ? four.field[field] * powers[ORDER_OF(term + DIPOLE_TERMS)] : four.field[field];
        }
    }
}

static void m2l(hw_far_list *list, const hw_cell_tree *sources, const hw_mesh_derivatives *mesh, float radius,
                hw_local *local) {
    size_t count = list->count;
    if (count == 0) return;
    for (size_t i = 0; i < count; i++)
        list->cells[i] = ((const uint32_t *)sources->multipole_places.data)[list->cells[i]];
    /* The last vector is filled up with copies of the first source, which are then given no weight. */
    uint32_t *const arrays[] = {list->cells, list->apart[0], list->apart[1], list->apart[2], list->radius};
    EACH(array, 0, 5) v_store_bits(arrays[array] + count, (vuint)v_all_ints((int32_t)arrays[array][0]));
    vfloat sums[HW_LOCAL_TERMS] = {{0}};
    for (size_t i = 0; i < count; i += HW_LANES) {
        vfloat n[3], radial[HW_ORDER + 1], derivatives[HW_LOCAL_TERMS], terms[HW_MULTIPOLE_TERMS],
            scales[HW_ORDER + 1];
        EACH(axis, 0, 3) n[axis] = v_load(list->apart[axis] + i);
        vfloat distance2 = v_fma(n[0], n[0], v_fma(n[1], n[1], n[2] * n[2])), distance = v_sqrt(distance2),
               inverse = 1 / distance;
        EACH(axis, 0, 3) n[axis] *= -inverse;
        gather_multipoles(sources->multipoles.data, list->cells + i, v_load(list->radius + i) * inverse,
                          terms);
        radial_derivatives(mesh, distance2, distance, radial);
        differentiate(radial, n, derivatives);
        scales[0] = v_keep(v_within(i, count), inverse);
        EACH(order, 1, HW_ORDER + 1)
        scales[order] = scales[order - 1] * (order == 1 ? inverse : inverse * radius);
        EACH(to, 0, HW_LOCAL_TERMS) {
            vfloat sum = terms[0] * derivatives[to];
            EACH(from, 1 + DIPOLE_TERMS, HW_MIN(TERMS_BELOW(HW_ORDER + 1 - ORDER_OF(to)), FORCE_TERMS))
            sum = v_fma(terms[from - DIPOLE_TERMS], derivatives[PRODUCT(to, from)], sum);
            sums[to] = v_fma(sum, scales[ORDER_OF(to)], sums[to]);
        }
    }
    v_add_sums(local->terms, sums, HW_LOCAL_TERMS);
    list->count = 0;
}

static void l2l(hw_local *local, const float shift[3], float from_radius, float to_radius) {
    float terms[HW_LOCAL_TERMS], scales[HW_ORDER + 1] = {from_radius, 1};
    memcpy(terms, local->terms, sizeof terms);
    terms[0] = 0;
    /* Along one axis at a time, by Horner's rule. Each term needs only higher ones, which are still
     * unchanged. */
    EACH(axis, 0, 3) {
        float u = shift[axis] / from_radius;
        EACH(term, 0, FORCE_TERMS) {
            int most = HW_ORDER - ORDER_OF(term);
            float sum = terms[MOVED(term, axis, most)];
            EACH(back, 0, HW_ORDER) {
                int power = most - back;
                if (power > 0) sum = terms[MOVED(term, axis, power - 1)] + sum * (u * (1.0F / (float)power));
            }
            terms[term] = sum;
        }
    }
    EACH(order, 2, HW_ORDER + 1) scales[order] = scales[order - 1] * (to_radius / from_radius);
    local->terms[0] += terms[0] * scales[0];
    EACH(term, 1, HW_LOCAL_TERMS) local->terms[term] = terms[term] * scales[ORDER_OF(term)];
}

static void l2p(const hw_local *local, float radius, const float centre[3], float *const offsets[3],
                size_t count, float *const accelerations[3], float *phi) {
    for (size_t i = 0; i < count; i += HW_LANES) {
        vfloat u[3], monomials[FORCE_TERMS];
        EACH(axis, 0, 3) u[axis] = (v_load(offsets[axis] + i) - centre[axis]) * (1 / radius);
        taylor_monomials(monomials, FORCE_TERMS, v_all(1), u);
        EACH(axis, 0, 3) {
            vfloat sum = v_load(accelerations[axis] + i);
            EACH(term, 0, FORCE_TERMS)
            sum = v_fma(monomials[term], v_all(local->terms[MOVED(term, axis, 1)]), sum);
            v_store(accelerations[axis] + i, sum);
        }
        if (!phi) continue;
        vfloat sum = {0};
        EACH(term, 1, FORCE_TERMS) sum = v_fma(monomials[term], v_all(local->terms[term]), sum);
        v_store(phi + i, v_load(phi + i) + local->terms[0] + sum * radius);
    }
}

HW_DEFINE_KERNELS(hw_expansion_kernels) = {p2m, m2l, l2l, l2p};
