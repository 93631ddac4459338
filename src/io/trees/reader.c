/* Reading trees.hdf5. Every link is checked, so that a caller can follow them without checks of its own. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/maths.h"
#include "io/output.h"
#include "io/snapshot/own/records.h"
#include "io/text/units.h"
#include "io/trees/layout.h"

typedef struct stored_trees {
    hw_stored_trees shown; /* first, so that the caller's pointer is this one's too */
    hw_buffer moments, trees, nodes;
} stored_trees;

typedef struct reader {
    hw_h5 h5;
    stored_trees *stored;
    hw_buffer values; /* of the dataset that was read last */
} reader;

static const size_t ANY_ROWS = SIZE_MAX;

/* Reads a whole dataset into self->values. It must have *rows rows, unless that is ANY_ROWS. */
static hw_status read_dataset(reader *self, const char *group, const char *name, hw_number_type type,
                              size_t width, size_t *rows, hw_error *error) {
    hw_dataset dataset = hw_h5_dataset(&self->h5, group, name);
    if (dataset.id <= 0)
        return HW_FAIL(error, HW_BAD_INPUT, "it has no %s/%s, so it is not merger trees that Halowell wrote",
                       group, name);
    if (*rows == ANY_ROWS) *rows = (size_t)HW_MIN(dataset.rows, INT32_MAX);
    if (dataset.rows != *rows || dataset.width != width)
        return HW_FAIL(error, HW_BAD_INPUT, "it is damaged: %s/%s is not %zu x %zu", group, name, *rows,
                       width);
    hw_status status = hw_h5_check_stored(&self->h5, dataset, error);
    if (status == HW_OK)
        status = hw_buffer_reserve(&self->values, *rows * width, sizeof(hw_tree_value), error);
    if (status == HW_OK) status = hw_own_read_rows(&self->h5, dataset, 0, *rows, type, &self->values, error);
    return hw_error_at(error, status, "%s/%s", group, name);
}

static void read_parameters(const hw_h5 *h5, hw_tracker_info *info) {
    double units[3];
    for (int i = 0; i < 3; i++) units[i] = hw_h5_number(h5, HW_TREE_PARAMETERS, HW_TREE_UNIT_NAMES[i], 0);
    hw_h5_get(h5, HW_TREE_PARAMETERS, "BoxSides", HW_FLOAT64, info->size, 3);
    info->expanding = hw_h5_number(h5, HW_TREE_PARAMETERS, "ComovingIntegrationOn", 0) != 0;
    double hubble = hw_h5_number(h5, HW_TREE_PARAMETERS, "HubbleParam", 1);
    /* Without expansion, an h of 1 stands for none. */
    if (!info->expanding && hubble == 1) hubble = 0;
    info->units = (hw_units){units[0], units[1], units[2], units[0] > 0 ? hubble : 0};
    info->cosmology = (hw_cosmology){.omega_matter = hw_h5_number(h5, HW_TREE_PARAMETERS, "Omega0", 0),
                                     .omega_lambda = hw_h5_number(h5, HW_TREE_PARAMETERS, "OmegaLambda", 0),
                                     .hubble = hubble};
}

static hw_status read_moments(reader *self, hw_error *error) {
    hw_tracker_info *info = &self->stored->shown.info;
    info->moment_count = ANY_ROWS;
    HW_TRY(read_dataset(self, HW_TREE_TIMES, "Time", HW_FLOAT64, 1, &info->moment_count, error));
    HW_TRY(hw_buffer_reserve(&self->stored->moments, info->moment_count, sizeof(hw_moment), error));
    hw_moment *moments = self->stored->moments.data;
    const double *times = self->values.data;
    for (size_t i = 0; i < info->moment_count; i++)
        moments[i] = info->expanding ? (hw_moment){.a = times[i]} : (hw_moment){.a = 1, .time = times[i]};
    info->moments = moments;
    return HW_OK;
}

static void store_value(hw_merger_node *node, const hw_tree_column *column, size_t part,
                        hw_tree_value value) {
    void *field = (char *)node + column->offset;
    switch (column->type) {
    case HW_FLOAT64: ((double *)field)[part] = value.real; break;
    case HW_FLOAT32: ((float *)field)[part] = (float)value.real; break;
    case HW_UINT64: *(int64_t *)field = value.whole; break;
    default: *(int32_t *)field = (int32_t)value.whole;
    }
}

static hw_status read_nodes(reader *self, hw_error *error) {
    hw_merger_trees *trees = &self->stored->shown.trees;
    trees->node_count = ANY_ROWS;
    for (const hw_tree_column *column = HW_TREE_COLUMNS; column->offset < sizeof(hw_merger_node); column++) {
        HW_TRY(read_dataset(self, HW_TREE_HALOS, column->name, hw_tree_value_type(column), column->width,
                            &trees->node_count, error));
        if (column == HW_TREE_COLUMNS)
            HW_TRY(hw_buffer_reserve(&self->stored->nodes, trees->node_count, sizeof(hw_merger_node), error));
        hw_merger_node *nodes = self->stored->nodes.data;
        const hw_tree_value *value = self->values.data;
        for (size_t i = 0; i < trees->node_count; i++)
            for (size_t part = 0; part < column->width; part++)
                store_value(&nodes[i], column, part, *value++);
        trees->nodes = nodes;
    }
    return HW_OK;
}

static hw_status read_table(reader *self, hw_error *error) {
    hw_merger_trees *trees = &self->stored->shown.trees;
    trees->tree_count = ANY_ROWS;
    HW_TRY(read_dataset(self, HW_TREE_TABLE, "Length", HW_UINT64, 1, &trees->tree_count, error));
    HW_TRY(hw_buffer_reserve(&self->stored->trees, trees->tree_count, sizeof(hw_merger_tree), error));
    hw_merger_tree *table = self->stored->trees.data;
    const uint64_t *lengths = self->values.data;
    uint64_t first = 0;
    for (size_t i = 0; i < trees->tree_count; first += table[i++].count)
        table[i] = (hw_merger_tree){first, HW_MIN(lengths[i], trees->node_count + 1)};
    trees->trees = table;
    return first == trees->node_count
               ? HW_OK
               : HW_FAIL(error, HW_BAD_INPUT,
                         "it is damaged: its trees' lengths do not add up to its subhalos");
}

/* Whether a link is to nobody, or to a node of the tree at that moment. */
static bool leads_to(const hw_merger_node *tree, uint64_t count, int32_t link, int32_t moment) {
    return link == HW_NOBODY || (link >= 0 && (uint64_t)link < count && tree[link].moment == moment);
}

static bool is_sound(const hw_merger_node *tree, uint64_t count, const hw_merger_node *node, size_t moments) {
    return node->moment >= 0 && (size_t)node->moment < moments && node->track >= 0 &&
           leads_to(tree, count, node->descendant, node->moment + 1) &&
           leads_to(tree, count, node->main_progenitor, node->moment - 1) &&
           leads_to(tree, count, node->next_progenitor, node->moment) &&
           leads_to(tree, count, node->central, node->moment) &&
           leads_to(tree, count, node->next_in_halo, node->moment);
}

static hw_status check_and_count(stored_trees *stored, hw_error *error) {
    hw_tracker_info *info = &stored->shown.info;
    const hw_merger_trees *trees = &stored->shown.trees;
    for (size_t number = 0; number < trees->tree_count; number++) {
        const hw_merger_node *tree = trees->nodes + trees->trees[number].first;
        uint64_t count = trees->trees[number].count;
        for (const hw_merger_node *node = tree; node < tree + count; node++) {
            if (!is_sound(tree, count, node, info->moment_count))
                return HW_FAIL(error, HW_BAD_INPUT, "it is damaged: tree %zu has an impossible link", number);
            ((hw_moment *)stored->moments.data)[node->moment].subhalos++;
            info->tracks = HW_MAX(info->tracks, (uint64_t)node->track + 1);
        }
    }
    info->nodes = trees->node_count;
    return HW_OK;
}

static hw_status read_file(reader *self, const char *path, hw_error *error) {
    if (!hw_h5_is_hdf5(path))
        return HW_FAIL(error, HW_BAD_INPUT, "it is not an HDF5 file, so it holds no merger trees");
    HW_TRY(hw_h5_open_to_read(&self->h5, path, error));
    HW_TRY(hw_h5_check_metadata(&self->h5, error));
    read_parameters(&self->h5, &self->stored->shown.info);
    HW_TRY(read_moments(self, error));
    HW_TRY(read_nodes(self, error));
    HW_TRY(read_table(self, error));
    return check_and_count(self->stored, error);
}

hw_status hw_trees_read(const char *path, hw_stored_trees **trees, hw_error *error) {
    *trees = NULL;
    if (!path) return HW_FAIL(error, HW_BAD_USAGE, "give a file of merger trees to read");
    if (access(path, R_OK) != 0) return hw_file_failure(path, "read", error);
    reader self = {.stored = calloc(1, sizeof *self.stored)};
    if (!self.stored) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    hw_status status = hw_error_at(error, read_file(&self, path, error), "%s", path);
    hw_h5_close(&self.h5);
    hw_buffer_free(&self.values);
    if (status == HW_OK)
        *trees = &self.stored->shown;
    else
        hw_trees_destroy(&self.stored->shown);
    return status;
}

void hw_trees_destroy(hw_stored_trees *trees) {
    stored_trees *stored = (stored_trees *)trees;
    if (!stored) return;
    hw_buffer_free(&stored->moments);
    hw_buffer_free(&stored->trees);
    hw_buffer_free(&stored->nodes);
    free(stored);
}

hw_tree_units hw_trees_units(const hw_tracker_info *info) {
    double hubble = info->cosmology.hubble;
    hw_tree_units units = {.length = hw_units_product(info->units, hubble, 1, 0, 0),
                           .mass = hw_units_product(info->units, hubble, 0, 1, 0),
                           .velocity = hw_units_product(info->units, hubble, 0, 0, 1),
                           .angular_momentum = hw_units_product(info->units, hubble, 1, 0, 1)};
    hw_units_name(&(hw_world_def){.physical = true, .units = info->units}, units.names);
    return units;
}
