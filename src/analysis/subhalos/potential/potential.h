/* The potential of a sample on itself, as particles are taken out of it: by direct summation where that is
 * quicker, and otherwise by the open-boundary solver. */
#ifndef HW_ANALYSIS_SUBHALOS_POTENTIAL_H
#define HW_ANALYSIS_SUBHALOS_POTENTIAL_H

#include "analysis/subhalos/sample.h"
#include "analysis/subhalos/workspace.h"

/* Sets phi, the negative potential, of the first `count` particles due to one another. If `before` is not 0,
 * phi holds that of the first `before`, which is more. It has room for whole vectors. */
hw_status hw_sample_phi(hw_workspace *workspace, const hw_sample *sample, size_t count, size_t before,
                        float *phi, hw_error *error);

#endif
