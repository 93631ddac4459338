/* Mass projected on a plane by cloud-in-cell assignment. A cloud that hangs over an edge of the map is folded
 * back in, or wrapped where the map spans the box, so the map holds exactly the mass within its edges. */
#ifndef HW_ANALYSIS_SURFACE_DENSITY_H
#define HW_ANALYSIS_SURFACE_DENSITY_H

#include "halowell/measures.h"
#include "particles/store.h"

/* The values go into the buffer. */
hw_status hw_surface_density_fill(hw_surface_density *surface, hw_buffer *values, hw_store *store,
                                  hw_surface_def def, hw_error *error);

#endif
