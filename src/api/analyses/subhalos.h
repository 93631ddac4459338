/* What the analyses of bound structure share. */
#ifndef HW_API_ANALYSES_SUBHALOS_H
#define HW_API_ANALYSES_SUBHALOS_H

#include "analysis/subhalos/binding.h"
#include "api/world.h"

/* Checks a definition, settles its defaults but for the linking, and describes the world as it stands. Call
 * it after anything that may move particles between slots. */
hw_status hw_world_binding(hw_world *world, hw_subhalos_def *def, hw_binding *binding, hw_error *error);

#endif
