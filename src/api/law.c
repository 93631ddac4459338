/* Choosing a world's law of gravity, and making its solver. */
#include "api/internal/gravity.h"
#include "api/world.h"
#include "particles/edit/edits.h"
#include "solver/classic/classic.h"
#include "solver/exact.h"

enum { CLASSIC_SUBSTEPS = 256 };

const char *hw_law_name(hw_law law) {
    if (law == HW_CLASSIC_LAW) return "classic";
    return law == HW_EXACT_LAW ? "exact" : NULL;
}

hw_status hw_world_need_law(const hw_world *world, hw_law law, const char *for_what, hw_error *error) {
    return world->law == law
               ? HW_OK
               : HW_FAIL(error, HW_UNSUPPORTED, "%s needs the %s law", for_what, hw_law_name(law));
}

static bool is_game_sheet(const hw_world_def *def) {
    return !def->physical && def->size[2] == 0;
}

static hw_law law_of(const hw_world_def *def) {
    if (def->law != HW_DEFAULT_LAW) return def->law;
    return is_game_sheet(def) ? HW_CLASSIC_LAW : HW_EXACT_LAW;
}

hw_status hw_law_check_options(const hw_world_def *def, hw_law_names names, hw_error *error) {
    bool classic = law_of(def) == HW_CLASSIC_LAW;
    const char *law = hw_law_name(law_of(def));
    int most_substeps = classic ? HW_MAX_SUBSTEPS : HW_MAX_EXACT_SUBSTEPS;
    if (def->max_substeps < 0 || def->max_substeps > most_substeps)
        return HW_FAIL(error, HW_BAD_INPUT, "%s is %d; under the %s law it must be from 1 to %d",
                       names.max_substeps, def->max_substeps, law, most_substeps);
    if (def->accuracy != 0 && !(def->accuracy >= HW_FINEST_ACCURACY && def->accuracy <= HW_COARSEST_ACCURACY))
        return HW_FAIL(error, HW_BAD_INPUT, "%s is %g; it must be from %g to %g", names.accuracy,
                       def->accuracy, HW_FINEST_ACCURACY, HW_COARSEST_ACCURACY);
    if (classic ? def->accuracy != 0 : def->block != 0)
        return HW_FAIL(error, HW_BAD_INPUT, "%s does not apply under the %s law",
                       classic ? names.accuracy : names.block, law);
    return HW_OK;
}

static hw_status check_law(const hw_world_def *def, hw_error *error) {
    if ((unsigned)def->law > HW_EXACT_LAW)
        return HW_FAIL(error, HW_BAD_INPUT, "%d is not a law", (int)def->law);
    if (def->law == HW_CLASSIC_LAW && !is_game_sheet(def))
        return HW_FAIL(error, HW_BAD_INPUT,
                       "the classic law needs a sheet that is measured in cells; volumes and physical units "
                       "get the exact law");
    return hw_law_check_options(def, (hw_law_names){"accuracy", "block", "max_substeps"}, error);
}

static hw_status make_classic(hw_stepper *stepper, const hw_world_def *def, hw_error *error) {
    hw_substeps *substeps = &stepper->substeps;
    hw_store *store = substeps->store;
    hw_blocks blocks;
    HW_TRY(hw_blocks_choose(&blocks, &store->space, def->block, def->mesh_cap, error));
    stepper->scheme = &HW_BLOCK_STEPS;
    substeps->max_substeps = def->max_substeps ? def->max_substeps : CLASSIC_SUBSTEPS;
    return hw_classic_create(&store->space, hw_store_compute(store), blocks, &substeps->solver, error);
}

static hw_status make_exact(hw_stepper *stepper, const hw_world_def *def, hw_error *error) {
    hw_substeps *substeps = &stepper->substeps;
    hw_store *store = substeps->store;
    stepper->scheme = &HW_HIERARCHICAL_STEPS;
    substeps->max_substeps = def->max_substeps;
    substeps->accuracy = def->accuracy != 0 ? def->accuracy : HW_DEFAULT_ACCURACY;
    return hw_exact_create(&store->space, hw_store_compute(store), substeps->accuracy, &substeps->solver,
                           error);
}

hw_status hw_world_set_law(hw_world *world, const hw_world_def *def, hw_error *error) {
    hw_stepper stepper = {.substeps = {&world->store, .collisionless = hw_world_is_cosmos(world)}};
    HW_TRY(check_law(def, error));
    /* An expanding world keeps what it has: see cosmos.c. */
    bool is_exact = law_of(def) == HW_EXACT_LAW;
    if (!world->clock.expanding)
        HW_TRY(hw_store_set_precise(&world->store,
                                    world->store.space.open || (is_exact && !def->lattice_only), error));
    HW_TRY(law_of(def) == HW_CLASSIC_LAW ? make_classic(&stepper, def, error)
                                         : make_exact(&stepper, def, error));
    if (world->solver) stepper.substeps.solver->softening = world->solver->softening;
    stepper.substeps.solver->collisionless = stepper.substeps.collisionless;
    hw_stepper_free(&world->stepper);
    hw_solver_destroy(world->solver);
    world->law = law_of(def);
    world->solver = stepper.substeps.solver;
    world->stepper = stepper;
    return HW_OK;
}

double hw_world_accuracy(const hw_world *world) {
    return world->stepper.substeps.accuracy;
}

hw_status hw_world_set_softening(hw_world *world, double softening, hw_error *error) {
    return hw_store_soften(&world->store, softening, error);
}

hw_status hw_world_configure_solver(hw_world *world, hw_error *error) {
    hw_particle_set sources = hw_store_arrays(&world->store, HW_ALL_KINDS);
    return world->solver->calls->configure(world->solver, &sources, error);
}

void hw_world_clock_changed(hw_world *world) {
    bool collisionless = world->stepper.substeps.collisionless = hw_world_is_cosmos(world);
    world->stepper.moves = 0;
    hw_default_softening *softening = &world->solver->softening;
    /* Only format 1 holds runs that have stepped without settling a softening. Theirs follows the box too. */
    bool from_mean_spacing =
        world->clock.expanding || (world->clock.steps > 0 && !softening->settled && !world->store.space.open);
    if (from_mean_spacing == softening->from_mean_spacing && collisionless == world->solver->collisionless)
        return;
    world->solver->collisionless = collisionless;
    softening->from_mean_spacing = from_mean_spacing;
    /* A solver that has chosen a softening and a mesh must choose again. */
    if (world->solver->info.cutoff > 0) world->store.edits++;
}
