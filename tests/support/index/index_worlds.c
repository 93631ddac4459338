#include "support/index/index_worlds.h"

#include <math.h>

#define DARK_BODIES HW_KIND_BIT(HW_DARK)
#define EVERY_BODY (HW_KIND_BIT(HW_STAR) | HW_KIND_BIT(HW_GAS) | HW_KIND_BIT(HW_DARK))
#define KILOPARSEC_CM (MEGAPARSEC_CM / 1000)

const index_recipe index_recipes[] = {
    {"2 x 2", {2, 2}, 60, 5, .layout = LAYOUT_EVEN},
    {"3 x 2", {3, 2}, 60, 5, .layout = LAYOUT_CLUMPS},
    {"5 x 7, where the reach wraps", {5, 7}, 200, 9, .layout = LAYOUT_EVEN},
    {"8 x 10", {8, 10}, 300, 17, .layout = LAYOUT_EVEN},
    {"64 x 64", {64, 64}, 2000, 80, .layout = LAYOUT_CLUMPS},
    {"evenly filled", {256, 256}, 2000, 300, .layout = LAYOUT_EVEN},
    {"a long strip", {500, 4}, 1000, 60, .layout = LAYOUT_CLUMPS},
    {"a tall strip", {2, 300}, 1000, 60, .layout = LAYOUT_EVEN},
    {"sides that the reach does not divide", {100, 70}, 2000, 120, .layout = LAYOUT_EVEN},
    {"1920 x 1080", {1920, 1080}, 2000, 150, .layout = LAYOUT_CLUMPS},
    {"a clump across a corner", {100, 61}, 1500, 40, .layout = LAYOUT_CORNER},
    {"a crowd of wells", {256, 256}, 600, 700, .layout = LAYOUT_CORNER},
    {"one well", {40, 40}, 500, 1, .layout = LAYOUT_CLUMPS},
    {"no wells", {64, 64}, 300, 0, .layout = LAYOUT_CLUMPS},
    {"no bodies", {64, 64}, 0, 30, .layout = LAYOUT_CLUMPS},
    {"neither", {64, 64}, 0, 0, .layout = LAYOUT_EVEN},
    {"ties on 2 x 2", {2, 2}, 20, 6, LAYOUT_LATTICE, .well_masses = {1, 3}, .body_masses = {1, 1}},
    {"ties in distance", {64, 32}, 1500, 150, LAYOUT_LATTICE, .well_masses = {4, 4}, .body_masses = {1, 1}},
    {"ties in pull", {64, 64}, 2000, 400, LAYOUT_LATTICE, .well_masses = {1, 10}, .body_masses = {1, 3}},
    {"ties between hosts", {32, 32}, 200, 150, LAYOUT_LATTICE, .well_masses = {1, 2}, .body_masses = {1, 1}},
    {"bodies at the reach", {128, 128}, 3000, 25, LAYOUT_LATTICE, .index = {.reach = 5}},
    {"pulls that floats cannot tell apart", {64, 64}, 1500, 60, LAYOUT_STACKED, .well_masses = {9, 9.000001}},
    {"coincident wells", {50, 50}, 800, 40, .layout = LAYOUT_STACKED},
    {"coincident equal wells", {50, 50}, 800, 40, LAYOUT_STACKED, .well_masses = {7, 7}},
    {"some massless wells", {64, 48}, 1000, 80, .massless_wells = 0.5},
    {"only massless wells", {64, 48}, 1000, 80, .massless_wells = 1},
    {"some massless bodies", {64, 48}, 300, 80, .massless_bodies = 0.6},
    {"only massless bodies", {64, 48}, 300, 30, .massless_bodies = 1},
    {"well masses 1e30 apart", {64, 64}, 1500, 100, .well_masses = {1, 1e30}},
    {"body masses 1e30 apart", {64, 64}, 1500, 100, LAYOUT_EVEN, .body_masses = {1e-15, 1e15}},
    {"a short reach", {256, 256}, 1500, 200, .index = {.reach = 0.7}},
    {"a reach beyond the field", {60, 40}, 500, 30, .index = {.reach = 500}},
    {"wells that pull across the wrap", {64, 64}, 6000, 12, LAYOUT_EVEN, .index = {.reach = 500}},
    {"a wide cell", {64, 64}, 1000, 60, .index = {.cell = 2.5}},
    {"a narrow cell", {20, 20}, 1000, 60, .index = {.cell = 0.01}},
    {"dark bodies", {64, 64}, 3000, 40, .index = {.bodies = DARK_BODIES}},
    {"every kind of body", {64, 64}, 1000, 40, .index = {.bodies = EVERY_BODY}},
    {"a physical sheet", {0.37, 0.91}, 1500, 80, .physical = true, .well_masses = {1e-6, 1e-3}},
    {"a volume", {100, 100, 100}, 2000, 150, .physical = true},
    {"an evenly filled volume", {30, 50, 41}, 2000, 500, LAYOUT_EVEN, .physical = true},
    {"a slab", {100, 100, 3}, 1500, 100, .physical = true, .index = {.reach = 4}},
    {"a volume's corner", {75, 60, 90}, 1500, 40, LAYOUT_CORNER, .physical = true},
    {"ties in a volume",
     {16, 16, 8},
     1500,
     150,
     LAYOUT_LATTICE,
     true,
     .well_masses = {1, 4},
     .index = {.reach = 3, .cell = 1}},
    {"the physical floor",
     {9, 9, 9},
     1500,
     100,
     .physical = true,
     .well_masses = {1e-5, 1e-4},
     .massless_wells = 0.4},
    {"massless physical wells", {9, 9, 9}, 1000, 60, .physical = true, .massless_wells = 1},
    {"centimetres and grams",
     {3e26, 3e26, 3e26},
     1500,
     80,
     .physical = true,
     .well_masses = {1e38, 1e43},
     .body_masses = {1e39, 1e41}},
    {"a capped reach", {4e4, 4e4, 4e4}, 2000, 120, .physical = true, .length_cm = KILOPARSEC_CM},
    {"dark matter, which lifts the cap",
     {4e4, 4e4, 4e4},
     1000,
     60,
     .physical = true,
     .length_cm = KILOPARSEC_CM,
     .index = {.bodies = EVERY_BODY}},
};
const size_t index_recipe_count = COUNT_OF(index_recipes);

typedef struct builder {
    const index_recipe *recipe;
    rng random;
    sample world;
    sample centres; /* of the clumps; each one's mass stands for its width */
} builder;

static void place_centres(builder *build) {
    const index_recipe *recipe = build->recipe;
    double width = fmax(recipe->size[0], recipe->size[1]) / 20;
    if (recipe->layout == LAYOUT_CORNER) {
        sample_add(&build->centres, HW_DARK, 0, 0, recipe->crowd > 0 ? recipe->crowd : width);
        return;
    }
    if (recipe->crowd > 0) {
        sample_add_anywhere(&build->centres, &build->random, HW_DARK, recipe->crowd);
        return;
    }
    for (size_t clump = 0; clump <= recipe->wells / 8; clump++) {
        double spread = rng_log_uniform(&build->random, width / 30, width);
        sample_add_anywhere(&build->centres, &build->random, HW_DARK, spread);
    }
}

static void place(builder *build, hw_kind kind, double mass) {
    index_layout layout = build->recipe->layout;
    double core = build->recipe->core;
    bool in_core = (layout == LAYOUT_STACKED || core > 0) && can_own_bodies(kind);
    bool stray = !in_core && rng_below(&build->random, 8) == 0;
    if (layout == LAYOUT_LATTICE) {
        hw_particle *added = sample_add_anywhere(&build->world, &build->random, kind, round(mass));
        for (int axis = 0; axis < 3; axis++) added->position[axis] = floor(added->position[axis]);
    } else if (layout == LAYOUT_EVEN || stray) {
        sample_add_anywhere(&build->world, &build->random, kind, mass);
    } else {
        const hw_particle *centre =
            &build->centres.particles[rng_below(&build->random, build->centres.count)];
        sample_add_around(&build->world, &build->random, kind, mass, centre->position,
                          in_core ? core : centre->mass);
    }
}

static double draw_mass(rng *random, const double range[2], const double usual[2], double massless_share) {
    if (rng_uniform(random, 0, 1) < massless_share) return 0;
    const double *ends = range[1] > 0 ? range : usual;
    return rng_log_uniform(random, ends[0], ends[1]);
}

sample index_world(const index_recipe *recipe, uint64_t seed) {
    static const double usual_wells[2] = {0.3, 300}, usual_bodies[2] = {0.1, 10};
    static const hw_kind body_kinds[] = {HW_STAR, HW_STAR, HW_STAR, HW_STAR, HW_GAS, HW_DARK};
    const double *size = recipe->size;
    builder build = {.recipe = recipe, .random = {seed}};
    build.world =
        recipe->physical ? sample_box(size[0], size[1], size[2]) : sample_field(size[0], size[1], 0);
    build.world.def.units.length_cm = recipe->length_cm;
    build.world.index = recipe->index;
    build.centres.def = build.world.def;
    place_centres(&build);

    for (size_t well = 0; well < recipe->wells; well++)
        place(&build, well % 3 ? HW_SITE : HW_WELL,
              draw_mass(&build.random, recipe->well_masses, usual_wells, recipe->massless_wells));
    for (size_t body = 0; body < recipe->bodies; body++)
        place(&build, body_kinds[body % COUNT_OF(body_kinds)],
              draw_mass(&build.random, recipe->body_masses, usual_bodies, recipe->massless_bodies));
    place(&build, HW_STELLAR_WELL, 1e6);
    place(&build, HW_DATA_WELL, 1e6);
    place(&build, HW_STELLAR_WELL, 1e-9); /* lighter than any candidate, yet it must not set the floor */

    sample_scramble_ids(&build.world);
    sample_shuffle(&build.world, &build.random);
    sample_free(&build.centres);
    return build.world;
}
