/* A saved world as a file: the bytes of hw_world_save, under a name that ends in .halowell. */
#ifndef HW_IO_SAVED_WORLD_H
#define HW_IO_SAVED_WORLD_H

#include "io/loading.h"
#include "io/output.h"

#define HW_SAVED_WORLD_EXTENSION ".halowell"

/* By its first bytes or, so that a damaged one is called so, by its name. */
bool hw_is_saved_world(const char *path);

/* Gives the world as it was saved, unless the job overrides its space, units or cosmology. Those options
 * apply as they do to a snapshot. */
hw_status hw_saved_world_read(hw_loading *loading, const char *path, hw_error *error);

hw_status hw_saved_world_write(hw_output *output, hw_world *world, hw_error *error);

#endif
