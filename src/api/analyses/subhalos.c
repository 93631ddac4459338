/* Asking for subhalos. */
#include "api/analyses/subhalos.h"

#include "analysis/properties/subhalo.h"
#include "analysis/subhalos/finder.h"
#include "api/internal/exporting.h"

enum { DEFAULT_MIN_BOUND = 20, LEAST_MIN_BOUND = 2 };

hw_status hw_world_binding(hw_world *world, hw_subhalos_def *def, hw_binding *binding, hw_error *error) {
    hw_store *store = &world->store;
    if (store->space.dimensions != 3)
        return HW_FAIL(error, HW_UNSUPPORTED, "subhalos need a volume, and this is a sheet");
    if (!(def->softening >= 0 && isfinite(def->softening)))
        return HW_FAIL(error, HW_BAD_INPUT, "the softening is %g; it must be positive", def->softening);
    if (def->min_bound == 0) def->min_bound = DEFAULT_MIN_BOUND;
    if (def->min_bound < LEAST_MIN_BOUND)
        return HW_FAIL(error, HW_BAD_INPUT, "the fewest bound particles is %d; it must be at least %d",
                       def->min_bound, LEAST_MIN_BOUND);
    *binding = (hw_binding){store,
                            hw_store_arrays(store, HW_ALL_KINDS),
                            hw_world_scale_factor(world),
                            hw_clock_hubble_rate(&world->clock, &store->space),
                            hw_space_gravity(&store->space),
                            def->softening,
                            world->solver->softening,
                            .min_bound = (size_t)def->min_bound};
    if (def->softening == 0)
        hw_default_softening_update(&binding->default_softening, &store->space, &binding->particles);
    return HW_OK;
}

static void free_finder(void *finder) {
    hw_subhalo_finder_free(finder);
}

static const hw_attachment_type FINDER = {sizeof(hw_subhalo_finder), free_finder};

static hw_status find(hw_world *world, hw_subhalo_finder *finder, hw_subhalos_def def, hw_error *error) {
    hw_binding binding;
    hw_halos halos;
    HW_TRY(hw_world_binding(world, &def, &binding, error));
    def.halos.groups_only = true;
    HW_TRY(hw_halos_find(world, &def.halos, &halos, error));
    /* Linking closes any gaps in the rows, which can move a column. */
    binding.particles = hw_store_arrays(&world->store, HW_ALL_KINDS);
    def.halos = halos.def;
    finder->subhalos.def = def;
    HW_TRY(hw_subhalo_finder_run(finder, &world->store, &binding, &halos, error));
    hw_subhalos_finish(&finder->subhalos, finder->rows.data, &world->store.space, world->clock.cosmology);
    return HW_OK;
}

hw_status hw_subhalos_find(hw_world *world, const hw_subhalos_def *def, hw_subhalos *subhalos,
                           hw_error *error) {
    *subhalos = (hw_subhalos){0};
    hw_subhalo_finder *finder = hw_world_attach(world, &FINDER, error);
    if (!finder) return HW_NO_MEMORY;
    hw_status status = find(world, finder, def ? *def : (hw_subhalos_def){0}, error);
    if (status != HW_OK) finder->subhalos = (hw_subhalos){0};
    *subhalos = finder->subhalos;
    return status;
}

hw_subhalos hw_world_subhalos(const hw_world *world) {
    const hw_subhalo_finder *finder = hw_world_attachment(world, &FINDER);
    return finder ? finder->subhalos : (hw_subhalos){0};
}
