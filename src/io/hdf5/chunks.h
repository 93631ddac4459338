/* The chunks of datasets that are written here, as they lie in the file. Serial HDF5 lets only one process
 * change a file. But that one can set a chunk's space aside, and any other can then fill it. */
#ifndef HW_IO_HDF5_CHUNKS_H
#define HW_IO_HDF5_CHUNKS_H

#include "io/hdf5/h5.h"

enum { HW_H5_SKIPPED_DEFLATE = 1 /* as a chunk's filter mask */, HW_H5_CHECKSUM_SIZE = sizeof(uint32_t) };

/* The bytes of a chunk's values, which its checksum follows. */
static inline size_t hw_h5_chunk_size(hw_dataset dataset) {
    return dataset.chunk_rows * (size_t)dataset.width * dataset.value_size;
}

/* Makes h5->chunk a whole chunk that starts with those rows, and returns its checksum. The dataset's type
 * must hold every value of `type`. */
uint32_t hw_h5_pack_chunk(hw_h5 *h5, hw_dataset dataset, size_t rows, hw_number_type type,
                          const void *values);

/* Writes h5->chunk as the chunk that starts at that row. It must not be all zero. */
void hw_h5_write_chunk(hw_h5 *h5, hw_dataset dataset, uint64_t first);

/* The same, but writes nothing, and returns the offset in the file at which the caller must write it. */
uint64_t hw_h5_allocate_chunk(hw_h5 *h5, hw_dataset dataset, uint64_t first);

/* For the access list of a file in which chunks will be allocated. The library's lock must be held. */
herr_t hw_h5_allow_allocating(hid_t access);

#endif
