/* Asking for subhalos. */
#include "api/analyses/subhalos.h"

#include "analysis/fof/fof.h"
#include "analysis/properties/overdensity.h"
#include "analysis/properties/subhalo.h"
#include "analysis/subhalos/finder.h"
#include "api/internal/exporting.h"
#include "api/internal/memory_need.h"
#include "particles/extent.h"

enum { DEFAULT_MIN_BOUND = 20, LEAST_MIN_BOUND = 2 };

/* About how many times denser than the field round it a whole halo is, over the block that it spans. */
static const double SYSTEM_OVERDENSITY = 125;

/* With no cosmology and only a group or two, a cloud that is truly flying apart would look like a galaxy that
 * lacks its dark matter. So the allowance is then no more than a large galaxy needs. */
static const double MOST_DEEPENING_ALONE = 5;
enum { FEWEST_GALAXIES = 3 };

/* The volume that the particles' mass would fill at the cosmic mean density, or 0 if that is not known. */
static double cosmic_volume(const hw_world *world) {
    double density = hw_densities_at(&world->store.space, &world->clock).mean;
    return density > 0 ? hw_store_masses(&world->store, HW_ALL_KINDS).total / density : 0;
}

static bool has_dark_matter(const hw_world *world) {
    return hw_store_total(&world->store, HW_KIND_BIT(HW_DARK)) > 0;
}

/* Whether one or two groups hold most of what is linked, unlike in a piece of the cosmic web. */
static bool is_one_system(const hw_halos *halos) {
    uint64_t largest = 0;
    for (size_t row = 0; row < HW_MIN(halos->count, 2); row++) largest += halos->rows[row].members;
    return 2 * largest >= halos->members;
}

hw_status hw_world_subhalo_linking(hw_world *world, hw_halos_def *def, hw_error *error) {
    hw_store *store = &world->store;
    def->groups_only = true;
    if (store->space.dimensions != 3)
        return HW_FAIL(error, HW_UNSUPPORTED, "subhalos need a volume, and this is a sheet");
    if (def->link_length != 0 || def->volume != 0) return HW_OK;
    if (!store->space.open && hw_store_extent(store, HW_ALL_KINDS).part == 1) return HW_OK;
    double volume = has_dark_matter(world) ? cosmic_volume(world) : 0;
    if (volume == 0) {
        hw_fof trial = {0};
        hw_fof_extras extras = {0}; /* asking for these spares the trial its centres */
        hw_status status = hw_fof_find(&trial, store, *def, hw_world_scale_factor(world), &extras, error);
        hw_tree_free(&extras.tree);
        hw_buffer_free(&extras.radii);
        if (status == HW_OK && is_one_system(&trial.halos))
            volume = SYSTEM_OVERDENSITY * trial.halos.def.volume;
        hw_fof_free(&trial);
        HW_TRY(status);
    }
    def->volume = store->space.open ? volume : fmin(volume, hw_space_volume(&store->space));
    return HW_OK;
}

static double most_deepening(const hw_world *world, hw_unseen_mass choice, size_t halo_count) {
    const hw_space *space = &world->store.space;
    if (choice != HW_UNSEEN_MASS_IF_MISSING) return choice == HW_UNSEEN_MASS_ALLOWED ? INFINITY : 1;
    if (has_dark_matter(world) || !hw_units_are_known(space->units)) return 1;
    /* Particles that hold all of a box's matter leave none missing, whatever their kind. */
    if (!space->open && cosmic_volume(world) > hw_space_volume(space) / 2) return 1;
    return world->clock.expanding || halo_count >= FEWEST_GALAXIES ? INFINITY : MOST_DEEPENING_ALONE;
}

/* Under a cosmology the default goes with the mean spacing over the whole box, which in a cut-out or a zoom
 * can be wider than a subhalo. So the spacing is that of the linking. */
static void choose_softening(hw_binding *binding, hw_halos_def linking) {
    const hw_space *space = &binding->store->space;
    hw_default_softening *softening = &binding->default_softening;
    hw_default_softening_update(softening, space, &binding->particles);
    if (!softening->from_mean_spacing) return;
    double count = hw_space_volume(space) * pow(linking.link / linking.link_length, 3);
    size_t whole_box = (size_t)fmin(round(count), (double)(SIZE_MAX / 2));
    softening->length =
        fmin(softening->length, hw_default_softening_known(*softening, space, whole_box).length);
}

hw_status hw_world_binding(hw_world *world, hw_subhalos_def *def, const hw_halos *halos, hw_binding *binding,
                           hw_error *error) {
    hw_store *store = &world->store;
    if ((unsigned)def->unseen_mass > HW_UNSEEN_MASS_NONE)
        return HW_FAIL(error, HW_BAD_INPUT, "%d is not a choice of unseen mass", (int)def->unseen_mass);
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
                            .min_bound = (size_t)def->min_bound,
                            most_deepening(world, def->unseen_mass, halos->count)};
    def->unseen_mass = binding->most_deepening > 1 ? HW_UNSEEN_MASS_ALLOWED : HW_UNSEEN_MASS_NONE;
    if (def->softening == 0) choose_softening(binding, halos->def);
    return HW_OK;
}

static void free_finder(void *finder) {
    hw_subhalo_finder_free(finder);
}

static const hw_attachment_type FINDER = {sizeof(hw_subhalo_finder), free_finder};

/* The search needs most for the largest halo, whose size is known only once it is linked. */
static hw_status check_memory(hw_world *world, const hw_halos *halos, hw_error *error) {
    if (halos->count == 0) return HW_OK;
    double share = (double)halos->rows[0].members / (double)halos->bodies;
    hw_footprint search = {.halos = true,
                           .subhalos = true,
                           .largest_halo = share * (double)hw_store_total(&world->store, HW_ALL_KINDS)};
    return hw_world_check_memory(world, search, error);
}

static hw_status find(hw_world *world, hw_subhalo_finder *finder, hw_subhalos_def def, hw_error *error) {
    hw_binding binding;
    hw_halos halos;
    HW_TRY(hw_world_subhalo_linking(world, &def.halos, error));
    HW_TRY(hw_halos_find(world, &def.halos, &halos, error));
    HW_TRY(check_memory(world, &halos, error));
    HW_TRY(hw_world_binding(world, &def, &halos, &binding, error));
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
