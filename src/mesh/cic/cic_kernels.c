#include "mesh/cic/cic_kernels.h"

#include "base/maths.h"
#include "base/simd/gather.h"
#include "base/simd/runs.h"
#include "base/sort.h"

enum { RUN = 128 }; /* particles that are located together, so that the loads and stores need not wait */

/* Neighbouring particles add to the same cell, and each addition would wait for the last. So this many runs
 * of particles from far apart are interleaved.
 */
enum { STREAMS = 4 };

/* Sums under 2^31 cannot overflow in one round of the streams. */
_Static_assert((uint64_t)STREAMS *RUN << HW_CORNER_BITS <= 1U << 31, "a round must fit in a sum's top bit");

typedef uint32_t four_corners __attribute__((vector_size(16), may_alias));

typedef struct run {
    HW_ALIGNED uint32_t cell[RUN];
    float across[2][RUN];
} run;

/* Cells are numbered with `pitch` to a row. */
HW_INLINE vuint cells_of(const uint32_t *x, const uint32_t *y, int columns, int rows, int pitch,
                         vfloat across[2]) {
    vint column = v_cell_of(v_load_bits(x), columns, &across[0]);
    return (vuint)(v_cell_of(v_load_bits(y), rows, &across[1]) * pitch + column);
}

HW_INLINE void locate(run *r, const uint32_t *x, const uint32_t *y, size_t count, const int size[2],
                      int pitch) {
    const int columns = size[0], rows = size[1];
    for (size_t i = 0; i < count; i += HW_LANES) {
        vfloat across[2];
        v_store_bits(r->cell + i, cells_of(x + i, y + i, columns, rows, pitch, across));
        for (int axis = 0; axis < 2; axis++) v_store(r->across[axis] + i, across[axis]);
    }
}

static void add_to_nodes(const hw_cic_sums *sums, uint32_t cell, const int64_t shares[4]) {
    size_t columns = (size_t)sums->size[0], row = cell / (uint32_t)columns, column = cell - row * columns;
    size_t right = column + 1 == columns ? 0 : column + 1,
           above = row + 1 == (size_t)sums->size[1] ? 0 : row + 1;
    sums->nodes[cell] += shares[0];
    sums->nodes[row * columns + right] += shares[1];
    sums->nodes[above * columns + column] += shares[2];
    sums->nodes[above * columns + right] += shares[3];
    sums->used_rows[row] = sums->used_rows[above] = true;
}

/* A whole number below 2^52 is the low bits of this plus itself. Going that way between doubles and 64-bit
 * integers is much quicker than converting, except under AVX-512. */
static const double TWO_TO_52 = 0x1p52;

HW_INLINE int64_t nearest_whole(double share) {
    return (int64_t)(hw_key_of(share + TWO_TO_52) - hw_key_of(TWO_TO_52));
}

static void deposit_atypical(const hw_cic_sums *sums, uint32_t cell, float across_x, float across_y,
                             double mass) {
    double whole = mass * sums->scale, upper = whole * across_y, lower = whole - upper;
    double upper_right = upper * across_x, lower_right = lower * across_x;
    add_to_nodes(sums, cell,
                 (int64_t[]){nearest_whole(lower - lower_right), nearest_whole(lower_right),
                             nearest_whole(upper - upper_right), nearest_whole(upper_right)});
}

static const float LIGHTEST = 1 << HW_LEAST_CORNER_BITS, HEAVIEST = 1 << HW_CORNER_BITS;

HW_INLINE vint is_atypical(vfloat whole) {
    return ((whole > 0) & (whole < LIGHTEST)) | (whole > HEAVIEST);
}

/* `scale` is the corners' units to a unit of mass. Too great a mass becomes infinite. */
HW_INLINE vfloat in_corner_units(const double *masses, bool shared, size_t first, double scale) {
    typedef double vdouble __attribute__((vector_size(8 * HW_LANES), aligned(8), may_alias));
    if (shared) return v_all((float)(*masses * scale));
    return __builtin_convertvector(*(const vdouble *)(masses + first) * scale, vfloat);
}

HW_INLINE void weigh_corners(vfloat whole, vfloat across_x, vfloat across_y, four_corners *shares) {
    vfloat upper = whole * across_y, lower = whole - upper;
    vfloat upper_right = upper * across_x, lower_right = lower * across_x;
    v_store_quads(shares,
                  (vquad){{(vfloat)v_round_small(lower - lower_right), (vfloat)v_round_small(lower_right),
                           (vfloat)v_round_small(upper - upper_right), (vfloat)v_round_small(upper_right)}});
}

/* Finds the cells and shares of up to a run of particles. Those whose masses do not suit the corners are
 * deposited at once, and get no shares. A whole run of one typical mass needs no checks. */
HW_INLINE void share_out(const hw_cic_sums *sums, const hw_particle_arrays *particles, double scale,
                         size_t first, size_t count, uint32_t *cells, four_corners *shares) {
    const uint32_t *x = particles->position[0] + first, *y = particles->position[1] + first;
    const int columns = sums->size[0], rows = sums->size[1];
    const double *masses = particles->mass.values;
    const bool shared = !particles->mass.mask;
    const vfloat common = in_corner_units(masses, true, 0, scale);
    vfloat across[2];
    if (count == RUN && shared && !v_any(is_atypical(common))) {
        for (size_t i = 0; i < RUN; i += HW_LANES) {
            v_store_bits(cells + i, cells_of(x + i, y + i, columns, rows, columns, across));
            weigh_corners(common, across[0], across[1], shares + i);
        }
        return;
    }
    size_t i = 0;
    for (; i < count; i += HW_LANES) {
        vfloat whole = v_keep(v_within(i, count), in_corner_units(masses, shared, first + i, scale));
        vint atypical = is_atypical(whole);
        v_store_bits(cells + i, cells_of(x + i, y + i, columns, rows, columns, across));
        weigh_corners(v_keep(~atypical, whole), across[0], across[1], shares + i);
        if (__builtin_expect(!v_any(atypical), 1)) continue;
        for (int lane = 0; lane < HW_LANES; lane++)
            if (atypical[lane])
                deposit_atypical(sums, cells[i + lane], across[0][lane], across[1][lane],
                                 HW_VALUE_AT(particles->mass, first + i + lane));
    }
    for (; i < RUN; i += HW_LANES) {
        v_store(cells + i, v_all(0));
        weigh_corners(v_all(0), v_all(0), v_all(0), shares + i);
    }
}

static void empty_full_cells(const hw_cic_sums *sums, const uint32_t *cells) {
    for (size_t i = 0; i < (size_t)STREAMS * RUN; i++) {
        uint32_t *corners = sums->corners[cells[i]];
        if ((corners[0] | corners[1] | corners[2] | corners[3]) <= INT32_MAX) continue;
        int64_t shares[4];
        for (int corner = 0; corner < 4; corner++)
            shares[corner] = (int64_t)corners[corner] << sums->corner_shift;
        add_to_nodes(sums, cells[i], shares);
        memset(corners, 0, sizeof *sums->corners);
    }
}

/* Marks the nodes round the chunk's bounding box. */
static void mark_used(const hw_cic_sums *sums, const hw_particle_arrays *particles, hw_slots chunk) {
    int first[2], end[2];
    for (int axis = 0; axis < 2; axis++) {
        uint32_t least, greatest;
        v_extremes(particles->position[axis] + chunk.first, chunk.count, &least, &greatest);
        first[axis] = hw_cell_of(least, sums->size[axis]);
        end[axis] = hw_cell_of(greatest, sums->size[axis]) + 2;
    }
    hw_columns own = {(uint16_t)first[0], (uint16_t)end[0]};
    if (end[0] > sums->size[0]) own = (hw_columns){0, (uint16_t)sums->size[0]};
    for (int row = first[1]; row < end[1]; row++) {
        hw_columns *used = &sums->used_columns[row == sums->size[1] ? 0 : row];
        *used =
            (hw_columns){used->end ? HW_MIN(used->first, own.first) : own.first, HW_MAX(used->end, own.end)};
    }
}

static void deposit(hw_cic_sums sums, const hw_particle_arrays *particles, hw_slots chunk) {
    if (sums.used_columns) mark_used(&sums, particles, chunk);
    four_corners *corners = (four_corners *)sums.corners;
    const size_t apart = hw_round_up(hw_divide_up(chunk.count, STREAMS), RUN),
                 end = chunk.first + chunk.count;
    const double scale = sums.scale / (double)((uint64_t)1 << sums.corner_shift);
    for (size_t start = chunk.first; start < chunk.first + apart; start += RUN) {
        HW_ALIGNED uint32_t cells[STREAMS * RUN];
        HW_ALIGNED four_corners shares[STREAMS][RUN];
        for (size_t stream = 0, first = start; stream < STREAMS; stream++, first += apart) {
            size_t count = first < end ? HW_MIN(end - first, RUN) : 0;
            share_out(&sums, particles, scale, count ? first : start, count, cells + stream * RUN,
                      shares[stream]);
        }
        four_corners seen = {0};
        for (size_t i = 0; i < RUN; i++) {
#pragma GCC unroll 4
            for (size_t stream = 0; stream < STREAMS; stream++)
                seen |= corners[cells[stream * RUN + i]] += shares[stream][v_quad_place(i)];
        }
        if ((seen[0] | seen[1] | seen[2] | seen[3]) > INT32_MAX) empty_full_cells(&sums, cells);
    }
}

static void collect_row(hw_cic_sums sums, size_t row, hw_columns used, int64_t *restrict totals) {
    size_t columns = (size_t)sums.size[0], left = used.first ? used.first - 1U : columns - 1,
           below = row ? row - 1 : (size_t)sums.size[1] - 1;
    uint32_t(*own)[4] = sums.corners + row * columns, (*under)[4] = sums.corners + below * columns;
    int64_t *restrict nodes = sums.nodes + row * columns;
    int64_t from_left = (int64_t)own[left][1] + under[left][3];
    for (size_t i = used.first; i < used.end; i++) {
        totals[i] += (from_left + own[i][0] + under[i][2]) << sums.corner_shift;
        from_left = (int64_t)own[i][1] + under[i][3];
        /* A cell's other two corners belong to another row, which another thread may have. */
        own[i][0] = own[i][1] = under[i][2] = under[i][3] = 0;
    }
    if (!sums.used_rows[row]) return;
    for (size_t i = used.first; i < used.end; i++) {
        totals[i] += nodes[i];
        nodes[i] = 0;
    }
    sums.used_rows[row] = false;
}

/* Each half of a total is exact in a double, so their sum is rounded as the total itself would be. */
static void scale_row(const int64_t *totals, size_t count, double factor, float *restrict masses) {
    const uint64_t offset = hw_key_of(TWO_TO_52);
    for (size_t i = 0; i < count; i++) {
        double high = hw_double_of(offset | (uint64_t)totals[i] >> 32) - TWO_TO_52,
               low = hw_double_of(offset | ((uint64_t)totals[i] & UINT32_MAX)) - TWO_TO_52;
        masses[i] = (float)((high * 0x1p32 + low) * factor);
    }
}

static void apply_influence(const hw_complex *mass, const float *influence, size_t rows,
                            hw_complex *restrict ax, hw_complex *restrict ay) {
    const float *gx = influence, *gy = influence + rows;
    for (size_t i = 0; i < rows; i++) {
        ax[i] = (hw_complex){-mass[i].im * gx[i], mass[i].re * gx[i]};
        ay[i] = (hw_complex){-mass[i].im * gy[i], mass[i].re * gy[i]};
    }
}

HW_INLINE vfloat between(vfloat from, vfloat to, vfloat part) {
    return from + (to - from) * part;
}

static void interpolate(const hw_complex *grid, const int size[2], hw_targets given) {
    const hw_targets targets = given; /* a copy, which the compiler can keep in registers */
    const hw_complex *above = grid + size[0] + 1;
    run r;
    for (size_t first = 0; first < targets.count; first += RUN) {
        size_t count = HW_MIN(targets.count - first, RUN);
        locate(&r, targets.x + first, targets.y + first, count, size, size[0] + 1);
        for (size_t i = 0; i < count; i += HW_LANES) {
            vquad lower = v_gather_quads(grid, sizeof *grid, r.cell + i),
                  upper = v_gather_quads(above, sizeof *grid, r.cell + i);
            vfloat across_x = v_load(r.across[0] + i), across_y = v_load(r.across[1] + i);
            /* Adding 0 turns -0 into 0. */
            for (int axis = 0; axis < 2; axis++)
                v_store(targets.acceleration[axis] + first + i,
                        between(between(lower.field[axis], lower.field[axis + 2], across_x),
                                between(upper.field[axis], upper.field[axis + 2], across_x), across_y) +
                            0);
        }
    }
}

static float greatest_difference(const hw_complex *one, const hw_complex *other, size_t count) {
    const float *a = (const float *)one, *b = (const float *)other;
    vfloat greatest = {0};
    size_t i = 0;
    for (; i + HW_LANES <= 2 * count; i += HW_LANES)
        greatest = v_max(v_abs(v_load(a + i) - v_load(b + i)), greatest);
    for (; i < 2 * count; i++) greatest = v_max(v_all(fabsf(a[i] - b[i])), greatest);
    return v_greatest(greatest);
}

/* Each grid is bilinear within a cell of the finer one, so interpolating their sum there is exact. */
static void interlace_row(const hw_complex *first, const hw_complex *second, const int size[2], size_t row,
                          hw_complex *sum) {
    size_t columns = (size_t)size[0], pitch = columns + 1, below = row / 2, odd = row % 2;
    const hw_complex *p0 = first + below * pitch, *p1 = p0 + odd * pitch;
    const hw_complex *q0 = second + (below + odd) * pitch, *q1 = second + (below + 1) * pitch;
    /* The node on the first grid's column and the one after it, as a vector of two accelerations. */
    typedef float two_nodes __attribute__((vector_size(16), aligned(4), may_alias));
    for (size_t i = 0; i < columns; i++) {
        two_nodes p = *(const two_nodes *)(p0 + i) + *(const two_nodes *)(p1 + i),
                  q = *(const two_nodes *)(q0 + i) + *(const two_nodes *)(q1 + i);
        *(two_nodes *)(sum + 2 * i) = 0.25F * ((__builtin_shufflevector(p, p, 0, 1, 0, 1) + p) +
                                               (q + __builtin_shufflevector(q, q, 2, 3, 2, 3)));
    }
}

HW_DEFINE_KERNELS(hw_cic_kernels) = {deposit,     collect_row,         scale_row,    apply_influence,
                                     interpolate, greatest_difference, interlace_row};
