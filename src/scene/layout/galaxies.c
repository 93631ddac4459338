#include "scene/layout/galaxies.h"

#include <math.h>

#include "analysis/galaxy_index/types.h"
#include "base/maths.h"
#include "base/random.h"
#include "scene/colors.h"

/* The largest radius, as a part of the reach. A galaxy has it once that is RADIUS_PER_SIDE of the side of the
 * square that its mass would fill at the mean density. */
static const double LARGEST_RADIUS = 0.42, RADIUS_PER_SIDE = 0.21, WEB_RADIUS_PER_SIDE = 0.13;

static const float CAPTURE_RADIUS = 1.3F; /* of the radius that it would have alone */

/* A shape is given about this many stars from any distance, so that even a scattered galaxy can be seen. */
static const float LEAST_STARS = 250, LEAST_STARS_FROM_WEB = 30;

/* Two galaxies together span at most this part of the way between their wells. */
static const double CLOSEST = 0.9;

static const double STEEPEST_TILT = 1.0; /* radians */
static const double TURNING = 6;         /* radians in a unit of the animation's time */

/* Over this range of spin, round the line between the types, stars go over one by one from an elliptical to a
 * disc. So a galaxy that wavers there does not flicker. */
static const double MIXED_SPINS = 0.05;

static const double TAIL_LENGTH = 1.7;    /* of the radius that the satellite's galaxy would have */
static const double WEB_TAIL_REACH = 0.2; /* of that length */
static const double LEAST_TAIL_STARS = 6;
static const double ABSORBED = 0.7; /* of its host's radius: a satellite within this has no tail */

static void orient(float axes[3][3], float radius, hw_random draw, double turning, double mirror) {
    double tilt = STEEPEST_TILT * hw_random_uniform(draw.word[0]),
           bearing = 2 * M_PI * hw_random_uniform(draw.word[1]);
    double turn = 2 * M_PI * hw_random_uniform(draw.word[2]) + turning;
    const double turned[3][3] = {
        {cos(turn), mirror * sin(turn), 0}, {-sin(turn), mirror * cos(turn), 0}, {0, 0, 1}};
    for (int axis = 0; axis < 3; axis++) {
        const double *along = turned[axis], flat = along[1] * cos(tilt) - along[2] * sin(tilt);
        axes[axis][0] = radius * (float)(along[0] * cos(bearing) - flat * sin(bearing));
        axes[axis][1] = radius * (float)(along[0] * sin(bearing) + flat * cos(bearing));
        axes[axis][2] = radius * (float)(along[1] * sin(tilt) + along[2] * cos(tilt));
    }
}

static void choose_shape(hw_placement *placement, const hw_galaxy *galaxy, double time) {
    hw_random draw = hw_random_draw(galaxy->id, 0, 0);
    placement->spacing = placement->radius / sqrtf(placement->stars);
    if (galaxy->type != HW_DWARF_TYPE)
        placement->disc_share =
            (float)(0.5 + (fabsf(galaxy->spin) - hw_least_disc_spin(galaxy->bodies, 2)) / MIXED_SPINS);
    orient(placement->axes[0], placement->radius, draw, 0, 1);
    if (placement->disc_share > 0)
        orient(placement->axes[1], placement->radius, draw, TURNING * fmod(time, 2 * M_PI),
               galaxy->spin < 0 ? -1 : 1);
}

/* The radius goes as the cube root of the mass, so that a dwarf is still several pixels across. */
static float radius_for(const hw_galaxy_layout *galaxies, const hw_density_map *map, double mass) {
    double largest =
        fmin(LARGEST_RADIUS * galaxies->catalogue->def.reach, hw_space_shortest_side(galaxies->space) / 4);
    double per_side = galaxies->stars_show_web ? WEB_RADIUS_PER_SIDE : RADIUS_PER_SIDE;
    double area = per_side * per_side * mass / map->mean_density;
    return galaxies->growth * (float)fmin(cbrt(area * largest), largest);
}

typedef struct placing {
    const hw_galaxy_layout *galaxies;
    const hw_density_map *map;
    double time;
    const hw_table *wells;
} placing;

static void clear_placements(void *context, size_t first, size_t end) {
    const hw_galaxy_layout *galaxies = ((const placing *)context)->galaxies;
    for (size_t row = first; row < end; row++) {
        const hw_galaxy *galaxy = &galaxies->catalogue->rows[row];
        hw_placement *placement = hw_placement_of(galaxies, row);
        *placement = (hw_placement){.type = galaxy->type};
        if (galaxy->bodies > 0) hw_color_of_galaxy(galaxy->id, placement->tint);
    }
}

/* A row whose well has gone since the refresh keeps no shape. Data in physical units is never reshaped. */
static void follow_wells(void *context, size_t first, size_t end) {
    const placing *job = context;
    const hw_galaxy_layout *galaxies = job->galaxies;
    bool reshapes =
        !galaxies->space->physical && galaxies->space->dimensions == 2 && job->map->mean_density > 0;
    for (size_t slot = first; slot < end; slot++) {
        int32_t row = *HW_AT(int32_t, job->wells, HW_OWNER, slot);
        if (row == HW_NOBODY) continue;
        const hw_galaxy *galaxy = &galaxies->catalogue->rows[row];
        hw_placement *placement = hw_placement_of(galaxies, (size_t)row);
        placement->centre = hw_table_point(job->wells, slot);
        if (!reshapes) continue;
        placement->stars = galaxy->host == HW_NOBODY ? (float)galaxy->bodies
                                                     : (float)(galaxy->own_mass / job->map->mean_mass);
        if (galaxy->type == HW_NO_TYPE) continue;
        placement->radius = placement->full_radius = radius_for(galaxies, job->map, galaxy->galaxy_mass);
        placement->capture_radius = CAPTURE_RADIUS * placement->radius;
        placement->capture_share =
            (galaxies->stars_show_web ? LEAST_STARS_FROM_WEB : LEAST_STARS) / placement->stars;
    }
}

/* A tail points away from the host, so it shows which way the satellite is falling. */
static void trail_satellites(void *context, size_t first, size_t end) {
    const hw_galaxy_layout *galaxies = ((const placing *)context)->galaxies;
    const hw_density_map *map = ((const placing *)context)->map;
    for (size_t row = first; row < end; row++) {
        const hw_galaxy *galaxy = &galaxies->catalogue->rows[row];
        hw_placement *satellite = hw_placement_of(galaxies, row);
        if (galaxy->host == HW_NOBODY || satellite->stars < LEAST_TAIL_STARS) continue;
        const hw_placement *host = hw_placement_of(galaxies, (size_t)galaxy->host);
        double distance = sqrt(hw_space_distance2(galaxies->space, satellite->centre, host->centre));
        if (distance <= ABSORBED * host->full_radius) continue;
        double length = TAIL_LENGTH * radius_for(galaxies, map, galaxy->own_mass);
        for (int axis = 0; axis < 2; axis++)
            satellite->tail[axis] = (float)((int32_t)(satellite->centre.at[axis] - host->centre.at[axis]) *
                                            galaxies->space->step[axis] * length / distance);
        satellite->tail_reach = galaxies->stars_show_web ? (float)(WEB_TAIL_REACH * length) : INFINITY;
        satellite->spacing = (float)length / sqrtf(satellite->stars);
    }
}

static hw_status build_tree(hw_galaxy_layout *galaxies, const uint32_t *curve_rows, hw_error *error) {
    size_t rows = galaxies->catalogue->count, count = 0;
    uint32_t *shaped = galaxies->shaped_rows.data, *x = shaped + rows, *y = x + rows;
    for (size_t i = 0; i < rows; i++) {
        const hw_placement *placement = hw_placement_of(galaxies, curve_rows[i]);
        if (placement->full_radius == 0) continue;
        x[count] = placement->centre.at[0];
        y[count] = placement->centre.at[1];
        shaped[count++] = curve_rows[i];
    }
    galaxies->shaped_count = count;
    return hw_search_tree_build(&galaxies->tree, galaxies->space, (const uint32_t *[]){x, y, y}, count,
                                error);
}

typedef struct overlap_search {
    const hw_galaxy_layout *galaxies;
    hw_placement *placement;
} overlap_search;

/* Both shrink in proportion, so that a giant is not crushed by a dwarf. */
static void resolve_overlap(void *context, size_t other, double distance2) {
    const overlap_search *search = context;
    const uint32_t *shaped = search->galaxies->shaped_rows.data;
    hw_placement *pair[2] = {search->placement, hw_placement_of(search->galaxies, shaped[other])};
    if (pair[0] == pair[1]) return;
    double room = CLOSEST * sqrt(distance2) / (pair[0]->full_radius + pair[1]->full_radius);
    for (int i = 0; i < 2; i++)
        pair[i]->radius = fminf(pair[i]->radius, (float)(room * pair[i]->full_radius));
}

static void choose_shapes(void *context, size_t first, size_t end) {
    const placing *job = context;
    for (size_t row = first; row < end; row++) {
        hw_placement *placement = hw_placement_of(job->galaxies, row);
        if (placement->full_radius != 0)
            choose_shape(placement, &job->galaxies->catalogue->rows[row], job->time);
    }
}

hw_status hw_galaxies_place(hw_galaxy_layout *galaxies, const hw_store *store, const hw_index *index,
                            const hw_density_map *map, hw_animation animation, hw_error *error) {
    const hw_catalogue *catalogue = galaxies->catalogue = &index->catalogue;
    galaxies->space = &store->space;
    galaxies->stars_show_web = hw_store_total(store, HW_KIND_BIT(HW_DIFFUSE)) == 0;
    galaxies->growth = animation.growth;
    HW_TRY(hw_buffer_reserve(&galaxies->placements, catalogue->count, sizeof(hw_placement), error));
    HW_TRY(hw_buffer_reserve(&galaxies->shaped_rows, catalogue->count, 3 * sizeof(uint32_t), error));
    placing job = {galaxies, map, .time = animation.time};
    hw_parallel_ranges_of(store->workers, catalogue->count, HW_GALAXIES_PER_TASK, clear_placements, &job);
    HW_FOR_KINDS(kind, catalogue->count ? HW_CANDIDATES : 0) {
        job.wells = &store->tables[kind];
        hw_parallel_ranges_of(store->workers, job.wells->count, HW_GALAXIES_PER_TASK, follow_wells, &job);
    }
    hw_parallel_ranges_of(store->workers, catalogue->count, HW_GALAXIES_PER_TASK, trail_satellites, &job);
    HW_TRY(build_tree(galaxies, index->candidates.tree.rows.data, error));
    const uint32_t *shaped = galaxies->shaped_rows.data;
    for (size_t i = 0; i < galaxies->shaped_count; i++) {
        /* The larger of two finds the smaller. */
        hw_placement *placement = hw_placement_of(galaxies, shaped[i]);
        double furthest = 2 * placement->full_radius / CLOSEST;
        hw_search_tree_visit(&galaxies->tree, galaxies->space, placement->centre, furthest * furthest,
                             resolve_overlap, &(overlap_search){galaxies, placement});
    }
    hw_parallel_ranges_of(store->workers, catalogue->count, HW_GALAXIES_PER_TASK, choose_shapes, &job);
    return HW_OK;
}

void hw_galaxy_layout_free(hw_galaxy_layout *galaxies) {
    hw_buffer_free(&galaxies->placements);
    hw_buffer_free(&galaxies->shaped_rows);
    hw_search_tree_free(&galaxies->tree);
}
