/* What each random number of a universe is for. A new use goes at the end, so that old seeds keep their
 * worlds. */
#ifndef HW_BASE_RANDOM_STREAMS_H
#define HW_BASE_RANDOM_STREAMS_H

enum {
    HW_STREAM_SCAFFOLD,
    HW_STREAM_SPARE_SITES,
    HW_STREAM_FAILURES,
    HW_STREAM_DIFFUSE,
    HW_STREAM_ACCRETION,
    HW_STREAM_WAVES,
    HW_STREAM_STAR_FORMATION,
    HW_STREAM_MERGERS,
    HW_STREAM_THINNING
};

#endif
