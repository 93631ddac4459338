/* Showing worlds to a tracker, and asking for its history. */
#include "analysis/fof/fof.h"
#include "analysis/properties/overdensity.h"
#include "analysis/properties/subhalo.h"
#include "analysis/tracking/tracker.h"
#include "api/analyses/subhalos.h"
#include "api/internal/memory_need.h"

/* Snapshots' headers may hold the box and the units as floats. */
static const double HEADER_PRECISION = 1e-5;

hw_status hw_tracker_create(const hw_subhalos_def *def, hw_tracker **tracker, hw_error *error) {
    *tracker = hw_allocate_zeroed(sizeof **tracker);
    if (!*tracker) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    if (def) (*tracker)->def = *def;
    return HW_OK;
}

void hw_tracker_destroy(hw_tracker *tracker) {
    if (!tracker) return;
    hw_history_free(&tracker->history);
    hw_forest_free(&tracker->forest);
    hw_buffer_free(&tracker->rows);
    hw_buffer_free(&tracker->subhalo_of);
    hw_free(tracker);
}

static hw_series series_of(const hw_world *world, const hw_world_info *info) {
    hw_series series = {
        .units = info->def.units, .cosmology = info->cosmology, .expanding = hw_world_expands(world)};
    if (!info->def.open) memcpy(series.size, info->def.size, sizeof series.size);
    return series;
}

static bool differ(double one, double other) {
    return fabs(one - other) > HEADER_PRECISION * fabs(one);
}

static hw_status check_follows(const hw_tracker *tracker, const hw_series *series, hw_moment moment,
                               hw_error *error) {
    if (tracker->history.moment_count == 0) return HW_OK;
    const hw_series *known = &tracker->series;
    for (int axis = 0; axis < 3; axis++)
        if (differ(known->size[axis], series->size[axis]))
            return HW_FAIL(error, HW_BAD_INPUT, "its box has a side of %g, where the earlier moments' has %g",
                           series->size[axis], known->size[axis]);
    if (differ(known->units.length_cm, series->units.length_cm) ||
        differ(known->units.mass_g, series->units.mass_g) ||
        differ(known->units.velocity_cm_s, series->units.velocity_cm_s))
        return HW_FAIL(error, HW_BAD_INPUT, "its units are not those of the earlier moments");
    if (known->expanding != series->expanding)
        return HW_FAIL(error, HW_BAD_INPUT, "its space %s, unlike the earlier moments'",
                       series->expanding ? "expands" : "does not expand");
    const hw_moment *last =
        (const hw_moment *)tracker->history.moments.data + tracker->history.moment_count - 1;
    double then = series->expanding ? last->a : last->time, now = series->expanding ? moment.a : moment.time;
    if (now >= then) return HW_OK;
    return HW_FAIL(error, HW_BAD_INPUT, "its %s is %g, which is before the last moment's %g",
                   series->expanding ? "scale factor" : "time", now, then);
}

/* The call's own, so that the halos which the caller last found in the world stay as they are. */
typedef struct linking {
    hw_fof fof;
    hw_sphere_search spheres;
} linking;

static hw_status link_halos(linking *own, hw_world *world, hw_halos_def def, hw_error *error) {
    hw_fof_extras extras = {0};
    hw_status status =
        hw_fof_find(&own->fof, &world->store, def, hw_world_scale_factor(world), &extras, error);
    own->spheres.tree = extras.tree;
    hw_buffer_free(&extras.radii);
    return status;
}

static hw_status follow(hw_tracker *tracker, hw_world *world, linking *own, bool record,
                        hw_subhalos *subhalos, hw_error *error) {
    hw_store *store = &world->store;
    hw_world_info info = hw_world_describe(world);
    hw_series series = series_of(world, &info);
    hw_moment moment = {.a = info.a, .time = info.time};
    hw_subhalos_def def = tracker->def;
    hw_binding binding;
    HW_TRY(check_follows(tracker, &series, moment, error));
    /* In a run the tracker's memory would otherwise come on top of the solver's. */
    hw_world_discard_solver_caches(world);
    HW_TRY(hw_world_subhalo_linking(world, &def.halos, error));
    HW_TRY(link_halos(own, world, def.halos, error));
    HW_TRY(hw_world_binding(world, &def, &own->fof.halos, &binding, error));
    hw_tracked_world tracked = {
        .store = store,
        .halos = &own->fof.halos,
        .binding = &binding,
        .moment = moment,
        .now = hw_world_now(world),
        .density_200c = hw_densities_at(&store->space, &world->clock).of[HW_200_CRITICAL],
        .spheres = &own->spheres,
    };
    HW_TRY(hw_tracker_follow(tracker, tracked, record, subhalos, error));
    if (record) tracker->series = series;
    if (!subhalos) return HW_OK;
    subhalos->def = def;
    subhalos->def.halos = own->fof.halos.def;
    subhalos->def.halos.groups_only = true;
    hw_subhalos_finish(subhalos, tracker->rows.data, &store->space, world->clock.cosmology);
    return HW_OK;
}

static hw_status show(hw_tracker *tracker, hw_world *world, bool record, hw_subhalos *subhalos,
                      hw_error *error) {
    linking own = {0};
    if (subhalos) *subhalos = (hw_subhalos){0};
    hw_status status = follow(tracker, world, &own, record, subhalos, error);
    hw_fof_free(&own.fof);
    hw_sphere_search_free(&own.spheres);
    return status;
}

hw_status hw_tracker_update(hw_tracker *tracker, hw_world *world, hw_subhalos *subhalos, hw_error *error) {
    return show(tracker, world, true, subhalos, error);
}

hw_status hw_tracker_preview(hw_tracker *tracker, hw_world *world, hw_subhalos *subhalos, hw_error *error) {
    return show(tracker, world, false, subhalos, error);
}

hw_tracker_info hw_tracker_describe(const hw_tracker *tracker) {
    const hw_history *history = &tracker->history;
    const hw_series *series = &tracker->series;
    return (hw_tracker_info){
        .moments = history->moments.data,
        .moment_count = history->moment_count,
        .tracks = history->track_count,
        .nodes = hw_history_node_total(history),
        .size = {series->size[0], series->size[1], series->size[2]},
        .units = series->units,
        .cosmology = series->cosmology,
        .expanding = series->expanding != 0,
    };
}

hw_status hw_tracker_trees(hw_tracker *tracker, hw_merger_trees *trees, hw_error *error) {
    hw_status status = hw_forest_build(&tracker->forest, &tracker->history, error);
    *trees = tracker->forest.trees;
    return status;
}
