/* ytree takes any file of this layout to be in Mpc/h, 1e10 Msun/h and km/s, whatever the file states. So the
 * values are converted to those units whenever the world's own are known. */
#include "io/trees/writer.h"

#include <errno.h>
#include <math.h>

#include "base/maths.h"
#include "io/hdf5/h5.h"
#include "io/text/units.h"
#include "io/trees/layout.h"
#include "particles/space.h"

static const double FILE_UNITS[3] = {HW_MEGAPARSEC_CM, HW_GADGET_MASS_G, HW_KILOMETRE_CM};

typedef struct writer {
    hw_h5 h5;
    hw_tracker_info info;
    hw_merger_trees trees;
    double scales[3]; /* from the world's length, mass and velocity to the file's */
    hw_buffer values; /* room for a chunk of any dataset */
} writer;

static double stated_hubble(const hw_tracker_info *info) {
    if (info->cosmology.hubble > 0) return info->cosmology.hubble;
    return info->units.hubble > 0 ? info->units.hubble : 1;
}

static void choose_scales(writer *self) {
    hw_units units = self->info.units;
    double to_per_h = units.hubble > 0 ? 1 : stated_hubble(&self->info);
    const double own[3] = {units.length_cm * to_per_h, units.mass_g * to_per_h, units.velocity_cm_s};
    for (int i = 0; i < 3; i++)
        self->scales[i] =
            hw_units_are_known(units) && !hw_same_unit(own[i], FILE_UNITS[i]) ? own[i] / FILE_UNITS[i] : 1;
}

static void write_header(writer *self) {
    hw_h5 *h5 = &self->h5;
    hw_h5_add_group(h5, "Header");
    hw_h5_put_whole(h5, "Header", "Ntrees_ThisFile", self->trees.tree_count);
    hw_h5_put_whole(h5, "Header", "Ntrees_Total", self->trees.tree_count);
    hw_h5_put_whole(h5, "Header", "Nhalos_ThisFile", self->trees.node_count);
    hw_h5_put_whole(h5, "Header", "Nhalos_Total", self->trees.node_count);
    hw_h5_put(h5, "Header", "NumFiles", HW_INT32, &(int32_t){1}, 0);
    hw_h5_put(h5, "Header", "LastSnapShotNr", HW_INT32, &(int32_t){(int32_t)self->info.moment_count - 1}, 0);
}

static void write_parameters(writer *self) {
    hw_h5 *h5 = &self->h5;
    const hw_tracker_info *info = &self->info;
    double sides[3];
    for (int axis = 0; axis < 3; axis++) sides[axis] = info->size[axis] * self->scales[0];
    hw_h5_add_group(h5, HW_TREE_PARAMETERS);
    hw_h5_put_number(h5, HW_TREE_PARAMETERS, "BoxSize", fmax(sides[0], fmax(sides[1], sides[2])));
    hw_h5_put(h5, HW_TREE_PARAMETERS, "BoxSides", HW_FLOAT64, sides, 3);
    hw_h5_put(h5, HW_TREE_PARAMETERS, "ComovingIntegrationOn", HW_INT32, &(int32_t){info->expanding}, 0);
    hw_h5_put_number(h5, HW_TREE_PARAMETERS, "HubbleParam", stated_hubble(info));
    hw_h5_put_number(h5, HW_TREE_PARAMETERS, "Omega0", info->cosmology.omega_matter);
    hw_h5_put_number(h5, HW_TREE_PARAMETERS, "OmegaLambda", info->cosmology.omega_lambda);
    for (int i = 0; i < 3 && hw_units_are_known(info->units); i++)
        hw_h5_put_number(h5, HW_TREE_PARAMETERS, HW_TREE_UNIT_NAMES[i], FILE_UNITS[i]);
}

static void write_whole_dataset(writer *self, const char *group, const char *name, hw_number_type stored_type,
                                size_t rows) {
    hw_h5_write(&self->h5, hw_h5_add_dataset(&self->h5, group, name, stored_type, rows, 1), 0, rows,
                stored_type == HW_FLOAT64 ? HW_FLOAT64 : HW_INT64, self->values.data);
}

static void write_times(writer *self) {
    const hw_tracker_info *info = &self->info;
    double *values = self->values.data;
    hw_h5_add_group(&self->h5, HW_TREE_TIMES);
    for (size_t i = 0; i < info->moment_count; i++)
        values[i] =
            info->expanding ? info->moments[i].a : info->moments[i].time * self->scales[0] / self->scales[2];
    write_whole_dataset(self, HW_TREE_TIMES, "Time", HW_FLOAT64, info->moment_count);
    for (size_t i = 0; i < info->moment_count; i++) values[i] = 1 / info->moments[i].a - 1;
    write_whole_dataset(self, HW_TREE_TIMES, "Redshift", HW_FLOAT64, info->moment_count);
}

static void write_table(writer *self) {
    const hw_merger_tree *trees = self->trees.trees;
    size_t count = self->trees.tree_count;
    uint64_t *values = self->values.data;
    hw_h5_add_group(&self->h5, HW_TREE_TABLE);
    for (size_t i = 0; i < count; i++) values[i] = trees[i].count;
    write_whole_dataset(self, HW_TREE_TABLE, "Length", HW_INT32, count);
    for (size_t i = 0; i < count; i++) values[i] = trees[i].first;
    write_whole_dataset(self, HW_TREE_TABLE, "StartOffset", HW_INT64, count);
    for (size_t i = 0; i < count; i++) values[i] = i;
    write_whole_dataset(self, HW_TREE_TABLE, "TreeID", HW_INT64, count);
}

/* GADGET-4 lists the descendants that name a subhalo as their TreeProgenitor. A track never splits, so there
 * is at most one. */
static hw_tree_row row_of(const hw_merger_trees *trees, size_t tree, size_t number) {
    const hw_merger_node *nodes = trees->nodes + trees->trees[tree].first, *node = trees->nodes + number;
    int32_t index = (int32_t)(node - nodes);
    bool is_main = node->descendant != HW_NOBODY && nodes[node->descendant].main_progenitor == index;
    return (hw_tree_row){*node,
                         (int32_t)tree,
                         index,
                         .first_progenitor = node->main_progenitor,
                         .progenitor = node->main_progenitor,
                         .first_descendant = is_main ? node->descendant : HW_NOBODY,
                         .next_descendant = HW_NOBODY};
}

static hw_tree_value value_of(const hw_tree_row *row, const hw_tree_column *column, size_t part,
                              double scale) {
    const void *field = (const char *)row + column->offset;
    switch (column->type) {
    case HW_FLOAT64: return (hw_tree_value){.real = scale * ((const double *)field)[part]};
    case HW_FLOAT32: return (hw_tree_value){.real = scale * ((const float *)field)[part]};
    case HW_INT32: return (hw_tree_value){.whole = *(const int32_t *)field};
    case HW_UINT32: return (hw_tree_value){.whole = *(const uint32_t *)field};
    default: return (hw_tree_value){.whole = *(const int64_t *)field};
    }
}

static void write_column(writer *self, const hw_tree_column *column) {
    const hw_merger_trees *trees = &self->trees;
    hw_dataset dataset = hw_h5_add_dataset(&self->h5, HW_TREE_HALOS, column->name, column->stored_type,
                                           trees->node_count, column->width);
    double scale = pow(self->scales[0], column->length) * pow(self->scales[1], column->mass) *
                   pow(self->scales[2], column->velocity);
    for (size_t first = 0, tree = 0; first < trees->node_count; first += dataset.chunk_rows) {
        size_t end = HW_MIN(first + dataset.chunk_rows, trees->node_count);
        hw_tree_value *value = self->values.data;
        for (size_t number = first; number < end; number++) {
            if (number == trees->trees[tree].first + trees->trees[tree].count) tree++;
            hw_tree_row row = row_of(trees, tree, number);
            for (size_t part = 0; part < column->width; part++)
                *value++ = value_of(&row, column, part, scale);
        }
        hw_h5_write(&self->h5, dataset, first, end - first, hw_tree_value_type(column), self->values.data);
    }
}

hw_status hw_write_trees(hw_output *output, hw_tracker_info info, hw_merger_trees trees, hw_error *error) {
    writer self = {.info = info, .trees = trees};
    size_t most_values =
        HW_MAX((size_t)3 * HW_H5_MOST_CHUNK_ROWS, HW_MAX(info.moment_count, trees.tree_count));
    HW_TRY(hw_buffer_reserve(&self.values, most_values, sizeof(hw_tree_value), error));
    choose_scales(&self);
    hw_h5_open(&self.h5, hw_output_path(output), true);
    write_header(&self);
    write_parameters(&self);
    write_times(&self);
    write_table(&self);
    hw_h5_add_group(&self.h5, HW_TREE_HALOS);
    for (size_t i = 0; i < HW_TREE_COLUMN_COUNT; i++) write_column(&self, &HW_TREE_COLUMNS[i]);
    hw_h5_close(&self.h5);
    hw_buffer_free(&self.values);
    errno = self.h5.cause;
    return self.h5.failed ? hw_output_failure(output, error) : HW_OK;
}

hw_status hw_trees_write(hw_tracker *tracker, const char *path, hw_error *error) {
    hw_output output = {0};
    hw_merger_trees trees;
    if (!path || !(hw_path_ends_in(path, ".hdf5") || hw_path_ends_in(path, ".h5")))
        return HW_FAIL(error, HW_BAD_USAGE, "merger trees are an HDF5 file; end the name in .hdf5");
    HW_TRY(hw_tracker_trees(tracker, &trees, error));
    hw_status status = hw_output_open(&output, path, error);
    if (status == HW_OK) status = hw_write_trees(&output, hw_tracker_describe(tracker), trees, error);
    return hw_outputs_close(&output, 1, status, error);
}
