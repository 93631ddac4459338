#include "mesh/spline/spline_kernels.h"

#include "base/simd/runs.h"
#include "mesh/spline/surveyor.h"

enum { RADIUS = HW_STENCIL_RADIUS, ROW = 8, QUAD = 4 };

/* A row of a particle's nodes, whatever the vectors' own width, and half of one. */
typedef float vrow __attribute__((vector_size(4 * ROW), aligned(4), may_alias));
typedef float vhalf __attribute__((vector_size(4 * QUAD), aligned(4), may_alias));

/* Each node's weight as a polynomial in how far across its cell the particle is, highest power first. */
static const float CUBIC[HW_CUBIC][ROW] = {{-1 / 6.F, 3 / 6.F, -3 / 6.F, 1 / 6.F},
                                           {3 / 6.F, -1, 3 / 6.F},
                                           {-3 / 6.F, 0, 3 / 6.F},
                                           {1 / 6.F, 4 / 6.F, 1 / 6.F}};
static const float QUINTIC[HW_QUINTIC][ROW] = {
    {-1 / 120.F, 5 / 120.F, -10 / 120.F, 10 / 120.F, -5 / 120.F, 1 / 120.F},
    {5 / 120.F, -20 / 120.F, 30 / 120.F, -20 / 120.F, 5 / 120.F},
    {-10 / 120.F, 20 / 120.F, 0, -20 / 120.F, 10 / 120.F},
    {10 / 120.F, 20 / 120.F, -60 / 120.F, 20 / 120.F, 10 / 120.F},
    {-5 / 120.F, -50 / 120.F, 0, 50 / 120.F, 5 / 120.F},
    {1 / 120.F, 26 / 120.F, 66 / 120.F, 26 / 120.F, 1 / 120.F}};

/* What is known when a loop is compiled. */
typedef struct spline_form {
    int dimensions, order;
} spline_form;

#define IN_FORM_OF(run, function, ...)                                                                       \
    ((run).mesh->dimensions == 2 ? (run).order == HW_CUBIC                                                   \
                                       ? function(__VA_ARGS__, (spline_form){2, HW_CUBIC})                   \
                                       : function(__VA_ARGS__, (spline_form){2, HW_QUINTIC})                 \
     : (run).order == HW_CUBIC ? function(__VA_ARGS__, (spline_form){3, HW_CUBIC})                           \
                                 : function(__VA_ARGS__, (spline_form){3, HW_QUINTIC}))

HW_INLINE size_t planes_of(spline_form form) {
    return form.dimensions == 3 ? (size_t)form.order : 1;
}

HW_INLINE vhalf half_of(const vrow *row, int which) {
    return which ? __builtin_shufflevector(*row, *row, 4, 5, 6, 7)
                 : __builtin_shufflevector(*row, *row, 0, 1, 2, 3);
}

/* The nodes that a run touches. */
typedef struct tile_buffer {
    int corner[3], size[3];
    size_t stride[3];
    size_t nodes; /* that it has room for */
    float *values;
} tile_buffer;

/* The odd cache line after each plane keeps the planes from sharing cache sets. */
HW_INLINE void set_strides(tile_buffer *p, size_t width, int dimensions) {
    p->stride[0] = 1;
    p->stride[1] = width;
    p->stride[2] = width * width + HW_MOST_LANES;
    p->nodes = p->stride[2] * (dimensions == 3 ? width : 1);
}

static hw_node_block block_of(hw_spline_run run, int margin) {
    hw_node_block block = {.size = {1, 1, 1}};
    for (int axis = 0; axis < HW_MIN(run.mesh->dimensions, 3); axis++) {
        uint32_t least, greatest;
        v_extremes(run.sorted->axes[axis] + run.first, run.count, &least, &greatest);
        hw_spline_reach(&block, &run, axis, least, greatest, margin);
    }
    return block;
}

HW_INLINE tile_buffer place_run(hw_spline_run run, int dimensions) {
    const hw_node_block block = block_of(run, 0);
    tile_buffer p = {.values = run.work};
    for (int axis = 0; axis < 3; axis++) {
        p.corner[axis] = block.corner[axis];
        p.size[axis] = block.size[axis];
    }
    set_strides(&p, hw_tile_buffer_width(dimensions), dimensions);
    return p;
}

/* Where some particles lie in a tile buffer. */
typedef struct located_batch {
    _Alignas(64) float across[3][BATCH];
    uint32_t first_node[BATCH];
} located_batch;

HW_INLINE void locate(located_batch *batch, const tile_buffer *p, hw_spline_run run, size_t first,
                      size_t count, spline_form form) {
    for (size_t i = 0; i < count; i++) {
        uint32_t node = 0;
        for (int axis = 0; axis < form.dimensions; axis++) {
            uint32_t position = run.sorted->axes[axis][first + i], cells = (uint32_t)run.mesh->size[axis];
            batch->across[axis][i] = (float)(int32_t)(position * cells >> 8) * 0x1p-24F;
            node += ((uint32_t)((uint64_t)position * cells >> 32) -
                     (uint32_t)(form.order / 2 - 1 + p->corner[axis])) *
                    (uint32_t)p->stride[axis];
        }
        batch->first_node[i] = node;
    }
}

/* A few particles' weights, worked out before any is used so that they are broadcast from memory. */
enum { FEW = 16 };
typedef struct weights {
    _Alignas(32) float on[3][ROW];
} weights;

HW_INLINE void weigh(weights *to, const located_batch *batch, size_t i, spline_form form) {
    const float(*spline)[ROW] = form.order == HW_CUBIC ? CUBIC : QUINTIC;
    to->on[2][0] = 1;
    for (int axis = 0; axis < form.dimensions; axis++) {
        vrow weight = *(const vrow *)spline[0];
        for (int power = 1; power < form.order; power++)
            weight = weight * batch->across[axis][i] + *(const vrow *)spline[power];
        *(vrow *)to->on[axis] = weight;
    }
}

/* Copies the rows that other ranks hold, to or from the values that travel. */
static void copy_pieces(tile_buffer p, hw_spline_run run, bool outward) {
    for (const hw_block_piece *piece = run.pieces; run.piece_count > 0; run.piece_count--, piece++) {
        float *remote = run.remote_values + piece->offset;
        size_t length = (size_t)piece->size[0];
        for (int z = piece->within[2]; z < piece->within[2] + piece->size[2]; z++) {
            for (int y = piece->within[1]; y < piece->within[1] + piece->size[1]; y++, remote += length) {
                float *own = p.values + (size_t)z * p.stride[2] + (size_t)y * p.stride[1];
                memcpy(outward ? remote : own, outward ? own : remote, length * sizeof *own);
            }
        }
    }
}

/* `count` nodes from `start` on, in runs that do not wrap round the row's `length`. */
HW_INLINE void exchange_row(float *own, float *row, int start, int count, int length, bool adding) {
    for (int done = 0, x = start; done < count; x = 0) {
        int run = HW_MIN(count - done, length - x);
        if (adding)
            v_add_run(row + x, own + done, (size_t)run);
        else
            for (int i = 0; i < run; i += HW_LANES) v_store(own + done + i, v_load(row + x + i));
        done += run;
    }
}

/* Adds the tile buffer to this rank's pencil, or fills it from there. */
HW_INLINE void exchange_with_pencil(const tile_buffer *p, const hw_real_mesh *mesh, bool adding) {
    const hw_pencils *pencils = hw_real_mesh_pencils(mesh);
    const int length = mesh->size[0], start = hw_wrap_cell(p->corner[0], length), count = p->size[0],
              fetched = p->size[2] > 1 ? HW_MIN(count + HW_MOST_LANES, length - start) : 0;
    const size_t pitch = mesh->pitch;
    for (int z = 0; z < p->size[2]; z++) {
        int mesh_z = hw_wrap_cell(p->corner[2] + z, mesh->size[2]);
        if (!hw_pencil_has(pencils, 2, mesh_z)) continue;
        /* The same row of the next plane is fetched early, since the processor would not guess it. */
        size_t ahead =
            (size_t)start + (hw_pencil_has(pencils, 2, mesh_z + 1) ? pitch * (size_t)pencils->count[1] : 0);
        for (int y = 0, rows; y < p->size[1]; y += rows) {
            int mesh_y = hw_wrap_cell(p->corner[1] + y, mesh->size[1]);
            rows = 1;
            if (!hw_pencil_has(pencils, 1, mesh_y)) continue;
            rows = HW_MIN(p->size[1] - y, pencils->first[1] + pencils->count[1] - mesh_y);
            float *own = p->values + (size_t)z * p->stride[2] + (size_t)y * p->stride[1],
                  *first = hw_real_mesh_row(mesh, mesh_y, mesh_z);
            for (size_t i = 0; i < (size_t)rows; i++) {
                for (int x = 0; x < fetched; x += HW_MOST_LANES)
                    __builtin_prefetch(first + i * pitch + ahead + x);
                exchange_row(own + i * p->stride[1], first + i * pitch, start, count, length, adding);
            }
        }
    }
}

/* The pieces come last, since filling a row from the pencil may run over into the next. */
HW_INLINE void exchange(const tile_buffer *p, hw_spline_run run, bool adding) {
    exchange_with_pencil(p, run.mesh, adding);
    if (run.piece_count > 0) copy_pieces(*p, run, adding);
}

HW_INLINE void spread(const tile_buffer *p, float *nodes, const weights *by, float mass, spline_form form) {
    vrow along = *(const vrow *)by->on[0] * mass, rows[HW_QUINTIC];
    for (int y = 0; y < form.order; y++) rows[y] = along * by->on[1][y];
    for (size_t z = 0; z < planes_of(form); z++) {
        float weight = by->on[2][z];
        for (size_t y = 0; y < (size_t)form.order; y++) {
            float *row = nodes + z * p->stride[2] + y * p->stride[1];
            if (form.order == HW_CUBIC)
                *(vhalf *)row += half_of(&rows[y], 0) * weight;
            else
                *(vrow *)row += rows[y] * weight;
        }
    }
}

HW_INLINE void deposit_in(hw_spline_run run, spline_form form) {
    const tile_buffer p = place_run(run, form.dimensions);
    for (size_t z = 0; z < (size_t)p.size[2]; z++)
        memset(p.values + z * p.stride[2], 0, ((size_t)p.size[1] * p.stride[1] + ROW) * sizeof *p.values);
    for (size_t first = run.first; first < run.first + run.count; first += BATCH) {
        located_batch batch;
        const size_t count = HW_MIN(run.first + run.count - first, BATCH), apart = hw_divide_up(count, FEW);
        locate(&batch, &p, run, first, count, form);
        /* Neighbours' rows overlap, and a load would wait for the store before it. So particles are taken
         * from far apart. */
        for (size_t start = 0; start < apart; start++) {
            weights few[FEW];
            for (size_t i = start, k = 0; i < count; i += apart) weigh(&few[k++], &batch, i, form);
            for (size_t i = start, k = 0; i < count; i += apart)
                spread(&p, p.values + batch.first_node[i], &few[k++], run.sorted->mass[first + i], form);
        }
    }
    exchange(&p, run, true);
}

static void deposit(hw_spline_run run) {
    IN_FORM_OF(run, deposit_in, run);
}

/* Stores each lane's four fields together, in the order of the lanes. */
HW_INLINE void store_nodes(float *to, vquad lanes) {
    const vquad records = v_transpose(lanes);
    for (size_t k = 0; k < QUAD; k++) {
        if (HW_LANES == 1) to[k] = records.field[k][0];
        for (int group = 0; group < HW_LANES / QUAD; group++)
            *(vhalf *)(to + QUAD * (QUAD * group + k)) = ((const vhalf *)&records.field[k])[group];
    }
}

/* Gives each node of the tile buffer its gradient and the sum of its second differences, from a wider buffer
 * that holds the mesh. Returns the greatest second difference. */
HW_INLINE float differentiate(const tile_buffer *p, const tile_buffer *wide,
                              const hw_differences *differences, int dimensions) {
    vfloat steepest = {0};
    const hw_differences by = *differences;
    const float *centre =
        wide->values + RADIUS * (wide->stride[0] + wide->stride[1] + (dimensions == 3 ? wide->stride[2] : 0));
    for (size_t z = 0; z < (size_t)p->size[2]; z++) {
        for (size_t y = 0; y < (size_t)p->size[1]; y++) {
            for (size_t x = 0; x < (size_t)p->size[0]; x += HW_LANES) {
                const float *at = centre + z * wide->stride[2] + y * wide->stride[1] + x;
                vfloat here = v_load(at), curvature = {0};
                vquad node;
                node.field[2] = node.field[3] = v_all(0);
                for (int axis = 0; axis < dimensions; axis++) {
                    size_t stride = axis == 0 ? 1 : wide->stride[axis];
                    vfloat second = v_load(at + stride) + v_load(at - stride) - 2 * here;
                    node.field[axis] = (v_load(at + stride) - v_load(at - stride)) * by.weight[axis][0];
                    for (size_t k = 2; k <= RADIUS; k++)
                        node.field[axis] +=
                            (v_load(at + k * stride) - v_load(at - k * stride)) * by.weight[axis][k - 1];
                    curvature = v_max(v_abs(second), curvature);
                    node.field[3] += second;
                }
                store_nodes(p->values + QUAD * (z * p->stride[2] + y * p->stride[1] + x), node);
                steepest = v_max(v_keep(v_within(x, (size_t)p->size[0]), curvature), steepest);
            }
        }
    }
    return v_greatest(steepest);
}

/* Weighs the rows along x that a particle touches, for the eight floats that start at `nodes`. */
HW_INLINE void add_up_rows(vrow *sum, const tile_buffer *p, const float *nodes, size_t per_node,
                           const weights *by, spline_form form) {
    for (size_t z = 0; z < planes_of(form); z++) {
        const float *first = nodes + per_node * z * p->stride[2];
        vrow plane = *(const vrow *)first * by->on[1][0];
        for (size_t y = 1; y < (size_t)form.order; y++)
            plane += *(const vrow *)(first + per_node * y * p->stride[1]) * by->on[1][y];
        *sum = z ? *sum + plane * by->on[2][z] : plane * by->on[2][z];
    }
}

HW_INLINE vhalf interpolate_quads(const tile_buffer *p, const float *nodes, const weights *by,
                                  spline_form form) {
    vhalf total = {0};
#pragma GCC unroll 3
    for (size_t x = 0; x < (size_t)form.order; x += 2) {
        vrow two = {0};
        add_up_rows(&two, p, nodes + QUAD * x, QUAD, by, form);
        total += half_of(&two, 0) * by->on[0][x] + half_of(&two, 1) * by->on[0][x + 1];
    }
    return total;
}

HW_INLINE hw_gradient_survey read_gradient_in(hw_spline_run run, const hw_differences *differences,
                                              spline_form form) {
    const tile_buffer p = place_run(run, form.dimensions);
    tile_buffer wide = p;
    wide.values = p.values + QUAD * p.nodes;
    for (int axis = 0; axis < form.dimensions; axis++) {
        wide.corner[axis] -= RADIUS;
        wide.size[axis] += 2 * RADIUS;
    }
    set_strides(&wide, hw_tile_buffer_width(form.dimensions) + HW_MOST_LANES, form.dimensions);
    exchange(&wide, run, false);
    surveyor survey = {{.steepest = differentiate(&p, &wide, differences, form.dimensions)},
                       clump_before(run),
                       differences->per_spacing,
                       shot_noise2_of(run, p.size, differences->per_spacing)};
    vhalf found[BATCH] = {0};
    for (size_t first = run.first; first < run.first + run.count; first += BATCH) {
        located_batch batch;
        const size_t count = HW_MIN(run.first + run.count - first, BATCH);
        locate(&batch, &p, run, first, count, form);
        for (size_t start = 0; start < count; start += FEW) {
            weights few[FEW];
            const size_t end = HW_MIN(start + FEW, count);
            for (size_t i = start; i < end; i++) weigh(&few[i - start], &batch, i, form);
            for (size_t i = start; i < end; i++)
                found[i] = interpolate_quads(&p, p.values + QUAD * (size_t)batch.first_node[i],
                                             &few[i - start], form);
        }
        for (size_t i = 0; run.results && i < count; i++)
            for (int axis = 0; axis < form.dimensions; axis++)
                *hw_sorted_acceleration(run.sorted, run.results, first + i, axis) = found[i][axis];
        survey_batch(&survey, run.sorted, first, count, (const float *)found);
    }
    return survey.sums;
}

static hw_gradient_survey read_gradient(hw_spline_run run, const hw_differences *differences) {
    return IN_FORM_OF(run, read_gradient_in, run, differences);
}

static void read_values(hw_spline_run run) {
    const spline_form form = {run.mesh->dimensions == 2 ? 2 : 3,
                              run.order == HW_CUBIC ? HW_CUBIC : HW_QUINTIC};
    const tile_buffer p = place_run(run, form.dimensions);
    exchange(&p, run, false);
    for (size_t i = run.first; i < run.first + run.count; i++) {
        located_batch batch;
        weights by;
        vrow row = {0};
        locate(&batch, &p, run, i, 1, form);
        weigh(&by, &batch, 0, form);
        add_up_rows(&row, &p, p.values + batch.first_node[0], 1, &by, form);
        /* The lanes past the order may hold anything, so they are left out rather than weighed. */
        float value = 0;
        for (int x = 0; x < form.order; x++) value += row[x] * by.on[0][x];
        hw_place place = run.sorted->places[i];
        hw_set_arrays(run.results, place)->potential[hw_place_slot(place)] = value;
    }
}

HW_DEFINE_KERNELS(hw_spline_kernels) = {block_of, deposit, read_gradient, read_values};
