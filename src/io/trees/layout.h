/* The datasets of trees.hdf5, which has the layout of GADGET-4's merger trees (Springel et al. 2021). */
#ifndef HW_IO_TREES_LAYOUT_H
#define HW_IO_TREES_LAYOUT_H

#include "base/number_types.h"
#include "halowell/jobs.h"

#define HW_TREE_HALOS "TreeHalos"
#define HW_TREE_TABLE "TreeTable"
#define HW_TREE_TIMES "TreeTimes"
#define HW_TREE_PARAMETERS "Parameters"

/* A row of /TreeHalos: a node, and what the layout repeats for its readers' convenience. */
typedef struct hw_tree_row {
    hw_merger_node node;
    int32_t tree, index;
    int32_t first_progenitor, progenitor, first_descendant, next_descendant;
} hw_tree_row;

typedef struct hw_tree_column {
    const char *name;
    hw_number_type stored_type, type; /* in the file, and in a row */
    size_t offset, width;
    int length, mass, velocity; /* the powers in its unit */
} hw_tree_column;

/* Those of the node come first. */
extern const hw_tree_column HW_TREE_COLUMNS[];
extern const size_t HW_TREE_COLUMN_COUNT;

/* The attributes that hold the sizes of the units of length, mass and velocity. */
extern const char *const HW_TREE_UNIT_NAMES[3];

/* A value on its way between a row and the file. HDF5 converts it to and from the stored type. */
typedef union hw_tree_value {
    double real;
    int64_t whole;
} hw_tree_value;

static inline hw_number_type hw_tree_value_type(const hw_tree_column *column) {
    if (column->type == HW_FLOAT32 || column->type == HW_FLOAT64) return HW_FLOAT64;
    return column->type == HW_UINT64 ? HW_UINT64 : HW_INT64;
}

#endif
