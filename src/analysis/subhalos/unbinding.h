/* Unbinding: particles whose energy is positive in the frame and the potential of the rest are removed, until
 * none is left. The Hubble flow counts toward the kinetic energy, as in SUBFIND. */
#ifndef HW_ANALYSIS_SUBHALOS_UNBINDING_H
#define HW_ANALYSIS_SUBHALOS_UNBINDING_H

#include "analysis/subhalos/binding.h"
#include "analysis/subhalos/workspace.h"

typedef struct hw_bound {
    size_t count;    /* 0 if fewer than min_bound are bound */
    hw_place centre; /* the bound member with the lowest potential */
} hw_bound;

/* Reorders the members: the bound by rising energy, and then the unbound, those that were removed last coming
 * first. The result depends on the members and their order, but not on their slots or the threads. */
hw_status hw_unbind(hw_workspace *workspace, const hw_binding *binding, hw_members members, hw_bound *bound,
                    hw_error *error);

#endif
