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
    hw_buffer corners, nodes, used_rows;
    hw_buffer kept; /* int64: the sums of particles that never move */
    bool has_kept;
} hw_deposit;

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

/* Adds one more particle to such a mesh. Its sums are in floats, so the caller must keep to a fixed order.
 * With `interlaced`, the nodes lie half a spacing before the usual ones on both axes. */
void hw_deposit_one(float *mesh, const int size[2], const uint32_t position[2], float mass, bool interlaced);

void hw_deposit_free(hw_deposit *deposit);

#endif
