#include "jobs/trees/lasting_ids.h"

#include <math.h>

#include "api/internal/properties.h"
#include "api/internal/sharing.h"
#include "base/maths.h"
#include "base/ranks/exact_sum.h"

/* With fewer, chance could refuse a sound pair of snapshots. */
enum { FEWEST_TO_JUDGE = 256 };

/* The mean cosine of the displacements, as angles round the box, is 0 for unrelated particles, give or take
 * 0.03. In a whole Hubble time true ones move under a sixth of any box, which leaves it above 0.5. */
static const double LEAST_MEAN_COSINE = 0.15;

static hw_status compare_with(const hw_id_sample *sample, hw_world *world, hw_error *error) {
    hw_world_info info = hw_world_describe(world);
    bool moves_little = hw_world_expands(world) && info.def.physical && !info.def.open;
    hw_ranks *ranks = hw_world_ranks(world);
    uint64_t found = 0;
    hw_exact_sum sum = {0};
    for (const hw_particle *before = sample->particles; before < sample->particles + sample->count;
         before++) {
        hw_particle now;
        hw_status status = hw_world_get(world, &before->id, 1, &now, error);
        if (status == HW_NOT_FOUND) continue;
        HW_TRY(status);
        found++;
        for (int axis = 0; axis < info.dimensions && moves_little; axis++)
            hw_exact_sum_add(
                &sum, cos(2 * M_PI * (now.position[axis] - before->position[axis]) / info.def.size[axis]));
    }
    found = hw_ranks_total(ranks, found);
    double cosines = hw_exact_sum_total(&sum, ranks);
    HW_TRY(hw_ranks_status(ranks, error));
    if (found == 0 && sample->count > 0)
        return HW_FAIL(error, HW_BAD_INPUT, "its particles' ids are not those of the snapshot before");
    if (moves_little && found >= FEWEST_TO_JUDGE &&
        cosines < LEAST_MEAN_COSINE * (double)found * info.dimensions)
        return HW_FAIL(error, HW_BAD_INPUT,
                       "its ids name particles in other places than they did in the snapshot before, so they "
                       "were numbered afresh, or it is of another simulation");
    return HW_OK;
}

hw_status hw_check_lasting_ids(hw_id_sample *sample, hw_world *world, hw_error *error) {
    HW_TRY(compare_with(sample, world, error));
    sample->count = (size_t)HW_MIN(hw_world_count(world, HW_ALL_KINDS), HW_SAMPLED_IDS);
    return hw_world_sample(world, sample->count, sample->particles, error);
}
