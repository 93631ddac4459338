#include "analysis/subhalos/search.h"

#include "analysis/subhalos/hierarchy.h"
#include "analysis/subhalos/phase_space/neighbour_kernels.h"
#include "base/maths.h"
#include "base/sort.h"

/* Subhalos are denser than their host, so their crossing times are shorter. */
static const float TIME_PER_CROSSING = 0.45F;

enum { FEWEST_IN_PEAK = 6 };

/* Among dark matter a peak need only stand out a little, since unbinding rejects the chance ones. It cannot
 * do that in a disc, where any patch is cold enough to bind itself; but a true galaxy stands out far more. */
static const float DARK_CONTRAST = 1.2F, STELLAR_CONTRAST = 3;

typedef struct searcher {
    hw_sample sample;
    hw_kd_tree tree;
    hw_peaks peaks;
    hw_assignment assignment;
    hw_hierarchy hierarchy;
} searcher;

static void free_searcher(void *state) {
    searcher *self = state;
    hw_buffer_free(&self->sample.buffer);
    hw_kd_tree_free(&self->tree);
    hw_peaks_free(&self->peaks);
    hw_assignment_free(&self->assignment);
    hw_hierarchy_free(&self->hierarchy);
}

static const hw_workspace_state SEARCHER = {sizeof(searcher), free_searcher};

/* The geometric mean of the distances between pairs of particles, over that of their relative speeds. */
static float crossing_time(const hw_sample *sample) {
    enum { PAIRS = 128 };
    float logs = 0, pairs = 0;
    for (size_t pair = 0; pair < HW_MIN(sample->count, (size_t)PAIRS); pair++) {
        size_t one = hw_part_start(sample->count, pair, HW_MIN(sample->count, (size_t)PAIRS));
        size_t other = (size_t)((hw_scramble(pair + 1) >> 32) * sample->count >> 32);
        float squares[2] = {0};
        for (int axis = 0; axis < HW_PHASE_AXES; axis++) {
            float apart = sample->fields[axis][one] - sample->fields[axis][other];
            squares[axis / 3] += apart * apart;
        }
        if (!isnormal(squares[0] / squares[1])) continue;
        logs += log2f(squares[0] / squares[1]);
        pairs++;
    }
    return pairs > 0 ? exp2f(fminf(logs / pairs / 2, 16)) : 1;
}

/* Particles of any kind that hold all of a cosmological box's matter count too. */
static bool has_dark_matter(const hw_binding *binding, hw_members members) {
    for (size_t i = 0; i < members.count; i++)
        if (hw_place_kind(members.places[i]) == HW_DARK) return true;
    return binding->hubble > 0 && binding->most_deepening <= 1;
}

typedef struct reordering {
    const hw_place *places;
    const uint32_t *origins;
    uint32_t *points;
} reordering;

static void replace_points_by_places(void *context, size_t first, size_t end) {
    const reordering *job = context;
    for (size_t i = first; i < end; i++) job->points[i] = job->places[job->origins[job->points[i]]];
}

/* Puts the members in the order of the candidates' runs. */
static hw_status find_candidates(searcher *self, hw_compute compute, const hw_binding *binding,
                                 hw_members members, hw_error *error) {
    HW_TRY(hw_sample_gather(&self->sample, binding, members, compute.workers, error));
    float time = TIME_PER_CROSSING * crossing_time(&self->sample);
    HW_TRY(hw_kd_tree_build(&self->tree, &self->sample, time, compute, error));
    size_t fewest_in_peak = HW_MIN(binding->min_bound, (size_t)FEWEST_IN_PEAK);
    hw_significance least = {fewest_in_peak,
                             has_dark_matter(binding, members) ? DARK_CONTRAST : STELLAR_CONTRAST};
    HW_TRY(hw_peaks_find(&self->peaks, &self->tree, least, compute, error));
    HW_TRY(hw_assign_members(&self->assignment, &self->tree, &self->peaks, fewest_in_peak,
                             binding->most_deepening, compute, error));
    reordering job = {members.places, self->tree.origins.data, self->assignment.members};
    hw_parallel_ranges(compute.workers, members.count, replace_points_by_places, &job);
    hw_parallel_copy(compute.workers, members.places, job.points, members.count * sizeof *job.points);
    return HW_OK;
}

hw_status hw_halo_search(hw_workspace *workspace, const hw_binding *binding, hw_members members,
                         hw_found_subhalos *found, hw_error *error) {
    searcher *self = hw_workspace_get(workspace, &SEARCHER, error);
    if (!self) return HW_NO_MEMORY;
    const hw_candidate *candidates = &(hw_candidate){.count = members.count};
    size_t count = 1;
    if (members.count >= 2 * binding->min_bound && members.count > HW_NEIGHBOURS) {
        HW_TRY(find_candidates(self, hw_workspace_compute(workspace), binding, members, error));
        candidates = self->assignment.candidates;
        count = self->peaks.count;
    }
    return hw_hierarchy_unbind(&self->hierarchy, workspace, binding, members, candidates, count, found,
                               error);
}
