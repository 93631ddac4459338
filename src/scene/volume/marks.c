#include "scene/volume/marks.h"

#include "base/maths.h"

/* A halo's radius goes by the rms distance of its members. A satellite's tidal tails would swell that. */
static const double RADIUS_PER_RMS = 1.6, RADIUS_PER_HALF_MASS = 1.5;

typedef struct marking {
    hw_volume_mark_list *list;
    hw_volume_mark *marks;
    int32_t *of_halos, *of_subhalos; /* their marks */
    double *squares;                 /* for each halo's mark: the sum of its members' squared distances */
} marking;

static void append(const marking *job, const double position[3], hw_volume_mark mark) {
    for (int axis = 0; axis < 3; axis++)
        mark.position[axis] = hw_volume_frame_place(&job->list->frame, axis, position[axis]);
    job->squares[job->list->count] = 0;
    job->marks[job->list->count++] = mark;
}

static void list_marks(const marking *job, const hw_halos *halos, const hw_subhalos *subhalos) {
    int32_t next = 0;
    for (int32_t halo = 0; (size_t)halo < halos->count; halo++) {
        int32_t host = job->of_halos[halo] = (int32_t)job->list->count;
        /* In a merger, a halo's centre may be in another body than its central subhalo. */
        bool has_central = (size_t)next < subhalos->count && subhalos->rows[next].halo == halo;
        append(job, has_central ? subhalos->rows[next].position : halos->rows[halo].position,
               (hw_volume_mark){.halo = halo, .subhalo = HW_NOBODY, .host = HW_NOBODY});
        for (; (size_t)next < subhalos->count && subhalos->rows[next].halo == halo; next++) {
            const hw_subhalo *subhalo = &subhalos->rows[next];
            job->of_subhalos[next] = subhalo->central ? host : (int32_t)job->list->count;
            if (subhalo->central) {
                job->marks[host].subhalo = next;
                continue;
            }
            job->marks[host].satellites++;
            append(job, subhalo->position, (hw_volume_mark){.halo = halo, .subhalo = next, .host = host});
        }
    }
}

static void assign_members(const marking *job, const hw_store *store, const hw_halos *halos,
                           const hw_subhalos *subhalos) {
    const hw_volume_frame *frame = &job->list->frame;
    int32_t *mark_of = job->list->mark_of.data;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_table *table = &store->tables[kind];
        for (size_t slot = 0; slot < table->count; slot++) {
            uint32_t row = hw_table_row(table, slot);
            int32_t halo = halos->halo_of[row], mark = halo == HW_NOBODY ? HW_NOBODY : job->of_halos[halo];
            int32_t subhalo = subhalos->count > 0 ? subhalos->subhalo_of[row] : HW_NOBODY;
            mark_of[row] = subhalo == HW_NOBODY ? mark : job->of_subhalos[subhalo];
            for (int axis = 0; axis < 3 && halo != HW_NOBODY; axis++) {
                float place =
                    hw_volume_frame_place(frame, axis, hw_table_coordinate(table, &store->space, axis, slot));
                double offset = hw_volume_frame_offset(frame, axis, job->marks[mark].position[axis], place);
                job->squares[mark] += offset * offset;
            }
        }
    }
}

hw_status hw_volume_marks_build(hw_volume_mark_list *list, hw_store *store, const hw_halos *halos,
                                const hw_subhalos *subhalos, hw_error *error) {
    size_t most = halos->count + subhalos->count;
    void *scratch;
    list->count = list->moves = 0;
    HW_TRY(hw_buffer_reserve(&list->rows, most, sizeof(hw_volume_mark), error));
    HW_TRY(hw_buffer_reserve(&list->mark_of, hw_store_count(store, HW_ALL_KINDS), sizeof(int32_t), error));
    list->frame = hw_volume_frame_of(store);
    HW_TRY(hw_store_scratch(store, most * (sizeof(double) + sizeof(int32_t)), &scratch, error));
    marking job = {list, list->rows.data, .squares = scratch,
                   .of_halos = (int32_t *)((double *)scratch + most)};
    job.of_subhalos = job.of_halos + halos->count;
    list_marks(&job, halos, subhalos);
    assign_members(&job, store, halos, subhalos);
    for (size_t i = 0; i < list->count; i++) {
        hw_volume_mark *mark = &job.marks[i];
        mark->radius =
            (float)(mark->host == HW_NOBODY
                        ? RADIUS_PER_RMS * sqrt(job.squares[i] / (double)halos->rows[mark->halo].members)
                        : RADIUS_PER_HALF_MASS * subhalos->rows[mark->subhalo].half_mass_radius /
                              list->frame.side);
    }
    list->moves = store->moves;
    return HW_OK;
}

/* How far the line of sight misses a mark's centre, over the most that it may. So a large halo takes a tap
 * from a small one beside it, and a satellite takes one from the outskirts of its host. */
static double miss_of(const hw_volume_mark_list *list, const hw_volume_mark *mark, const hw_volume_tap *tap) {
    double depth = 0, distance2 = 0;
    for (int axis = 0; axis < 3; axis++) {
        double offset = hw_volume_frame_offset(&list->frame, axis, tap->centre[axis], mark->position[axis]) -
                        tap->eye[axis];
        depth += offset * tap->direction[axis];
        distance2 += offset * offset;
    }
    const hw_volume_mark *marks = list->rows.data;
    bool is_shown = depth > 0 && depth >= tap->nearest && depth <= tap->farthest &&
                    (mark->host == HW_NOBODY || marks[mark->host].radius >= tap->resolved * depth);
    return is_shown ? sqrt(fmax(distance2 - depth * depth, 0)) / (mark->radius + tap->finger * depth)
                    : INFINITY;
}

int32_t hw_volume_marks_pick(const hw_volume_mark_list *list, const hw_volume_tap *tap) {
    int32_t best = HW_NOBODY;
    double least = 1;
    for (size_t i = 0; i < list->count; i++) {
        double miss = miss_of(list, (const hw_volume_mark *)list->rows.data + i, tap);
        if (!(miss < least)) continue;
        least = miss;
        best = (int32_t)i;
    }
    return best;
}
