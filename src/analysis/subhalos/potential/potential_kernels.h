/* Potentials by direct summation, for groups that are too small to repay a tree. Every instruction set gives
 * the same bits. */
#ifndef HW_ANALYSIS_SUBHALOS_POTENTIAL_KERNELS_H
#define HW_ANALYSIS_SUBHALOS_POTENTIAL_KERNELS_H

#include "analysis/subhalos/sample.h"

typedef struct hw_sample_run {
    size_t first, end;
} hw_sample_run;

typedef struct hw_potential_kernels {
    /* Adds `sign` times the sources' phi, the negative potential, to each target's. A particle does not act
     * on itself. The targets start on a whole vector, and `phi` has room to end on one. */
    void (*add)(const hw_sample *sample, hw_sample_run sources, hw_sample_run targets, float sign,
                float *phi);
} hw_potential_kernels;

HW_DECLARE_KERNELS(hw_potential_kernels)

#endif
