#include "solver/fmm/ghosts.h"

#include "base/sort.h"
#include "solver/fmm/neighbour_tiles.h"

/* One tile's tree, pruned for one rank. As a message it is this, and then its cells, their multipoles, and
 * each of its particles' arrays. Links are within the parcel. Everything is in 32-bit words. */
typedef struct parcel {
    uint32_t tile, rank;
    uint32_t cells, particles;
    uint64_t start;                      /* among the words that are sent, or received */
    uint32_t first_cell, first_particle; /* where the receiver puts them */
} parcel;

enum {
    HEADER_WORDS = sizeof(parcel) / 4,
    CELL_WORDS = (sizeof(hw_cell) + sizeof(hw_multipole)) / 4,
    MOST_ARRAYS = 8
};

typedef struct shipping {
    hw_ghost_exchange *exchange;
    hw_cell_tree *forest;
    const hw_domains *domains;
    parcel *parcels;
    size_t count;
    uint32_t *words; /* NULL while the parcels are only measured */
    size_t array_count;
} shipping;

static uint32_t *array_of(const hw_sorted *sorted, size_t number) {
    void *const arrays[MOST_ARRAYS] = {sorted->axes[0],   sorted->axes[1], sorted->axes[2], sorted->mass,
                                       sorted->softening, sorted->fine[0], sorted->fine[1], sorted->fine[2]};
    return arrays[number];
}

static uint64_t words_of(const shipping *self, const parcel *one) {
    return HEADER_WORDS + (uint64_t)one->cells * CELL_WORDS + (uint64_t)one->particles * self->array_count;
}

typedef struct contents {
    hw_cell *cells;
    hw_multipole *multipoles;
    uint32_t *arrays;
} contents;

static contents contents_of(const shipping *self, const parcel *one) {
    hw_cell *cells = (hw_cell *)(self->words + one->start + HEADER_WORDS);
    hw_multipole *multipoles = (hw_multipole *)(cells + one->cells);
    return (contents){cells, multipoles, (uint32_t *)(multipoles + one->cells)};
}

typedef struct pruning {
    const shipping *shipping;
    const parcel *whole;
    contents to;
    hw_bounds tiles[HW_MOST_NEIGHBOUR_TILES]; /* the receiver's, next to this one */
    size_t tile_count;
    uint32_t cells, particles; /* so far */
} pruning;

static hw_bounds bounds_of_tile(const hw_tree *tree, uint32_t tile) {
    hw_tiling tiling = tree->sorted.keys.tiling;
    hw_point low, high;
    int at[3];
    hw_tile_coordinates(tiling, tile, at);
    for (int axis = 0; axis < 3; axis++) {
        low.at[axis] = (uint32_t)((uint64_t)at[axis] << (32 - tiling.bits[axis]));
        high.at[axis] = low.at[axis] + (UINT32_MAX >> tiling.bits[axis]);
    }
    return hw_bounds_between(low, high, tree->step);
}

static bool is_in_range(const pruning *self, uint32_t node) {
    const hw_tree *tree = &self->shipping->forest->tree;
    hw_bounds bounds = ((const hw_tree_node *)tree->nodes.data)[node].bounds;
    for (size_t i = 0; i < self->tile_count; i++)
        if (hw_bounds_gap2(bounds, self->tiles[i], tree->step, 1) < HW_WIDE_CUTOFF) return true;
    return false;
}

/* A cell that is out of range goes too, since the walk looks at it, but nothing below it does. */
static void prune(pruning *self, uint32_t node, uint32_t slot) {
    const hw_cell_tree *forest = self->shipping->forest;
    const hw_cell *cell = (const hw_cell *)forest->cells.data + node;
    bool in_range = is_in_range(self, node);
    uint32_t link = cell->count ? self->particles : self->cells;
    if (self->to.cells) {
        self->to.cells[slot] = *cell;
        self->to.cells[slot].link = link;
        self->to.multipoles[slot] =
            cell->size < INFINITY ? *hw_multipole_of(forest, node) : (hw_multipole){0};
    }
    if (!in_range) return;
    if (cell->count == 0) {
        self->cells += 2;
        for (uint32_t child = 0; child < 2; child++) prune(self, cell->link + child, link + child);
        return;
    }
    self->particles += cell->count;
    for (size_t array = 0; self->to.cells && array < self->shipping->array_count; array++)
        memcpy(self->to.arrays + array * self->whole->particles + link,
               array_of(&forest->tree.sorted, array) + cell->link, cell->count * sizeof(uint32_t));
}

static void measure_or_pack(void *context, size_t task, int worker) {
    (void)worker;
    const shipping *self = context;
    const hw_tree *tree = &self->forest->tree;
    parcel *own = &self->parcels[task];
    pruning job;
    job.shipping = self;
    job.whole = own;
    job.to = self->words ? contents_of(self, own) : (contents){0};
    job.tile_count = job.particles = 0;
    job.cells = 1;
    uint32_t neighbours[HW_MOST_NEIGHBOUR_TILES];
    for (size_t i = 0, count = hw_neighbour_tiles(tree, own->tile, neighbours); i < count; i++)
        if (hw_tile_owner(self->domains, neighbours[i]) == (int)own->rank)
            job.tiles[job.tile_count++] = bounds_of_tile(tree, neighbours[i]);
    prune(&job, own->tile - tree->sorted.own.first, 0);
    own->cells = job.cells;
    own->particles = job.particles;
    if (self->words) memcpy(self->words + own->start, own, sizeof *own);
}

/* Lists a parcel for each tile that holds particles and each other rank next to it, by rank and then tile. */
static hw_status address_parcels(shipping *self, hw_error *error) {
    const hw_tree *tree = &self->forest->tree;
    hw_tile_range own = tree->sorted.own;
    hw_buffer *order = &self->exchange->order;
    for (uint32_t tile = own.first; tile < own.end; tile++) {
        if (((const hw_tree_node *)tree->nodes.data)[tile - own.first].count == 0) continue;
        HW_TRY(hw_buffer_grow(order, 2 * (self->count + HW_MOST_NEIGHBOUR_TILES), self->count,
                              sizeof(hw_keyed), error));
        hw_keyed *pairs = order->data;
        uint32_t neighbours[HW_MOST_NEIGHBOUR_TILES];
        for (size_t i = 0, first = self->count, count = hw_neighbour_tiles(tree, tile, neighbours); i < count;
             i++) {
            if (neighbours[i] >= own.first && neighbours[i] < own.end) continue;
            pairs[self->count] = (hw_keyed){(uint64_t)hw_tile_owner(self->domains, neighbours[i]), tile};
            size_t same = first;
            while (pairs[same].key != pairs[self->count].key) same++;
            self->count += same == self->count;
        }
    }
    hw_keyed *pairs = order->data;
    hw_sort_keyed(pairs, self->count);
    HW_TRY(hw_buffer_reserve(&self->exchange->parcels, self->count, sizeof(parcel), error));
    self->parcels = self->exchange->parcels.data;
    for (size_t i = 0; i < self->count; i++)
        self->parcels[i] = (parcel){pairs[i].value, .rank = (uint32_t)pairs[i].key};
    return HW_OK;
}

static hw_status send_parcels(shipping *self, hw_compute compute, hw_error *error) {
    hw_ghost_exchange *exchange = self->exchange;
    size_t rank_count = (size_t)hw_rank_count(compute.ranks);
    HW_TRY(address_parcels(self, error));
    hw_parallel_for(compute.workers, self->count, measure_or_pack, self);
    HW_TRY(hw_buffer_reserve(&exchange->counts, rank_count, sizeof(uint64_t), error));
    uint64_t *to_each = memset(exchange->counts.data, 0, rank_count * sizeof *to_each), words = 0;
    for (parcel *one = self->parcels; one < self->parcels + self->count; one++) {
        one->start = words;
        words += words_of(self, one);
        to_each[one->rank] += words_of(self, one);
    }
    HW_TRY(hw_buffer_reserve(&exchange->sent, words, sizeof(uint32_t), error));
    self->words = exchange->sent.data;
    hw_parallel_for(compute.workers, self->count, measure_or_pack, self);
    return hw_ranks_exchange(compute.ranks, self->words, to_each, sizeof(uint32_t), &exchange->received,
                             error);
}

static void unpack(void *context, size_t task, int worker) {
    (void)worker;
    const shipping *self = context;
    hw_cell_tree *forest = self->forest;
    const parcel *one = &self->parcels[task];
    contents from = contents_of(self, one);
    hw_cell *cells = (hw_cell *)forest->cells.data + one->first_cell;
    size_t first_multipole = forest->multipole_count + (one->first_cell - forest->tree.node_count);
    for (uint32_t i = 0; i < one->cells; i++) {
        ((uint32_t *)forest->multipole_places.data)[one->first_cell + i] = (uint32_t)first_multipole + i;
        cells[i] = from.cells[i];
        cells[i].link += cells[i].count ? one->first_particle : one->first_cell;
    }
    memcpy((hw_multipole *)forest->multipoles.data + first_multipole, from.multipoles,
           one->cells * sizeof(hw_multipole));
    for (size_t array = 0; array < self->array_count; array++)
        memcpy(array_of(&forest->tree.sorted, array) + one->first_particle,
               from.arrays + array * one->particles, one->particles * sizeof(uint32_t));
    ((hw_ghost_root *)forest->ghost_roots.data)[task] = (hw_ghost_root){one->tile, one->first_cell};
}

static hw_status receive_parcels(shipping *self, hw_workers *workers, hw_error *error) {
    hw_cell_tree *forest = self->forest;
    hw_tree *tree = &forest->tree;
    size_t cells = tree->node_count, particles = tree->sorted.count;
    self->words = self->exchange->received.items;
    self->count = 0;
    for (uint64_t start = 0; start < self->exchange->received.count; self->count++) {
        HW_TRY(hw_buffer_grow(&self->exchange->parcels, self->count + 1, self->count, sizeof(parcel), error));
        self->parcels = self->exchange->parcels.data;
        parcel *one = memcpy(&self->parcels[self->count], self->words + start, sizeof *one);
        *one = (parcel){one->tile, one->rank,       one->cells,         one->particles,
                        start,     (uint32_t)cells, (uint32_t)particles};
        cells += one->cells;
        particles += one->particles;
        start += words_of(self, one);
    }
    if (particles > UINT32_MAX)
        return HW_FAIL(error, HW_NO_MEMORY, "one rank has over 2^32 particles within its reach");
    HW_TRY(hw_buffer_grow(&forest->cells, cells, tree->node_count, sizeof(hw_cell), error));
    HW_TRY(hw_buffer_grow(&forest->multipole_places, cells, tree->node_count, sizeof(uint32_t), error));
    HW_TRY(hw_buffer_grow(&forest->multipoles, cells, forest->multipole_count, sizeof(hw_multipole), error));
    HW_TRY(hw_buffer_reserve(&forest->ghost_roots, self->count, sizeof(hw_ghost_root), error));
    HW_TRY(hw_sorted_reserve_ghosts(&tree->sorted, particles - tree->sorted.count, error));
    hw_parallel_for(workers, self->count, unpack, self);
    forest->ghost_root_count = self->count;
    return HW_OK;
}

hw_status hw_ghosts_fetch(hw_ghost_exchange *exchange, hw_cell_tree *forest, const hw_domains *domains,
                          hw_compute compute, hw_error *error) {
    if (!compute.ranks) return HW_OK;
    shipping self = {exchange, forest, domains,
                     .array_count = MOST_ARRAYS - (forest->tree.sorted.fine[0] ? 0 : 3)};
    HW_TRY(send_parcels(&self, compute, error));
    hw_buffer_discard(&exchange->sent);
    HW_TRY(receive_parcels(&self, compute.workers, error));
    hw_buffer_discard(&exchange->received.buffer);
    return HW_OK;
}

void hw_ghost_exchange_free(hw_ghost_exchange *exchange) {
    hw_buffer *buffers[] = {&exchange->parcels, &exchange->order, &exchange->counts, &exchange->sent};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
    hw_received_free(&exchange->received);
}
