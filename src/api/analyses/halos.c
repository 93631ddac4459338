/* Asking for friends-of-friends halos and their properties. */
#include "analysis/properties/halo.h"
#include "api/internal/exporting.h"
#include "api/world.h"

static void free_fof(void *fof) {
    hw_fof_free(fof);
}

static const hw_attachment_type FOF = {sizeof(hw_fof), free_fof};

hw_status hw_halos_find(hw_world *world, const hw_halos_def *def, hw_halos *halos, hw_error *error) {
    *halos = (hw_halos){0};
    hw_fof *fof = hw_world_attach(world, &FOF, error);
    if (!fof) return HW_NO_MEMORY;
    hw_status status =
        hw_halos_find_and_measure(fof, &world->store, def ? *def : (hw_halos_def){0}, &world->clock, error);
    if (status != HW_OK) fof->halos = (hw_halos){0};
    *halos = fof->halos;
    return status;
}

hw_halos hw_world_halos(const hw_world *world) {
    const hw_fof *fof = hw_world_attachment(world, &FOF);
    return fof ? fof->halos : (hw_halos){0};
}
