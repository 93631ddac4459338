#include "particles/domains/domains.h"

#include "base/maths.h"

/* Every rank holds the first histogram whole, so its bins are runs of tiles where there are very many. */
enum { MOST_BINS = 1 << 18 };

/* A tile weighs at least this times its share of the particles. */
static const double LEAST_PER_PARTICLE = 0.8;

/* Weights are whole numbers that add up to about this, so that every rank agrees on their sums. */
static const double WHOLE_WEIGHT = 0x1p40;

static hw_status lay_out(hw_domains *domains, hw_tiling tiling, int count, hw_error *error) {
    HW_TRY(hw_buffer_reserve(&domains->buffer, (uint64_t)count + 1 + hw_tile_key_count(tiling),
                             sizeof(uint64_t), error));
    domains->count = count;
    domains->starts = domains->buffer.data;
    domains->keys = hw_tile_keys_make(tiling, (uint32_t *)(domains->starts + count + 1));
    return HW_OK;
}

/* Goes along a part of the curve, and sets the boundaries that fall in it. The others are left 0. */
typedef struct cutter {
    hw_domains *domains;
    uint64_t total, so_far;
    int next;
} cutter;

static cutter begin_cutting(hw_domains *domains, uint64_t total, uint64_t before) {
    cutter self = {domains, total, before, 1};
    memset(domains->starts, 0, (size_t)domains->count * sizeof *domains->starts);
    while (self.next < domains->count && hw_block_start(total, self.next, domains->count) < before)
        self.next++;
    return self;
}

/* A boundary that falls within these tiles goes to their nearer end. */
static void pass_tiles(cutter *self, hw_tile_range tiles, uint64_t weight) {
    for (; self->next < self->domains->count; self->next++) {
        uint64_t into = hw_block_start(self->total, self->next, self->domains->count) - self->so_far;
        if (into >= weight) break;
        self->domains->starts[self->next] = 2 * into < weight ? tiles.first : tiles.end;
    }
    self->so_far += weight;
}

static hw_status end_cutting(hw_domains *domains, hw_ranks *ranks, hw_error *error) {
    uint64_t *starts = domains->starts;
    starts[domains->count] = hw_tile_count(domains->keys.tiling);
    for (int rank = 1; rank < domains->count; rank++) starts[rank] = HW_MAX(starts[rank], starts[rank - 1]);
    domains->own = (hw_tile_range){(uint32_t)starts[hw_rank(ranks)], (uint32_t)starts[hw_rank(ranks) + 1]};
    return hw_ranks_status(ranks, error);
}

hw_status hw_domains_by_count(hw_domains *domains, const hw_particle_set *particles, hw_tiling tiling,
                              hw_error *error) {
    hw_ranks *ranks = particles->ranks;
    HW_TRY(lay_out(domains, tiling, hw_rank_count(ranks), error));
    uint32_t bins = ranks ? HW_MIN(hw_tile_count(tiling), (uint32_t)MOST_BINS) : 1,
             width = hw_tile_count(tiling) / bins;
    uint64_t alone = 0, *counts = ranks ? hw_allocate_zeroed(bins * sizeof *counts) : &alone, total = 0;
    if (!counts) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    HW_FOR_KINDS(kind, ranks ? HW_ALL_KINDS : 0) {
        for (size_t slot = 0; slot < particles->of[kind].count; slot++)
            counts[hw_tile_of(&domains->keys, hw_arrays_point(&particles->of[kind], slot)) / width]++;
    }
    hw_ranks_reduce(ranks, counts, bins, HW_SUM);
    for (uint32_t bin = 0; bin < bins; bin++) total += counts[bin];
    cutter along = begin_cutting(domains, total, 0);
    for (uint32_t bin = 0; bin < bins; bin++)
        pass_tiles(&along, (hw_tile_range){bin * width, (bin + 1) * width}, counts[bin]);
    if (ranks) hw_free(counts);
    return end_cutting(domains, ranks, error);
}

static uint64_t weight_of(hw_tile_load load, const uint64_t totals[2]) {
    return (uint64_t)(WHOLE_WEIGHT *
                      fmax((double)load.work / (double)HW_MAX(totals[0], 1),
                           LEAST_PER_PARTICLE * (double)load.particles / (double)HW_MAX(totals[1], 1)));
}

hw_status hw_domains_balance(hw_domains *domains, hw_ranks *ranks, const hw_tile_load *loads,
                             hw_error *error) {
    hw_tile_range own = domains->own;
    uint64_t totals[2] = {0}, weight = 0;
    for (uint32_t i = 0; i < own.end - own.first; i++) {
        totals[0] += loads[i].work;
        totals[1] += loads[i].particles;
    }
    hw_ranks_reduce(ranks, totals, 2, HW_SUM);
    if (totals[1] == 0) return hw_ranks_status(ranks, error);
    for (uint32_t i = 0; i < own.end - own.first; i++) weight += weight_of(loads[i], totals);
    uint64_t before = hw_ranks_total_before(ranks, weight);
    cutter along = begin_cutting(domains, hw_ranks_total(ranks, weight), before);
    for (uint32_t tile = own.first; tile < own.end; tile++)
        pass_tiles(&along, (hw_tile_range){tile, tile + 1}, weight_of(loads[tile - own.first], totals));
    hw_ranks_reduce(ranks, domains->starts, (size_t)domains->count, HW_MAXIMUM);
    return end_cutting(domains, ranks, error);
}

hw_status hw_domains_copy(hw_domains *to, const hw_domains *from, hw_error *error) {
    HW_TRY(lay_out(to, from->keys.tiling, from->count, error));
    memcpy(to->starts, from->starts, ((size_t)from->count + 1) * sizeof *to->starts);
    to->own = from->own;
    return HW_OK;
}

int hw_tile_owner(const hw_domains *domains, uint32_t tile) {
    int owner = 0;
    for (int count = domains->count; count > 1; count -= count / 2)
        owner += domains->starts[owner + count / 2] <= tile ? count / 2 : 0;
    return owner;
}
