/* Writing a tracker's merger trees as trees.hdf5. */
#ifndef HW_IO_TREES_WRITER_H
#define HW_IO_TREES_WRITER_H

#include "io/output.h"

/* The trees are the tracker's own. */
hw_status hw_write_trees(hw_output *output, hw_tracker_info info, hw_merger_trees trees, hw_error *error);

#endif
