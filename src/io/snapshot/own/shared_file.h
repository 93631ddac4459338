/* One HDF5 file into which every rank writes chunks of its own. The root alone keeps the metadata. It
 * allocates the chunks in the order of their rows, so the bytes are the same on any count of ranks. */
#ifndef HW_IO_SNAPSHOT_OWN_SHARED_FILE_H
#define HW_IO_SNAPSHOT_OWN_SHARED_FILE_H

#include "api/internal/row_merge.h"
#include "io/hdf5/h5.h"
#include "io/output.h"

typedef struct hw_shared_file {
    hw_h5 h5; /* a stand-in, except on the root */
    hw_ranks *ranks;
    hw_output own; /* the output, opened again for this rank's chunks */
    hw_buffer offsets;
} hw_shared_file;

/* A dataset, which may be absent, and this rank's chunk of it. */
typedef struct hw_chunk_values {
    hw_dataset dataset;
    hw_number_type type;
    const void *values;
} hw_chunk_values;

/* Chunks that follow one another, each on the rank whose turn it is, as a round of hw_row_merge leaves them.
 */
typedef struct hw_chunk_round {
    uint64_t first_chunk;
    int count;
} hw_chunk_round;

/* All three are collective. Closing is needed even if creating fails. */
hw_status hw_shared_file_create(hw_shared_file *self, const hw_output *output, hw_ranks *ranks,
                                hw_error *error);

hw_status hw_shared_file_write(hw_shared_file *self, hw_chunk_round round, const hw_chunk_values *chunks,
                               size_t dataset_count, hw_error *error);

/* If it succeeds, the other ranks' chunks are on the disk, and the root may close the output. */
hw_status hw_shared_file_close(hw_shared_file *self, hw_status status, hw_error *error);

#endif
