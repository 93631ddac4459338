#include "io/snapshot/own/shared_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/maths.h"
#include "io/hdf5/chunks.h"

_Static_assert(sizeof(off_t) == sizeof(uint64_t), "a snapshot can be larger than 4 GiB");

static hw_status check_h5(const hw_shared_file *self, hw_error *error) {
    errno = self->h5.cause;
    return self->h5.failed ? hw_output_failure(&self->own, error) : HW_OK;
}

hw_status hw_shared_file_create(hw_shared_file *self, const hw_output *output, hw_ranks *ranks,
                                hw_error *error) {
    *self = (hw_shared_file){.ranks = ranks};
    memcpy(self->own.name, output->name, sizeof output->name);
    hw_h5_open(&self->h5, hw_output_path(output), true);
    HW_TRY(check_h5(self, error));
    char path[HW_PATH_SIZE] = "";
    if (hw_is_root(ranks) && !realpath(hw_output_path(output), path)) return hw_output_failure(output, error);
    HW_TRY(hw_ranks_broadcast(ranks, path, sizeof path, 0, error));
    self->own.file = fopen(path, "r+be");
    if (self->own.file) return HW_OK;
    if (errno != ENOENT || hw_is_root(ranks)) return hw_output_failure(output, error);
    return HW_FAIL(error, HW_IO_FAILED,
                   "%s: cannot write: rank %d does not see the file that rank 0 made; choose a folder that "
                   "all the machines share",
                   output->name, hw_rank(ranks));
}

static size_t rows_in(hw_dataset dataset, uint64_t chunk) {
    return (size_t)HW_MIN(dataset.rows - chunk * dataset.chunk_rows, dataset.chunk_rows);
}

static bool is_all_zero(const hw_chunk_values *own, uint64_t chunk) {
    const char *bytes = own->values;
    size_t size = rows_in(own->dataset, chunk) * (size_t)own->dataset.width * hw_number_size(own->type);
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

/* Such a chunk must pass through HDF5's filters, which only the root has for this file. */
static void write_zeros(hw_h5 *h5, hw_dataset dataset, uint64_t chunk) {
    void *zeros = calloc(1, hw_h5_chunk_size(dataset));
    if (zeros) {
        hw_h5_write(h5, dataset, chunk * dataset.chunk_rows, rows_in(dataset, chunk), dataset.type, zeros);
    } else {
        h5->failed = true;
        h5->cause = ENOMEM;
    }
    free(zeros);
}

/* Each offset that is not 0 asks for a chunk, and becomes that chunk's. */
static void allocate(hw_h5 *h5, uint64_t chunk, const hw_chunk_values *chunks, size_t dataset_count,
                     uint64_t *offsets) {
    for (size_t i = 0; i < dataset_count; i++) {
        hw_dataset dataset = chunks[i].dataset;
        if (offsets[i])
            offsets[i] = hw_h5_allocate_chunk(h5, dataset, chunk * dataset.chunk_rows);
        else if (dataset.id)
            write_zeros(h5, dataset, chunk);
    }
}

static hw_status write_chunk(hw_shared_file *self, const hw_chunk_values *own, uint64_t chunk,
                             uint64_t offset, hw_error *error) {
    hw_h5_pack_chunk(&self->h5, own->dataset, rows_in(own->dataset, chunk), own->type, own->values);
    HW_TRY(check_h5(self, error));
    const char *bytes = self->h5.chunk.data;
    for (size_t done = 0, size = hw_h5_chunk_size(own->dataset) + HW_H5_CHECKSUM_SIZE; done < size;) {
        errno = 0;
        ssize_t written = pwrite(fileno(self->own.file), bytes + done, size - done, (off_t)(offset + done));
        if (written > 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return hw_output_failure(&self->own, error);
    }
    return HW_OK;
}

hw_status hw_shared_file_write(hw_shared_file *self, hw_chunk_round round, const hw_chunk_values *chunks,
                               size_t dataset_count, hw_error *error) {
    HW_TRY(check_h5(self, error));
    size_t count = (size_t)round.count * dataset_count;
    HW_TRY(hw_buffer_reserve(&self->offsets, count, sizeof(uint64_t), error));
    uint64_t *offsets = memset(self->offsets.data, 0, count * sizeof *offsets);
    int turn = hw_rank(self->ranks) - hw_rank_in_turn(self->ranks, round.first_chunk);
    uint64_t *own = turn >= 0 && turn < round.count ? offsets + (size_t)turn * dataset_count : NULL,
             own_chunk = round.first_chunk + (uint64_t)turn;
    for (size_t i = 0; own && i < dataset_count; i++)
        own[i] = chunks[i].dataset.id && !is_all_zero(&chunks[i], own_chunk);
    hw_ranks_reduce(self->ranks, offsets, count, HW_SUM);
    HW_TRY(hw_ranks_status(self->ranks, error));
    for (size_t i = 0; hw_is_root(self->ranks) && i < (size_t)round.count; i++)
        allocate(&self->h5, round.first_chunk + i, chunks, dataset_count, offsets + i * dataset_count);
    HW_TRY(check_h5(self, error));
    HW_TRY(hw_ranks_broadcast(self->ranks, offsets, count * sizeof *offsets, 0, error));
    for (size_t i = 0; own && i < dataset_count; i++)
        if (own[i]) HW_TRY(write_chunk(self, &chunks[i], own_chunk, own[i], error));
    if (own) hw_output_hasten(&self->own);
    return HW_OK;
}

hw_status hw_shared_file_close(hw_shared_file *self, hw_status status, hw_error *error) {
    /* The root syncs when it closes the output. */
    if (status == HW_OK && !hw_is_root(self->ranks) && !hw_sync_file(self->own.file))
        status = hw_output_failure(&self->own, error);
    if (self->own.file && fclose(self->own.file) != 0 && status == HW_OK)
        status = hw_output_failure(&self->own, error);
    if (status == HW_OK) status = hw_ranks_wait(self->ranks, error);
    hw_h5_close(&self->h5);
    hw_buffer_free(&self->offsets);
    return status == HW_OK ? check_h5(self, error) : status;
}
