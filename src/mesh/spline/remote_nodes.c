#include "mesh/spline/remote_nodes.h"

#include "particles/space.h"

bool hw_block_is_local(const hw_real_mesh *mesh, hw_node_block block) {
    const hw_pencils *pencils = hw_real_mesh_pencils(mesh);
    for (int axis = 1; axis < 3; axis++)
        if (pencils->count[axis] < pencils->size[axis] &&
            !(hw_pencil_has(pencils, axis, block.corner[axis]) &&
              hw_pencil_has(pencils, axis, block.corner[axis] + block.size[axis] - 1)))
            return false;
    return true;
}

static hw_status append(hw_remote_nodes *self, hw_block_piece piece, hw_node_block request, int32_t owner,
                        hw_error *error) {
    size_t at = self->count;
    HW_TRY(hw_buffer_grow(&self->pieces, at + 1, at, sizeof piece, error));
    HW_TRY(hw_buffer_grow(&self->requests, at + 1, at, sizeof request, error));
    HW_TRY(hw_buffer_grow(&self->owners, at + 1, at, sizeof owner, error));
    memcpy(piece.size, request.size, sizeof piece.size);
    ((hw_block_piece *)self->pieces.data)[at] = piece;
    ((hw_node_block *)self->requests.data)[at] = request;
    ((int32_t *)self->owners.data)[self->count++] = owner;
    return HW_OK;
}

/* Along one axis, sets `part` to run from that far into the block to the end of the block or of a pencil.
 * Returns the pencil's place in the grid. */
static int cut(const hw_pencils *pencils, hw_node_block block, int axis, int within, hw_node_block *part) {
    part->corner[axis] = hw_wrap_cell(block.corner[axis] + within, pencils->size[axis]);
    int place = hw_pencil_place(pencils, axis, part->corner[axis]);
    part->size[axis] =
        HW_MIN(block.size[axis] - within, hw_pencil_start(pencils, axis, place + 1) - part->corner[axis]);
    return place;
}

hw_status hw_remote_nodes_list(hw_remote_nodes *self, const hw_real_mesh *mesh, hw_node_block block,
                               size_t tag, hw_error *error) {
    const hw_pencils *pencils = hw_real_mesh_pencils(mesh);
    hw_node_block part = {{hw_wrap_cell(block.corner[0], mesh->size[0])}, {block.size[0]}};
    int place[3] = {0};
    for (int z = 0; z < block.size[2]; z += part.size[2]) {
        place[2] = cut(pencils, block, 2, z, &part);
        for (int y = 0; y < block.size[1]; y += part.size[1]) {
            place[1] = cut(pencils, block, 1, y, &part);
            int owner = hw_pencil_rank(pencils, place);
            if (owner != hw_rank(pencils->ranks))
                HW_TRY(append(self, (hw_block_piece){{0, y, z}, .tag = tag}, part, owner, error));
        }
    }
    return HW_OK;
}

static size_t nodes_in(const int size[3]) {
    return (size_t)size[0] * (size_t)size[1] * (size_t)size[2];
}

hw_status hw_remote_nodes_request(hw_remote_nodes *self, const hw_real_mesh *mesh, hw_error *error) {
    hw_ranks *ranks = hw_real_mesh_pencils(mesh)->ranks;
    size_t rank_count = (size_t)hw_rank_count(ranks);
    const int32_t *owners = self->owners.data;
    HW_TRY(hw_route_send(&self->route, ranks, self->requests.data, owners, self->count, sizeof(hw_node_block),
                         error));
    HW_TRY(hw_buffer_reserve(&self->counts, rank_count, 3 * sizeof(uint64_t), error));
    uint64_t *asked = memset(self->counts.data, 0, 3 * rank_count * sizeof *asked),
             *served = asked + rank_count, *next = served + rank_count, all_asked = 0, all_served = 0;
    hw_block_piece *pieces = self->pieces.data;
    for (size_t i = 0; i < self->count; i++) asked[owners[i]] += nodes_in(pieces[i].size);
    const hw_node_block *request = self->route.received.items;
    for (size_t rank = 0; rank < rank_count; rank++) {
        for (uint64_t i = 0; i < self->route.received.from_each[rank]; i++, request++)
            served[rank] += nodes_in(request->size);
        next[rank] = all_asked;
        all_asked += asked[rank];
        all_served += served[rank];
    }
    for (size_t i = 0; i < self->count; i++) {
        pieces[i].offset = (size_t)next[owners[i]];
        next[owners[i]] += nodes_in(pieces[i].size);
    }
    HW_TRY(hw_buffer_reserve(&self->values, all_asked, sizeof(float), error));
    return hw_buffer_reserve(&self->served, all_served, sizeof(float), error);
}

/* Each task takes a band of one plane through all the requests in order, since those may overlap. */
typedef struct serving {
    const hw_remote_nodes *self;
    const hw_real_mesh *mesh;
    bool adding;
    size_t bands;
} serving;

static void serve_row(const serving *job, const hw_node_block *request, float *restrict row,
                      float *restrict values) {
    for (int left = request->size[0], x = request->corner[0]; left > 0; x = 0) {
        int run = HW_MIN(left, job->mesh->size[0] - x);
        if (job->adding)
            for (int i = 0; i < run; i++) row[x + i] += values[i];
        else
            memcpy(values, row + x, (size_t)run * sizeof *values);
        values += run;
        left -= run;
    }
}

static void serve_band(void *context, size_t task, int worker) {
    (void)worker;
    const serving *job = context;
    const hw_pencils *pencils = hw_real_mesh_pencils(job->mesh);
    size_t band = task % job->bands, rows = (size_t)pencils->count[1];
    int z = pencils->first[2] + (int)(task / job->bands);
    int first = pencils->first[1] + (int)hw_part_start(rows, band, job->bands),
        end = pencils->first[1] + (int)hw_part_start(rows, band + 1, job->bands);
    const hw_node_block *request = job->self->route.received.items;
    float *values = job->self->served.data;
    for (size_t i = 0; i < job->self->route.received.count; i++, values += nodes_in(request++->size)) {
        const int *corner = request->corner, *size = request->size;
        if (z < corner[2] || z >= corner[2] + size[2]) continue;
        for (int y = HW_MAX(first, corner[1]); y < HW_MIN(end, corner[1] + size[1]); y++)
            serve_row(job, request, hw_real_mesh_row(job->mesh, y, z),
                      values + (size_t)((z - corner[2]) * size[1] + y - corner[1]) * (size_t)size[0]);
    }
}

static void serve(const hw_remote_nodes *self, const hw_real_mesh *mesh, bool adding) {
    if (self->route.received.count == 0) return;
    hw_workers *workers = mesh->rows.workers;
    size_t planes = (size_t)hw_real_mesh_pencils(mesh)->count[2];
    serving job = {self, mesh, adding, hw_divide_up((size_t)hw_workers_count(workers), planes)};
    hw_parallel_for(workers, planes * job.bands, serve_band, &job);
}

hw_status hw_remote_nodes_fetch(hw_remote_nodes *self, const hw_real_mesh *mesh, hw_error *error) {
    hw_ranks *ranks = hw_real_mesh_pencils(mesh)->ranks;
    const uint64_t *asked = self->counts.data, *served = asked + hw_rank_count(ranks);
    serve(self, mesh, false);
    return hw_ranks_swap(ranks, self->served.data, served, self->values.data, asked, sizeof(float), error);
}

hw_status hw_remote_nodes_add(hw_remote_nodes *self, const hw_real_mesh *mesh, hw_error *error) {
    hw_ranks *ranks = hw_real_mesh_pencils(mesh)->ranks;
    const uint64_t *asked = self->counts.data, *served = asked + hw_rank_count(ranks);
    HW_TRY(hw_ranks_swap(ranks, self->values.data, asked, self->served.data, served, sizeof(float), error));
    serve(self, mesh, true);
    return HW_OK;
}

void hw_remote_nodes_free(hw_remote_nodes *self) {
    hw_buffer *buffers[] = {&self->pieces, &self->values, &self->requests,
                            &self->owners, &self->counts, &self->served};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
    hw_route_free(&self->route);
}
