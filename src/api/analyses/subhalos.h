/* What the analyses of bound structure share. */
#ifndef HW_API_ANALYSES_SUBHALOS_H
#define HW_API_ANALYSES_SUBHALOS_H

#include "analysis/subhalos/binding.h"
#include "api/world.h"

/* The linking of the halos that are searched. Unless the definition gives a length or a volume, a cut-out or
 * an isolated system gets a longer link than hw_halos_find would give it, which would leave only its core. */
hw_status hw_world_subhalo_linking(hw_world *world, hw_halos_def *def, hw_error *error);

/* Checks a definition, settles its other defaults, and describes the world as it stands. Call it after
 * linking, which may move the particles' columns. */
hw_status hw_world_binding(hw_world *world, hw_subhalos_def *def, const hw_halos *halos, hw_binding *binding,
                           hw_error *error);

#endif
