/* The solver of the classic law, which is a game's form of P3M: two particle-mesh grids, and a direct sum
 * over the pulling wells that fades out over two blocks. docs/rules.md states it, and the page on
 * kspace_style in the LAMMPS manual describes P3M and interlacing. */
#ifndef HW_SOLVER_CLASSIC_CLASSIC_H
#define HW_SOLVER_CLASSIC_CLASSIC_H

#include "mesh/cic/acceleration_grid.h"
#include "solver/classic/wells.h"
#include "solver/solver.h"

/* The space must outlive the solver. The mesh is made when it is first used. */
hw_status hw_classic_create(const hw_space *space, hw_compute compute, hw_blocks blocks, hw_solver **solver,
                            hw_error *error);

/* The calls below are for a solver that hw_classic_create made. */

hw_blocks hw_classic_blocks(const hw_solver *solver);
hw_wells *hw_classic_wells(hw_solver *solver);

/* Only wells have a short range, so sub-steps need no tree: this takes their new positions, and the next call
 * gives their direct pull on any batch of targets of one kind, on any thread. */
hw_status hw_classic_update_wells(hw_solver *solver, const hw_particle_set *sources, hw_error *error);
void hw_classic_short_range(const hw_solver *solver, hw_kind kind, hw_targets targets);

/* What bodies feel from the grid, as of the last request. */
void hw_classic_long_range(const hw_solver *solver, hw_targets targets);

/* After the wells have moved, so that the pull among crowds is interpolated; see crowds.h. If the first of
 * these returns true, count the targets, by the batch or by the chunk and on any threads, and then build. */
bool hw_classic_begin_crowds(hw_solver *solver, size_t most_targets);
void hw_classic_count_targets(hw_solver *solver, hw_kind kind, hw_targets targets);
void hw_classic_count_unpinned(hw_solver *solver, const hw_particle_set *particles, hw_slots slots);
void hw_classic_build_crowds(hw_solver *solver);

/* One chunk of a set, as such a batch. */
hw_targets hw_targets_at(const hw_particle_set *set, hw_slots slots);

#endif
