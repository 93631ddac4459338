#include "base/ranks/ranks.h"

#include "base/maths.h"
#include "base/ranks/wide_sum.h"

static hw_ranks *all_ranks;

hw_ranks *hw_all_ranks(void) {
    return all_ranks;
}

void hw_set_all_ranks(hw_ranks *ranks) {
    all_ranks = ranks;
}

uint64_t hw_block_start(uint64_t count, int rank, int rank_count) {
    uint64_t each = count / (uint64_t)rank_count, longer = count % (uint64_t)rank_count;
    return each * (uint64_t)rank + HW_MIN((uint64_t)rank, longer);
}

int hw_block_owner(uint64_t count, uint64_t item, int rank_count) {
    uint64_t each = count / (uint64_t)rank_count, longer = count % (uint64_t)rank_count;
    return (int)(item < longer * (each + 1) ? item / (each + 1) : (item - longer) / each);
}

typedef enum operation { AGREE, FINISH, WAIT, REDUCE, BROADCAST, SWAP, EXCHANGE } operation;

/* The words of a handshake, which are reduced to their maxima. A few values can ride along. */
enum { FAILED_RANK, ANY_FINISHED, SIGNATURE, INVERSE_SIGNATURE, RIDERS, MOST_RIDERS = 4 };

static bool is_working(const hw_ranks *ranks) {
    return ranks && ranks->failure.status == HW_OK;
}

/* `own` is this rank's failure, if it has one. The signature shows whether all are in the same call, so that
 * a mistake of ours ends the job rather than hangs it. */
static bool shake_hands(hw_ranks *ranks, operation call, uint64_t size, const hw_error *own,
                        uint64_t *riders) {
    const hw_transport *transport = &ranks->transport;
    uint64_t signature = size << 8 | call;
    uint64_t words[RIDERS + MOST_RIDERS] = {own ? (uint64_t)(transport->count - transport->rank) : 0,
                                            call == FINISH, signature, ~signature};
    if (riders) memcpy(words + RIDERS, riders, (size_t)size * sizeof *riders);
    transport->reduce(words, HW_COUNT_OF(words), HW_MAXIMUM);
    if (words[FAILED_RANK]) {
        if (own) ranks->failure = *own;
        transport->broadcast(&ranks->failure, sizeof ranks->failure,
                             transport->count - (int)words[FAILED_RANK]);
        ranks->ended = words[ANY_FINISHED];
    } else if (words[SIGNATURE] != ~words[INVERSE_SIGNATURE]) {
        hw_error_set(&ranks->failure, HW_UNSUPPORTED,
                     "the ranks are out of step; check that all run the same command on the same files");
        ranks->ended = true;
    } else if (riders) {
        memcpy(riders, words + RIDERS, (size_t)size * sizeof *riders);
    }
    return is_working(ranks);
}

static bool begin(hw_ranks *ranks, operation call, uint64_t size) {
    return is_working(ranks) && shake_hands(ranks, call, size, NULL, NULL);
}

hw_status hw_ranks_status(const hw_ranks *ranks, hw_error *error) {
    if (!ranks || ranks->failure.status == HW_OK) return HW_OK;
    if (error) *error = ranks->failure;
    return ranks->failure.status;
}

static hw_status conclude(hw_ranks *ranks, operation call, hw_status status, hw_error *error) {
    hw_error own = {status, "a rank failed"};
    if (status != HW_OK && error) memcpy(own.message, error->message, sizeof own.message);
    if (is_working(ranks)) shake_hands(ranks, call, 0, status != HW_OK ? &own : NULL, NULL);
    return hw_ranks_status(ranks, error);
}

hw_status hw_ranks_agree(hw_ranks *ranks, hw_status status, hw_error *error) {
    if (!ranks) return status;
    status = conclude(ranks, AGREE, status, error);
    if (!ranks->ended) ranks->failure.status = HW_OK;
    return status;
}

hw_status hw_ranks_finish(hw_ranks *ranks, hw_status status, hw_error *error) {
    return ranks ? conclude(ranks, FINISH, status, error) : status;
}

hw_status hw_ranks_wait(hw_ranks *ranks, hw_error *error) {
    begin(ranks, WAIT, 0);
    return hw_ranks_status(ranks, error);
}

void hw_ranks_reduce(hw_ranks *ranks, uint64_t *values, size_t count, hw_reduction reduction) {
    if (is_working(ranks) && reduction == HW_MAXIMUM && count <= MOST_RIDERS)
        shake_hands(ranks, REDUCE, count, NULL, values);
    else if (begin(ranks, REDUCE, count))
        ranks->transport.reduce(values, count, reduction);
}

uint64_t hw_ranks_total(hw_ranks *ranks, uint64_t value) {
    hw_ranks_reduce(ranks, &value, 1, HW_SUM);
    return value;
}

bool hw_ranks_any(hw_ranks *ranks, bool value) {
    uint64_t word = value;
    hw_ranks_reduce(ranks, &word, 1, HW_MAXIMUM);
    return word != 0;
}

double hw_ranks_wide_total(hw_ranks *ranks, uint64_t value) {
    hw_wide_sum sum = {(int64_t)(value >> 32), (uint32_t)value};
    hw_ranks_reduce(ranks, (uint64_t *)&sum, HW_WIDE_SUM_WORDS, HW_SUM);
    return hw_wide_sum_value(sum);
}

uint64_t hw_ranks_total_before(hw_ranks *ranks, uint64_t value) {
    enum { AT_ONCE = 1024 };
    uint64_t total = 0;
    for (int first = 0, rank = hw_rank(ranks); first < hw_rank_count(ranks); first += AT_ONCE) {
        uint64_t values[AT_ONCE] = {0};
        int count = HW_MIN(hw_rank_count(ranks) - first, AT_ONCE);
        if (rank >= first && rank < first + count) values[rank - first] = value;
        hw_ranks_reduce(ranks, values, (size_t)count, HW_SUM);
        for (int i = 0; i < count && first + i < rank; i++) total += values[i];
    }
    return total;
}

void hw_ranks_maxima(hw_ranks *ranks, double *values, size_t count) {
    enum { AT_ONCE = 64 };
    const uint64_t sign = (uint64_t)1 << 63;
    for (size_t first = 0; ranks && first < count; first += AT_ONCE) {
        /* With these bits flipped, doubles have the order of unsigned integers. */
        uint64_t keys[AT_ONCE];
        size_t some = HW_MIN(count - first, (size_t)AT_ONCE);
        memcpy(keys, values + first, some * sizeof *keys);
        for (size_t i = 0; i < some; i++) keys[i] = keys[i] & sign ? ~keys[i] : keys[i] | sign;
        hw_ranks_reduce(ranks, keys, some, HW_MAXIMUM);
        for (size_t i = 0; i < some; i++) keys[i] = keys[i] & sign ? keys[i] & ~sign : ~keys[i];
        memcpy(values + first, keys, some * sizeof *keys);
    }
}

hw_status hw_ranks_broadcast(hw_ranks *ranks, void *data, size_t bytes, int from, hw_error *error) {
    if (begin(ranks, BROADCAST, bytes)) ranks->transport.broadcast(data, bytes, from);
    return hw_ranks_status(ranks, error);
}

hw_status hw_ranks_swap(hw_ranks *ranks, const void *sent, const uint64_t *to_each, void *received,
                        const uint64_t *from_each, size_t item_size, hw_error *error) {
    if (begin(ranks, SWAP, item_size))
        ranks->transport.exchange(sent, to_each, received, from_each, item_size);
    if (!ranks && *to_each > 0) memcpy(received, sent, (size_t)*to_each * item_size);
    return hw_ranks_status(ranks, error);
}

/* Three arrays of counts, all 0. The last two are for the caller. */
static hw_status reserve_counts(const hw_ranks *ranks, hw_received *received, hw_error *error) {
    HW_TRY(hw_buffer_reserve(&received->counts, (uint64_t)hw_rank_count(ranks), 3 * sizeof(uint64_t), error));
    received->from_each =
        memset(received->counts.data, 0, 3 * sizeof(uint64_t) * (size_t)hw_rank_count(ranks));
    received->count = 0;
    return HW_OK;
}

static hw_status reserve_items(const hw_ranks *ranks, hw_received *received, size_t item_size,
                               hw_error *error) {
    HW_TRY(hw_ranks_status(ranks, error));
    uint64_t total = 0;
    for (int rank = 0; rank < hw_rank_count(ranks); rank++) total += received->from_each[rank];
    HW_TRY(hw_buffer_reserve(&received->buffer, total, item_size, error));
    received->items = received->buffer.data;
    received->count = (size_t)total;
    return HW_OK;
}

static hw_status deliver(hw_ranks *ranks, const void *sent, const uint64_t *to_each, size_t item_size,
                         hw_received *received, hw_error *error) {
    if (begin(ranks, EXCHANGE, item_size)) ranks->transport.transpose(to_each, received->from_each);
    if (!ranks) *received->from_each = *to_each;
    HW_TRY(reserve_items(ranks, received, item_size, error));
    return hw_ranks_swap(ranks, sent, to_each, received->items, received->from_each, item_size, error);
}

hw_status hw_ranks_exchange(hw_ranks *ranks, const void *sent, const uint64_t *to_each, size_t item_size,
                            hw_received *received, hw_error *error) {
    HW_TRY(reserve_counts(ranks, received, error));
    return deliver(ranks, sent, to_each, item_size, received, error);
}

hw_status hw_ranks_gather(hw_ranks *ranks, const void *own, size_t count, size_t item_size, int to,
                          hw_received *received, hw_error *error) {
    HW_TRY(reserve_counts(ranks, received, error));
    uint64_t *to_each = received->from_each + hw_rank_count(ranks);
    if (to != HW_EVERY_RANK || !ranks) {
        to_each[HW_MAX(to, 0)] = count;
        return deliver(ranks, own, to_each, item_size, received, error);
    }
    to_each[0] = received->from_each[hw_rank(ranks)] = count;
    hw_ranks_reduce(ranks, received->from_each, (size_t)hw_rank_count(ranks), HW_SUM);
    HW_TRY(reserve_items(ranks, received, item_size, error));
    const uint64_t *from_each = hw_is_root(ranks) ? received->from_each : to_each + hw_rank_count(ranks);
    HW_TRY(hw_ranks_swap(ranks, own, to_each, received->items, from_each, item_size, error));
    return hw_ranks_broadcast(ranks, received->items, received->count * item_size, 0, error);
}

void hw_received_free(hw_received *received) {
    hw_buffer_free(&received->buffer);
    hw_buffer_free(&received->counts);
}
