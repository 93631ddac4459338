/* Cloud-in-cell (CIC) mass assignment over x and y. Each share is rounded to an integer, so the sum is the
 * same in any order. */
#ifndef HW_MESH_CIC_DEPOSIT_H
#define HW_MESH_CIC_DEPOSIT_H

#include "base/scratch.h"
#include "mesh/cic/cic_kernels.h"

/* All zero is ready for hw_deposit_begin. Between deposits the sums are all zero. */
typedef struct hw_deposit {
    hw_compute compute;
    hw_cic_sums sums; /* the first worker's */
    int team;         /* the workers that may deposit, each on its own copy of the mesh */
    int cleared;      /* copies that are known to be zero */
    hw_buffer corners, nodes, used_rows, used_columns;
    hw_buffer kept; /* int64: the sums of particles that never move */
    bool has_kept;
} hw_deposit;

/* The memory of the workers' copies of a mesh, for that many particles. */
double hw_deposit_bytes(const int size[2], uint64_t particles, const hw_workers *workers);

/* One hw_deposit serves one size of mesh. */
hw_status hw_deposit_begin(hw_deposit *deposit, hw_compute compute, const int size[2], hw_mass_bounds masses,
                           hw_error *error);

/* Adds one chunk. The worker's number must be below deposit->team. */
void hw_deposit_chunk(const hw_deposit *deposit, const hw_particle_set *particles, hw_slots slots,
                      int worker);

/* Adds every particle of those kinds. */
void hw_deposit_all(const hw_deposit *deposit, const hw_particle_set *particles, hw_kinds kinds);

/* At the start of a deposit: sums those kinds once, and counts them in this deposit and every later one,
 * until the next call. The particles must not move, and the mass bounds must not change, in that time. */
hw_status hw_deposit_keep(hw_deposit *deposit, const hw_particle_set *particles, hw_kinds kinds,
                          hw_error *error);

/* Collective, and last before hw_deposit_end: brings in what the other ranks have deposited. A deposit that
 * is shared among ranks cannot use hw_deposit_keep. */
hw_status hw_deposit_add_ranks(hw_deposit *deposit, hw_error *error);

/* Sets each node of `mass`, in units of `unit`. */
void hw_deposit_end(hw_deposit *deposit, float *mass, double unit);

/* Some rows of such a mesh. */
typedef struct hw_mesh_band {
    float *nodes; /* of the whole mesh */
    size_t size[2];
    size_t first_row, end_row;
    bool interlaced; /* the nodes lie half a spacing before the usual ones on both axes */
} hw_mesh_band;

/* Adds one more particle's shares in those rows. The sums are in floats, so the caller must keep to a fixed
 * order. */
static inline void hw_deposit_one(const hw_mesh_band *band, const uint32_t position[2], float mass) {
    size_t nodes[2][2];
    float weights[2][2];
    for (int axis = 0; axis < 2; axis++) {
        size_t count = band->size[axis];
        uint64_t cells = (uint64_t)position[axis] * count + (band->interlaced ? 1U << 31 : 0);
        nodes[axis][0] = cells >> 32 == count ? 0 : (size_t)(cells >> 32);
        nodes[axis][1] = nodes[axis][0] + 1 == count ? 0 : nodes[axis][0] + 1;
        weights[axis][1] = (float)((uint32_t)cells >> 8) * 0x1p-24F;
        weights[axis][0] = 1 - weights[axis][1];
    }
    for (int y = 0; y < 2; y++) {
        if (nodes[1][y] - band->first_row >= band->end_row - band->first_row) continue;
        for (int x = 0; x < 2; x++)
            band->nodes[nodes[1][y] * band->size[0] + nodes[0][x]] += mass * weights[1][y] * weights[0][x];
    }
}

void hw_deposit_free(hw_deposit *deposit);

#endif
