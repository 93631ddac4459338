#include "particles/domains/repeats.h"

#include <string.h>

#include "base/maths.h"
#include "base/ranks/route.h"

enum { ROUND = 4096, MOST_BITS_EACH = 32 };

/* Most lists are a shuffle of a range, and a bitmap of that range is much faster than a hash table. */
typedef struct number_set {
    uint64_t range; /* that the ranks' bitmaps cover between them; 0 for hash tables */
    uint64_t first; /* of this rank's bitmap */
    size_t words, used;
    bool has_zero; /* which marks a table's empty entries */
    hw_buffer buffer;
    hw_route route;
} number_set;

static uint64_t hash_of(uint64_t number) {
    return hw_scramble(hw_scramble(number + 1) ^ number);
}

static int owner_of(const number_set *set, uint64_t number, int rank_count) {
    return set->range ? hw_block_owner(set->range, number, rank_count)
                      : (int)((hash_of(hash_of(number)) >> 32) * (uint64_t)rank_count >> 32);
}

static uint64_t add_to_bitmap(const number_set *set, const uint64_t *numbers, size_t count) {
    uint64_t *words = set->buffer.data, first = set->first, repeats = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t bit = numbers[i] - first;
        repeats += words[bit / 64] >> bit % 64 & 1;
        words[bit / 64] |= (uint64_t)1 << bit % 64;
    }
    return repeats;
}

static uint64_t add_to_table(number_set *set, const uint64_t *numbers, size_t count) {
    uint64_t *entries = set->buffer.data, repeats = 0;
    for (size_t i = 0; i < count; i++) {
        size_t at = (size_t)((hash_of(numbers[i]) >> 32) * set->words >> 32);
        while (entries[at] != 0 && entries[at] != numbers[i]) at = at + 1 < set->words ? at + 1 : 0;
        bool is_new = numbers[i] != 0 ? entries[at] == 0 : !set->has_zero;
        set->has_zero |= numbers[i] == 0;
        entries[at] = numbers[i];
        set->used += is_new;
        repeats += !is_new;
    }
    return repeats;
}

static hw_status make_set(number_set *set, hw_number_list list, hw_ranks *ranks, hw_error *error) {
    int rank_count = hw_rank_count(ranks);
    uint64_t total = hw_ranks_total(ranks, list.count), each = total / (uint64_t)rank_count;
    hw_ranks_reduce(ranks, &list.highest, 1, HW_MAXIMUM);
    HW_TRY(hw_ranks_status(ranks, error));
    uint64_t words = each + each / 2 + (uint64_t)2 * ROUND;
    if (list.highest / MOST_BITS_EACH <= total) {
        set->range = list.highest + 1;
        set->first = hw_block_start(set->range, hw_rank(ranks), rank_count);
        words = (hw_block_start(set->range, hw_rank(ranks) + 1, rank_count) - set->first) / 64 + 1;
    }
    HW_TRY(hw_buffer_reserve(&set->buffer, words, sizeof(uint64_t), error));
    set->words = (size_t)words;
    memset(set->buffer.data, 0, set->words * sizeof(uint64_t));
    return HW_OK;
}

static hw_status add_list(number_set *set, hw_number_list list, hw_ranks *ranks, uint64_t *repeats,
                          hw_error *error) {
    HW_TRY(make_set(set, list, ranks, error));
    for (size_t done = 0; hw_ranks_any(ranks, done < list.count);) {
        uint64_t own[ROUND];
        int32_t owners[ROUND];
        size_t count = HW_MIN(list.count - done, ROUND);
        const uint64_t *numbers = own;
        list.get(list.context, done, count, own);
        done += count;
        if (ranks) {
            for (size_t i = 0; i < count; i++) owners[i] = owner_of(set, own[i], hw_rank_count(ranks));
            HW_TRY(hw_route_send(&set->route, ranks, own, owners, count, sizeof *own, error));
            numbers = set->route.received.items;
            count = set->route.received.count;
        }
        for (size_t first = 0; !set->range && first < count; first += ROUND) {
            if (set->used + ROUND >= set->words)
                return HW_FAIL(error, HW_NO_MEMORY, "too many ids fall to one rank");
            *repeats += add_to_table(set, numbers + first, HW_MIN(count - first, ROUND));
        }
        if (set->range) *repeats += add_to_bitmap(set, numbers, count);
    }
    *repeats = hw_ranks_total(ranks, *repeats);
    return hw_ranks_status(ranks, error);
}

hw_status hw_count_repeats(hw_number_list list, hw_ranks *ranks, uint64_t *repeats, hw_error *error) {
    number_set set = {0};
    *repeats = 0;
    hw_status status = add_list(&set, list, ranks, repeats, error);
    hw_buffer_free(&set.buffer);
    hw_route_free(&set.route);
    return status;
}
