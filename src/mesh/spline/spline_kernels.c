#include "mesh/spline/spline_kernels.h"

#include "base/simd/runs.h"

enum { ORDER = HW_SPLINE_ORDER, RADIUS = HW_STENCIL_RADIUS, BEFORE = ORDER / 2 - 1, ROW = 8 };

/* A row of a particle's nodes, whatever the vectors' own width. The last two weigh nothing. */
typedef float vrow __attribute__((vector_size(4 * ROW), aligned(4), may_alias));

/* Each node's weight as a polynomial in how far across its cell the particle is, highest power first. */
static const float SPLINE[ORDER][ROW] = {
    {-1 / 120.F, 5 / 120.F, -10 / 120.F, 10 / 120.F, -5 / 120.F, 1 / 120.F},
    {5 / 120.F, -20 / 120.F, 30 / 120.F, -20 / 120.F, 5 / 120.F},
    {-10 / 120.F, 20 / 120.F, 0, -20 / 120.F, 10 / 120.F},
    {10 / 120.F, 20 / 120.F, -60 / 120.F, 20 / 120.F, 10 / 120.F},
    {-5 / 120.F, -50 / 120.F, 0, 50 / 120.F, 5 / 120.F},
    {1 / 120.F, 26 / 120.F, 66 / 120.F, 26 / 120.F, 1 / 120.F}};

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
        hw_spline_reach(&block, run.mesh, axis, least, greatest, margin);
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

/* Some particles' weights, worked out before any is used so that they are broadcast from memory. */
enum { BATCH = 16 };
typedef struct weight_batch {
    _Alignas(64) float weights[BATCH][3][ROW];
    float *first_node[BATCH];
} weight_batch;

HW_INLINE void weigh(weight_batch *batch, size_t place, const tile_buffer *p, hw_spline_run run,
                     size_t member, int dimensions) {
    float *first_node = p->values;
    batch->weights[place][2][0] = 1;
    for (int axis = 0; axis < dimensions; axis++) {
        uint64_t cells = (uint64_t)run.sorted->axes[axis][member] * (uint32_t)run.mesh->size[axis];
        float across = (float)(int32_t)((uint32_t)cells >> 8) * 0x1p-24F;
        vrow weight = *(const vrow *)SPLINE[0];
        for (int power = 1; power < ORDER; power++) weight = weight * across + *(const vrow *)SPLINE[power];
        *(vrow *)batch->weights[place][axis] = weight;
        first_node += (size_t)((int)(cells >> 32) - BEFORE - p->corner[axis]) * p->stride[axis];
    }
    batch->first_node[place] = first_node;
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

HW_INLINE void deposit_in(hw_spline_run run, int dimensions) {
    const tile_buffer p = place_run(run, dimensions);
    for (size_t z = 0; z < (size_t)p.size[2]; z++)
        memset(p.values + z * p.stride[2], 0, ((size_t)p.size[1] * p.stride[1] + ROW) * sizeof *p.values);
    /* Neighbours' rows overlap, and a load would wait for the store before it. So a batch is taken from far
     * apart. */
    const size_t apart = hw_divide_up(run.count, BATCH);
    for (size_t first = run.first; first < run.first + apart; first++) {
        weight_batch batch;
        size_t count = hw_divide_up(run.first + run.count - first, apart);
        for (size_t i = 0; i < count; i++) weigh(&batch, i, &p, run, first + i * apart, dimensions);
        for (size_t i = 0; i < count; i++) {
            float *nodes = batch.first_node[i];
            vrow along = *(vrow *)batch.weights[i][0] * run.sorted->mass[first + i * apart], rows[ORDER];
            for (int y = 0; y < ORDER; y++) rows[y] = along * batch.weights[i][1][y];
            for (size_t z = 0; z < (dimensions == 3 ? ORDER : 1); z++) {
                float weight = batch.weights[i][2][z];
                for (size_t y = 0; y < ORDER; y++)
                    *(vrow *)(nodes + z * p.stride[2] + y * p.stride[1]) += rows[y] * weight;
            }
        }
    }
    exchange(&p, run, true);
}

static void deposit(hw_spline_run run) {
    if (run.mesh->dimensions == 2)
        deposit_in(run, 2);
    else
        deposit_in(run, 3);
}

/* Fills one copy of the tile buffer for each axis, from a wider one that holds the mesh. */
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
                vint inside = v_within(x, (size_t)p->size[0]);
                vfloat twice = 2 * v_load(at);
                for (int axis = 0; axis < dimensions; axis++) {
                    size_t stride = axis == 0 ? 1 : wide->stride[axis];
                    vfloat gradient = {0}, curvature = v_load(at + stride) + v_load(at - stride) - twice;
                    for (size_t k = 1; k <= RADIUS; k++)
                        gradient +=
                            (v_load(at + k * stride) - v_load(at - k * stride)) * by.weight[axis][k - 1];
                    v_store(p->values + (size_t)axis * p->nodes + z * p->stride[2] + y * p->stride[1] + x,
                            gradient);
                    steepest = v_max(v_keep(inside, v_abs(curvature)), steepest);
                }
            }
        }
    }
    return v_greatest(steepest);
}

HW_INLINE float interpolate(const tile_buffer *p, const float *nodes, float weights[3][ROW], int dimensions) {
    vrow sum = {0};
    for (size_t z = 0; z < (dimensions == 3 ? ORDER : 1); z++) {
        vrow plane = *(const vrow *)(nodes + z * p->stride[2]) * weights[1][0];
        for (size_t y = 1; y < ORDER; y++)
            plane += *(const vrow *)(nodes + z * p->stride[2] + y * p->stride[1]) * weights[1][y];
        sum += plane * weights[2][z];
    }
    /* The last two lanes may hold anything, so they are left out rather than weighed. */
    sum *= *(vrow *)weights[0];
    return (sum[0] + sum[4]) + (sum[1] + sum[5]) + (sum[2] + sum[3]);
}

HW_INLINE float read_gradient_in(hw_spline_run run, const hw_differences *differences, int dimensions) {
    const tile_buffer p = place_run(run, dimensions);
    tile_buffer wide = p;
    wide.values = p.values + (size_t)dimensions * p.nodes;
    for (int axis = 0; axis < dimensions; axis++) {
        wide.corner[axis] -= RADIUS;
        wide.size[axis] += 2 * RADIUS;
    }
    set_strides(&wide, hw_tile_buffer_width(dimensions) + HW_MOST_LANES, dimensions);
    exchange(&wide, run, false);
    float steepest = differentiate(&p, &wide, differences, dimensions);
    for (size_t first = run.first; first < run.first + run.count; first += BATCH) {
        weight_batch batch;
        size_t count = HW_MIN(run.first + run.count - first, BATCH);
        for (size_t i = 0; i < count; i++) weigh(&batch, i, &p, run, first + i, dimensions);
        for (size_t i = 0; i < count; i++)
            for (int axis = 0; axis < dimensions; axis++)
                *hw_sorted_acceleration(run.sorted, run.results, first + i, axis) = interpolate(
                    &p, batch.first_node[i] + (size_t)axis * p.nodes, batch.weights[i], dimensions);
    }
    return steepest;
}

static float read_gradient(hw_spline_run run, const hw_differences *differences) {
    return run.mesh->dimensions == 2 ? read_gradient_in(run, differences, 2)
                                     : read_gradient_in(run, differences, 3);
}

static void read_values(hw_spline_run run) {
    int dimensions = run.mesh->dimensions == 2 ? 2 : 3;
    const tile_buffer p = place_run(run, dimensions);
    exchange(&p, run, false);
    for (size_t i = run.first; i < run.first + run.count; i++) {
        weight_batch batch;
        hw_place place = run.sorted->places[i];
        weigh(&batch, 0, &p, run, i, dimensions);
        hw_set_arrays(run.results, place)->potential[hw_place_slot(place)] =
            interpolate(&p, batch.first_node[0], batch.weights[0], dimensions);
    }
}

HW_DEFINE_KERNELS(hw_spline_kernels) = {block_of, deposit, read_gradient, read_values};
